"""Documents, and their tokens and sentences with offsets."""
