"""Relations without labels: patterns with two slots, grown from a few pairs of names."""
