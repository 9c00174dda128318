"""From scores to the best labels that keep to a schema."""
