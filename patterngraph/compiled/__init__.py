"""How kernels are compiled, and the bit operations that they share.

Kernels allocate nothing: their Python drivers own every array. That lets Numba leave out
reference counting, whose atomic operations on shared arrays would make threads wait for each other.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from patterngraph.compiled.cache import enable_cache
from patterngraph.compiled.steps import StepCompiler
from patterngraph.progress import note

Array = NDArray[Any]
Bits = Any  # a uint64 inside a kernel; mixing it with a signed integer would give a float

NONE: Bits = np.uint64(0)
ONE: Bits = np.uint64(1)
ALL: Bits = ~NONE

signed = cast(Callable[[Any], int], np.int64)  # the way from an unsigned value to plain arithmetic
unsigned = cast(Callable[[Any], Any], np.uint64)  # an index of this type is not tested for its sign

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Explainer(event.Listener):  # type: ignore[misc]
    """Says why the first use is slow. Numba raises no event for a kernel that it has cached."""

    has_spoken = False

    def on_start(self, compiling: Any) -> None:
        dispatcher = compiling.data["dispatcher"]
        if self.has_spoken or not (dispatcher.py_func.__module__ or "").startswith("patterngraph."):
            return
        self.has_spoken, when = True, "the first time only"
        if dispatcher.stats.cache_path is None:
            when = "and each time, until NUMBA_CACHE_DIR names a folder that can be written to"
        note(f"Compiling for this machine. That takes up to half a minute, {when}.")

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Explainer())


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    enable_cache(dispatcher)
    return cast(Function, dispatcher)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a step of a kernel. Only compiled code can call it."""
    options = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
    return cast(Function, numba.njit(pipeline_class=StepCompiler, **options)(function))


def pasted[Function: Callable[..., Any]](function: Function) -> Function:
    """Paste a step into its callers before they are typed. Only such a step may return a slice."""
    return cast(Function, numba.njit(inline="always")(function))


def shared[Function: Callable[..., Any]](function: Function) -> Function:
    """Let Python call a function with arrays, and kernels with numbers."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


@shared
def pack(high: Any, low: Any) -> Any:
    """One int64 that sorts by `high` and then by `low`, which is from 0 to below 2**32.

    >>> [int(half) for half in unpack(pack(3, 7))]
    [3, 7]
    """
    return np.int64(high) << 32 | low


@shared
def unpack(pair: Any) -> tuple[Any, Any]:
    return pair >> 32, pair & 0xFFFFFFFF


def _counting(instruction: str, *flags: bool) -> Callable[[Bits], int]:
    """One of LLVM's instructions that count the bits of a word, as a function for kernels."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        constants = [context.get_constant(numba.boolean, flag) for flag in flags]
        return getattr(builder, instruction)(*arguments, *constants)

    counter = intrinsic(lambda context, bits: (numba.int64(numba.uint64), generate))
    return cast(Callable[[Bits], int], counter)


count_bits = _counting("ctpop")
lowest = _counting("cttz", False)  # the position of the lowest set bit
_leading_zeros = _counting("ctlz", False)


def _generate_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
    flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # to read, to keep, as data
    shape = ir.FunctionType(ir.VoidType(), [each.type for each in (address, *flags)])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(function, [address, *flags])


# Has the processor begin to load `array[index]`, so that cache misses overlap. Any index is safe.
prefetch = cast(
    Callable[[Array, Any], None],
    intrinsic(lambda context, array, index: (numba.void(array, numba.int64), _generate_prefetch)),
)


@inlined
def highest(bits: Bits) -> int:
    """The position of the highest set bit."""
    return 63 - _leading_zeros(bits)


@inlined
def bit(position: int) -> Bits:
    """The word that has only bit `position` modulo 64."""
    return ONE << np.uint64(position & 63)


@inlined
def mix(state: Bits, value: Any) -> Bits:
    """Fold a value into a 64-bit hash, by SplitMix64's finaliser. Stored ids depend on this."""
    state = (state ^ np.uint64(value)) + np.uint64(0x9E3779B97F4A7C15)
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inlined
def sort(values: Array) -> None:
    """Shell sort, in place. Numba's own sort allocates, and takes seconds to compile."""
    gap = 1
    while gap < len(values) // 3:
        gap = 3 * gap + 1
    while gap > 0:
        for i in range(gap, len(values)):
            value, hole = values[i], i
            while hole >= gap and values[hole - gap] > value:
                values[hole] = values[hole - gap]
                hole -= gap
            values[hole] = value
        gap //= 3
