"""The classifiers: the report's perceptrons, and the default method's networks."""
