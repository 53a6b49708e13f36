"""Vectors of 16 floats for Numba, which does not vectorise short loops by itself.

LLVM maps them onto whatever registers the processor has. Indices are flat and unchecked.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model
from numpy.typing import DTypeLike

LANES = 16

# Callers leave out an intrinsic's first parameter, which a type checker cannot know.
intrinsic: Any = extending.intrinsic


def padded(width: int) -> int:
    """The next multiple of `LANES`."""
    return -(-width // LANES) * LANES


def zeros(rows: int, width: int, dtype: DTypeLike) -> np.ndarray:
    """A table whose rows are whole vectors, each starting on a cache line."""
    size = rows * padded(width)
    memory = np.zeros(size + LANES, dtype)
    skip = -memory.ctypes.data % 64 // memory.itemsize
    return memory[skip : skip + size].reshape(rows, padded(width))


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, LANES))


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    element = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(element, context.get_value_type(Vector(kind.dtype)).as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=4)

    return Vector(array.dtype)(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, Vector(array.dtype)), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring an element into the processor's cache."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = builder.bitcast(_address(context, builder, array, *values), cgutils.voidptr_t)
        arguments = [address, *map(ir.IntType(32), (0, 3, 1))]  # to read, keep close, as data
        kind = ir.FunctionType(ir.VoidType(), [each.type for each in arguments])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, arguments)

    return types.void(array, types.intp), generate


@intrinsic
def claim(_: Any, counter: Any) -> Any:
    """Return `counter[0]` and add 1 to it, so that no two threads get the same number."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = context.make_array(counter)(context, builder, values[0]).data
        return builder.atomic_rmw("add", address, ir.IntType(64)(1), "monotonic")

    return types.int64(counter), generate


@intrinsic
def splat(_: Any, array: Any, number: Any) -> Any:
    """`number` in every lane, in the precision of `array`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        empty = ir.Constant(context.get_value_type(signature.return_type), ir.Undefined)
        first = builder.insert_element(empty, values[1], ir.IntType(32)(0))
        return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), LANES)(None))

    return Vector(array.dtype)(array, array.dtype), generate


@intrinsic
def transpose(_: Any, array: Any, index: Any) -> Any:
    """Transpose, in place, the square of 16 vectors that starts at `index`."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        first, half = _address(context, builder, array, *values), LANES // 2
        places = [builder.gep(first, [ir.IntType(32)(row)]) for row in range(LANES)]
        rows = [builder.load(place, align=4) for place in places]
        lanes = ir.VectorType(ir.IntType(32), LANES)
        zips = [lanes([skip + i // 2 + i % 2 * LANES for i in range(LANES)]) for skip in (0, half)]
        for _ in range(half.bit_length()):
            rows = [
                builder.shuffle_vector(rows[i], rows[i + half], z)
                for i in range(half)
                for z in zips
            ]
        for row, place in zip(rows, places, strict=True):
            builder.store(row, place, align=4)

    return types.void(array, types.intp), generate


def _elementwise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        return left(left, left), lambda context, builder, _, values: emit(builder, *values)

    return apply


def _define(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    apply = _elementwise(lambda builder, left, right: getattr(builder, instruction)(left, right))

    @overload(symbol)
    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares the two signatures
        return (lambda left, right: apply(left, right)) if isinstance(left, Vector) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
maximum = _elementwise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
minimum = _elementwise(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))


def _exp32(builder: Any, x: Any) -> Any:
    """2^k times a Taylor series in the remainder; 0 below the normal range."""
    whole = ir.VectorType(ir.IntType(32), LANES)

    def each(number: float, kind: Any = x.type) -> Any:
        return ir.Constant(kind, [number] * LANES)

    in_range = builder.fcmp_ordered(">", x, each(-80.0))
    x = builder.select(in_range, x, each(0.0))
    k = builder.fptosi(builder.fsub(builder.fmul(x, each(1 / math.log(2))), each(0.5)), whole)
    for part in (0.693359375, math.log(2) - 0.693359375):  # the first multiplies exactly
        x = builder.fsub(x, builder.fmul(builder.sitofp(k, x.type), each(part)))
    series = each(1 / math.factorial(7))
    for power in range(6, -1, -1):
        series = builder.fadd(builder.fmul(series, x), each(1 / math.factorial(power)))
    scale = builder.bitcast(builder.shl(builder.add(k, each(127, whole)), each(23, whole)), x.type)
    return builder.select(in_range, builder.fmul(series, scale), each(0.0))


@intrinsic
def exp(_: Any, vector: Any) -> Any:
    """For lanes that are not positive."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        if vector.dtype == types.float32:
            return _exp32(builder, values[0])
        kind = ir.FunctionType(values[0].type, [values[0].type])
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.exp.v{LANES}f64")
        return builder.call(function, values)

    return vector(vector), generate
