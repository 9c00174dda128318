"""How hot loops are compiled, and where their machine code is kept."""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys
from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Sums may be reordered, so that they use vector instructions. Infinities keep their meaning.

    It may allocate, but expressions on whole arrays belong outside: each takes up to seconds to compile.
    """
    return compiled(function, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})


def compiled(function: Function, **options: Any) -> Function:
    """Compile on first use, keep the result on disk, and release the GIL so that threads share the work."""
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **options)(function)  # type: ignore[call-overload]
    try:
        dispatcher._cache = _Cache(function)  # type: ignore[no-untyped-call]
    except RuntimeError:  # numba can write neither beside the source nor in the user's home.
        with suppress(OSError, RuntimeError):
            numba.config.CACHE_DIR = str(_private_folder())  # type: ignore[attr-defined]
            dispatcher._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(Function, dispatcher)


class _Cache(FunctionCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba's own would first import all that it can compile, which takes a third of a short command's time."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)  # type: ignore[no-untyped-call]


def _private_folder() -> Path:
    """What numba finds there it runs, so nobody else may be able to write to it."""
    folder = Path(tempfile.gettempdir(), f"fstpattern.kernels.{os.getuid()}")
    folder.mkdir(stat.S_IRWXU, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.getuid() or found.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise PermissionError(folder)
    return folder
