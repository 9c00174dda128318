"""How hot loops are compiled and run, and the array type that they take."""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir

from er.kernels import Array as Array
from er.kernels import Function, compiled

intrinsic: Callable[[Any], Any] = numba.extending.intrinsic


def kernel(function: Function) -> Function:
    """Sums keep their order, so results are the same on any processor. Callers allocate every array.

    An unsigned index, as in `array[np.uint64(i)]`, spares the hottest loops the check for a negative one.
    """
    return compiled(function)


def inlined(function: Function) -> Function:
    """Compile a step into each kernel that calls it."""
    return cast(Function, numba.njit(forceinline=True)(function))


@intrinsic
def _pointer(context: Any, array: Any, address: Any) -> Any:
    """To the array's type of item."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[1], context.get_value_type(signature.return_type))

    return numba.types.CPointer(array.dtype)(array, numba.intp), build


@intrinsic
def _prefetch(context: Any, address: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        word, pointer = ir.IntType(32), ir.PointerType(ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        for_reading, to_keep, of_data = map(word, (0, 3, 1))
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind),
            [builder.inttoptr(arguments[0], pointer), for_reading, to_keep, of_data],
        )

    return numba.void(numba.intp), build


@inlined
def borrowed(array: Array) -> Array:
    """A kernel's own contiguous argument, without the reference count that each of its steps would raise and lower."""
    view: Array = numba.carray(_pointer(array, np.int64(array.ctypes.data)), array.shape)  # type: ignore[attr-defined]
    return view


@inlined
def prefetch(array: Array, index: Any) -> None:
    """Inside a kernel, start to load `array.flat[index]` into the cache. Any index is safe."""
    _prefetch(np.int64(array.ctypes.data) + np.int64(index) * array.itemsize)
