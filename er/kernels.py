"""How hot loops are compiled, and the type of array that they take."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

from er.kernel_cache import cached

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Sums may be reordered, so that they use vector instructions. Infinities keep their meaning.

    It may allocate, but expressions on whole arrays belong outside: each takes up to seconds to compile.
    """
    return compiled(function, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL so that threads share the work."""
    return cast(Function, cached(function, nogil=True, **options))
