"""The kernels of one layout: their costs for the search, and their final text."""

from functools import cache, cached_property

from pairsmith.ir.counts import Counts, additions
from pairsmith.ir.neon_kernel import Invert, Layout, Map, Multiply, Normalise, Operation, Reduce, Sum
from pairsmith.lanes.neon.code import POOL, Code, allocate
from pairsmith.lanes.neon.products import multiply_codes, reduce_codes
from pairsmith.lanes.neon.schedule import schedule
from pairsmith.lanes.neon.sums import normalise_code, sum_code


class Kernels:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self._codes: dict[Operation, Code] = {}

    @cached_property
    def reduce(self) -> Reduce:
        code, scratch = next(option for option in reduce_codes(self.layout) if allocate(option[0]))
        self._codes[Reduce(scratch)] = code
        return Reduce(scratch)

    def code(self, kernel: Operation) -> Code:
        if kernel not in self._codes:
            match kernel:
                case Sum():
                    self._codes[kernel] = sum_code(self.layout, kernel)
                case Normalise():
                    self._codes[kernel] = normalise_code(self.layout, kernel)
                case Multiply():
                    self._codes[kernel] = next(filter(allocate, multiply_codes(self.layout, kernel)))
        return self._codes[kernel]

    def lines(self, kernel: Operation) -> list[str]:
        """Allocated and scheduled."""
        code = self.code(kernel)
        homes = allocate(code)
        assert homes is not None
        body = [instruction.text(homes) for instruction in schedule(code.instructions, homes)[0]]
        if not code.pool:
            return [*body, "bx lr"]
        rows = (code.pool[at : at + 8] for at in range(0, len(code.pool), 8))
        pool = [".p2align 3", "1:", *(f".word {', '.join(map(str, row))}" for row in rows)]
        return [
            f"adr.w {POOL}, 1f",
            *(["b 2f", *pool, "2:", *body, "bx lr"] if code.pool_first else [*body, "bx lr", *pool]),
        ]


def _row_additions(maps: tuple[Map, ...]) -> int:
    return sum(additions(c for m in maps for c in m[row : row + 2] if c) for row in (0, 2))


@cache
def kernel_counts(kernel: Operation) -> Counts:
    """Both lanes count, whether or not both are needed. A correction counts as nothing."""
    match kernel:
        case Sum(terms, outputs, wide):
            return Counts(a=(_row_additions(terms) + sum(_row_additions((m,)) for m in outputs)) << wide)
        case Normalise(factors):
            return Counts(a=2 * additions(factors))
        case Multiply(lanes, accumulate):
            return Counts(m=2 * len(lanes), a=4 * (len(lanes) - 1 + accumulate))
        case Reduce():
            return Counts(r=2)
        case Invert():
            return Counts(i=1)
