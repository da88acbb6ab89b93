"""What the scheduler and the circuit must agree on: the units, their timing, and the storage."""

from dataclasses import dataclass

from amaranth.lib import data
from amaranth.utils import bits_for

# The table of points starts the storage, with eight words to an entry. Its first two words are
# the second coordinate of the point and of its negative, so that a sign selects between them.
ENTRY_BITS = 3

# The most levels of two-way multiplexers that the shifter has in one cycle: the paper's.
SHIFTS_PER_CYCLE = 6


@dataclass(frozen=True)
class Word:
    """A word of the storage.

    With `term`, it is the word at this offset of the table entry that the call's term names.
    """

    address: int
    term: int | None = None


@dataclass(frozen=True)
class Machine:
    """A field processor that starts one operation, and stores one result, in each cycle."""

    m: int
    digit_size: int
    multipliers: int
    shift_bits: int  # of d, in a 2^d-th power
    own_write_port: bool  # if not, a write takes the second read port
    terms: int  # in each call of a routine
    entries: int  # in the table
    variables: int  # the words that keep their values between routines, besides the table

    @property
    def multiplier_interval(self) -> int:
        """The cycles from one product's start to the next one's."""
        return -(-self.m // self.digit_size)

    @property
    def multiplier_latency(self) -> int:
        return self.multiplier_interval + 2

    @property
    def shifter_latency(self) -> int:
        return -(-self.shift_bits // SHIFTS_PER_CYCLE)

    @property
    def max_shift(self) -> int:
        return (1 << self.shift_bits) - 1

    @property
    def zero(self) -> Word:
        return Word(self.entries << ENTRY_BITS)

    @property
    def one(self) -> Word:
        return Word(self.zero.address + 1)

    def variable(self, index: int) -> Word:
        return Word(self.one.address + 1 + index)

    @property
    def first_temporary(self) -> int:
        return self.variable(self.variables).address

    @property
    def term_layout(self) -> data.StructLayout:
        """±τ^exponent times an entry of the table."""
        entry_bits = (self.entries - 1).bit_length()
        return data.StructLayout({"entry": entry_bits, "negative": 1, "exponent": self.shift_bits})

    @property
    def sources(self) -> tuple[str, ...]:
        """Where a word that is stored can come from."""
        return "add", "shift", "x", "y", *(f"multiply{i}" for i in range(self.multipliers))

    def instruction_layout(self, words: int) -> data.StructLayout:
        """One cycle's orders. All zero does nothing, and a `term` counts from 1."""
        address, term = bits_for(words - 1), bits_for(self.terms)
        operand = data.StructLayout({"address": address, "term": term, "signed": 1})
        return data.StructLayout(
            {
                "more": 1,  # clear in a routine's last instruction
                "read": 1,
                "a": operand,
                "b": operand,
                "multiply": self.multipliers,  # a bit for each
                "shift": data.StructLayout({"amount": self.shift_bits, "term": term}),
                "test": 1,
                "write": 1,
                "source": bits_for(len(self.sources) - 1),
                "target": address if self.own_write_port else 0,
            }
        )
