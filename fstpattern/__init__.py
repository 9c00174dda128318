"""Grow lists of names from a few examples and your own text, with weighted finite-state patterns."""

import lazy_loader

__version__ = "0.5.0"

# The public names are in __init__.pyi. They load on first use, so that `--help` need not wait for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
