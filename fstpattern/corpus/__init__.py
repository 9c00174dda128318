"""The sharded index of token ids, and passes over it."""
