"""The kernels that multiply and reduce.

Both work in strips of as many rows as the registers allow. Within a strip, a window of accumulators slides
over the columns, which pass through memory two at a time.
"""

from collections.abc import Iterator
from itertools import pairwise

from pairsmith.ir.neon_kernel import KERNEL_POINTERS, Layout, Multiply
from pairsmith.lanes.neon.code import Code, Register
from pairsmith.lanes.neon.layouts import PLAIN_ROWS, minus_inverse, reduction_rows
from pairsmith.lanes.neon.sums import centre


class _Columns:
    """The accumulators. `homes` says through which pointer to read each column that already has a value."""

    def __init__(self, code: Code, count: int, homes: dict[int, str]) -> None:
        self._code, self._count, self._homes = code, count, homes
        self._pairs: dict[int, Register] = {}
        self._filled: set[int] = set()

    def __getitem__(self, column: int) -> Register:
        first = column & ~1
        if first not in self._pairs:
            pair = self._pairs[first] = self._code.new(2 * min(2, self._count - first))
            if known := [c for c in (first, first + 1) if c in self._homes]:
                loaded = pair.part(2 * (known[0] - first), 2 * len(known))
                self._code.transfer("vld1.32", loaded, self._homes[known[0]], 16 * known[0])
                self._filled.update(known)
        return self._pairs[first].part(2 * (column - first), 2)

    def add_product(self, column: int, x: Register, y: Register) -> None:
        accumulator = self[column]
        self._code.emit("vmlal.s32" if column in self._filled else "vmull.s32", accumulator, x, y)
        self._filled.add(column)

    def add_carry(self, column: int, name: str, bits: int) -> None:
        accumulator = self[column]
        if column not in self._filled:
            self._code.emit("vmov.i32", accumulator, 0)
            self._filled.add(column)
        self._code.emit(name, accumulator, self[column - 1], bits)

    def retire(self, end: int, pointer: str, reader: str, start: int = 0) -> None:
        """Stores the pairs that lie wholly below `end`, apart from columns below `start`."""
        for first in sorted(first for first in self._pairs if first + 2 <= end):
            pair = self._pairs.pop(first)
            if kept := [c for c in (first, first + 1) if c in self._filled and c >= start]:
                self._code.store(pair.part(2 * (kept[0] - first), 2 * len(kept)), pointer, 16 * kept[0])
                self._homes.update(dict.fromkeys(kept, reader))
            self._filled -= {first, first + 1}


def _strips(rows: int, count: int) -> list[range]:
    """Strips start on even rows, where a pair of columns does."""
    edges = [2 * round(rows * at / count / 2 + 0.01) for at in range(count)]
    return [range(a, b) for a, b in pairwise([*edges, rows]) if a < b]


def _multiply(layout: Layout, kernel: Multiply, strips: int, batch: int) -> Code:
    code, limbs = Code(), layout.limbs
    out, *sources, shared, reader = KERNEL_POINTERS[: len(kernel.lanes) + 3]
    if kernel.accumulate or strips > 1:
        code.copy_pointer(reader, out)
    columns = _Columns(code, layout.columns, dict.fromkeys(range(layout.columns * kernel.accumulate), reader))
    for strip in _strips(limbs, strips):
        runs = [code.load(min(4, strip.stop - j), shared, 8 * j) for j in strip[::4]]
        resident = [run.part(at) for run in runs for at in range(run.size)]
        loaded: dict[str, Register] = {}
        for first in range(0, limbs, 2):
            for lane, pointer in zip(kernel.lanes, sources, strict=True):
                if first % batch == 0:
                    loaded[pointer] = code.load(min(batch, limbs - first), pointer, 8 * first)
                for i in range(first, min(first + 2, limbs)):
                    x = loaded[pointer].part(i % batch)
                    for j, y in zip(strip, resident, strict=True):
                        columns.add_product(i + j, x, y if lane is None else y.scalar(lane))
            columns.retire(strip.start + first + 2, out, reader)
        columns.retire(2 * limbs, out, reader)
    return code


def multiply_codes(layout: Layout, kernel: Multiply) -> Iterator[Code]:
    """Ever less hungry for registers."""
    for strips in range(-(-layout.limbs // 9), layout.limbs):
        for batch in (4, 2):
            yield _multiply(layout, kernel, strips, batch)


class _Reducer:
    def __init__(self, layout: Layout, strips: int, lead: int) -> None:
        self.layout, self.lead, self.code = layout, lead, Code()
        self.rows = reduction_rows(layout)
        self.end = layout.rows + layout.limbs - 1
        self.out, *pointers = KERNEL_POINTERS
        self.scratch, source, self.reader = pointers[:3] if strips > 1 else ("", pointers[0], "")
        if strips > 1:
            self.code.copy_pointer(self.reader, self.scratch)
        self.columns = _Columns(self.code, self.end, dict.fromkeys(range(layout.columns), source))
        self.digits: dict[int, Register] = {}
        self.scalars: dict[int, Register] = {}
        self.result = Register(0, 0, 0)
        for strip in _strips(layout.rows, strips):
            self._strip(strip)

    def _timetable(self, strip: range) -> list[tuple[float, int, int]]:
        """(time, row, column) for each product, and row -1 to finish a column, which is done at its own time.

        The products of a column are spread over the `lead` steps before that, so neighbours interleave.
        """
        events: list[tuple[float, int, int]] = []
        for column in range(strip.start, self.end):
            rows = [row for row in strip if row < column and column in self.rows[row]]
            for rank, row in enumerate(rows):
                events.append(
                    (max(row + 0.01, column - self.lead * (1 - rank / len(rows)) + 0.02), row, column)
                )
            events.append((column, -1, column))
        return sorted(events)

    def _strip(self, strip: range) -> None:
        layout, columns = self.layout, self.columns
        self.scalars.clear()
        last = strip.stop == layout.rows
        for _, row, column in self._timetable(strip):
            if row >= 0:
                columns.add_product(column, self.digits[row], self._constant(row, column))
                continue
            if strip.start < column <= (self.end if last else strip.stop):
                columns.add_carry(column, "vrsra.s64" if column > layout.rows else "vsra.s64", layout.bits)
            if column in strip:
                self._digit(column)
            elif last:
                self._limb(column - layout.rows)
            else:
                columns.retire(column + 1, self.scratch, self.reader, strip.stop)
        if last:
            self._limb(layout.limbs - 1)
        else:
            columns.retire(self.end + 2, self.scratch, self.reader, strip.stop)

    def _constant(self, row: int, column: int) -> Register:
        value = self.rows[row][column]
        if value not in self.scalars:
            wanted = [c for at, c in self.rows[row].items() if at >= column and c not in self.scalars]
            self._load_scalars(wanted[: 4 if row >= self.layout.rows - PLAIN_ROWS else 8])
        return self.scalars[value]

    def _load_scalars(self, values: list[int]) -> None:
        run = self.code.constants(values)
        self.scalars |= {c: run.part(at // 2).scalar(at % 2) for at, c in enumerate(values)}

    def _digit(self, row: int) -> None:
        code, bits = self.code, self.layout.bits
        digit = self.digits[row] = code.emit("vmovn.i64", code.new(1), self.columns[row])
        if row < self.layout.rows - PLAIN_ROWS:
            for part in (0xFF000000, 0xFF0000):
                if mask := part >> bits << bits:
                    code.emit("vbic.i32", digit, mask)
            return
        factor = minus_inverse(self.layout) << 32 - bits
        if factor not in self.scalars:
            self._load_scalars([factor, *self.rows[row].values()][:4])
        code.emit("vshr.s32", digit, code.emit("vmul.i32", digit, digit, self.scalars[factor]), 32 - bits)
        self.columns.add_product(row, digit, self._constant(row, row))

    def _limb(self, index: int) -> None:
        code, layout, at = self.code, self.layout, index % 4
        if at == 0:
            self.result = code.new(min(4, layout.limbs - index))
        if index == layout.limbs - 1:
            code.emit("vrshrn.i64", self.result.part(at), self.columns[self.end - 1], layout.bits)
        else:
            code.emit("vmovn.i64", self.result.part(at), self.columns[layout.rows + index])
            if at % 2 or index == layout.limbs - 2:
                limbs = self.result.part(at & ~1, at % 2 + 1)
                centre(code, layout.bits, limbs, limbs)
        if at == self.result.size - 1:
            code.store(self.result, self.out, 8 * (index - at))


def reduce_codes(layout: Layout) -> Iterator[tuple[Code, bool]]:
    """Ever less hungry for registers, each with whether it needs scratch space."""
    for strips in range(-(-layout.rows // 14), layout.rows):
        for lead in (7, 6, 5, 4, 3):
            yield _Reducer(layout, strips, lead).code, strips > 1
