"""Entities and relations: annotated sentences, their scores, and models that decide both together."""

import lazy_loader

# The public names are in __init__.pyi. They load on first use, so that a command's help need not wait for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
