"""How hot loops are compiled and run, and the array type that they take."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, cast

import numba
from llvmlite import ir
from numba.core import cgutils

from er.kernels import Array as Array
from er.kernels import Function, compiled


def kernel(function: Function) -> Function:
    """Callers allocate every array. That lets numba skip reference counting, which slows the hot loops.

    An unsigned index, as in `array[np.uint64(i)]`, spares the hottest loops the check for a negative one.
    """
    return compiled(function, _nrt=False)


def inlined(function: Function) -> Function:
    """Compile a step into each kernel that calls it."""
    return cast(Function, numba.njit(inline="always")(function))


def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        for_reading, to_keep, of_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind),
            [address, for_reading, to_keep, of_data],
        )

    return numba.void(array, numba.intp), build


prefetch = cast(Callable[[Array, Any], None], numba.extending.intrinsic(_prefetch))
"""Inside a kernel, start to load `array.flat[index]` into the cache. Any index is safe."""


@contextmanager
def no_collecting() -> Iterator[None]:
    """For work that makes many small objects and no cycles. Looking for garbage would add a fifth to its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
