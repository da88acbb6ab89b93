"""Straight-line C in single-assignment form, with repeated and dead expressions removed."""

import re

Value = str | None  # the name of a C variable; None is known to be zero


class Body:
    """The body of one C function."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._lines: list[tuple[str | None, str]] = []

    def let(self, expression: str) -> str:
        if expression not in self._names:
            name = self._names[expression] = f"t{len(self._names)}"
            self._lines.append((name, f"const __auto_type {name} = {expression};"))
        return self._names[expression]

    def xor(self, *values: Value) -> Value:
        total: Value = None
        for value in values:
            if total is None or value is None:
                total = total or value
            else:
                total = None if total == value else self.let(" ^ ".join(sorted((total, value))))
        return total

    def store(self, array: str, values: list[Value], zero: str) -> None:
        self._lines += [(None, f"{array}[{i}] = {v or zero};") for i, v in enumerate(values)]

    def function(self, signature: str) -> str:
        live: set[str] = set()
        kept = []
        for name, line in reversed(self._lines):
            if name is None or name in live:
                live.update(re.findall(r"\bt\d+\b", line))
                kept.append(f"    {line}\n")
        return f"INLINE void {signature} {{\n{''.join(reversed(kept))}}}\n"
