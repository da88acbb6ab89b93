"""The core's recoders into several bases; see csrc/api/kleinian.h."""

from collections.abc import Sequence
from typing import Any

from koblitz_lab._native.library import check_memory, ffi, lib, owned
from koblitz_lab._native.recoders import Modulus, Pair, Window, read_terms, signed_limbs

RawTerm = tuple[int, int, int, int]  # ±(i + 1) for plus or minus digit i, and three exponents

_SPARE_BITS = 9  # with the sign


class Expander:
    """What the core's kl_`name`_new makes of the arguments."""

    def __init__(self, name: str, *arguments: Any) -> None:
        self._arguments = arguments  # the core goes on using a window
        raw = [value.pointer if isinstance(value, Window) else value for value in arguments]
        self._pointer = owned(getattr(lib, f"kl_{name}_new")(*raw))

    def expand(self, element: Pair) -> list[RawTerm]:
        a, b, limbs = signed_limbs(element, _SPARE_BITS)
        terms = ffi.new("kl_kleinian_term[]", lib.kl_kleinian_capacity(limbs))
        progress, count = ffi.new("kl_progress *"), lib.KL_UNFINISHED
        try:
            while count == lib.KL_UNFINISHED:  # Ctrl-C is seen between the calls
                count = lib.kl_expand(terms, self._pointer, a, b, limbs, progress)
        finally:
            lib.kl_free(progress.state)
        check_memory(count >= 0)
        return read_terms(terms, count, 4)

    def weights(self, scalars: Sequence[int], modulus: Modulus) -> list[int]:
        """The number of terms of each scalar, once reduced, up to one that needs several calls."""
        size, count = modulus.scalar_bytes, len(scalars)
        encoded = b"".join([(k % modulus.period).to_bytes(size, "little") for k in scalars])
        weights = ffi.new("int64_t[]", count)
        done = 0
        while done < count:
            rest = encoded[done * size :], count - done
            more = lib.kl_expand_weights(weights + done, self._pointer, modulus.pointer, *rest)
            check_memory(more >= 0)
            if not more:
                break
            done += more
        return list(weights[0:done])

    def block(self, block: int) -> list[RawTerm]:
        """For `blocking`: the entry of its table."""
        terms = ffi.new("kl_kleinian_term[]", block.bit_count() + 1)
        return read_terms(terms, lib.kl_block_terms(terms, self._pointer, block), 4)
