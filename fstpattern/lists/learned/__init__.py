"""The default method: induced automata propose names, and learned weights rank them. See docs/method.md."""
