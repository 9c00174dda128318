"""What the classifiers see of an entity, and of a pair of them."""
