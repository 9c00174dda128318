"""How this package's hot loops are compiled. Unlike fstpattern's kernels, they may allocate."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Sums may be reordered, so that they use vector instructions. Infinities keep their meaning."""
    compile_later = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})
    return cast(Function, compile_later(function))
