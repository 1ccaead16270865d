"""Splits a kernel into calls of smaller ones, so that many kernels can share one product's code."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

from pairsmith.ir.kernel import Fold, Kernel, Load, MontMul, Mul, Op, Redc, Store, Sum, Trim, operands
from pairsmith.optimise.cutting import renumbered
from pairsmith.optimise.wording import SUM_NAMES

SCRATCH = -1
Pointer = tuple[int, int]
"""A parameter of the whole kernel, or SCRATCH, and an offset in words."""


@dataclass(frozen=True)
class Composite:
    calls: tuple[tuple[Kernel, tuple[Pointer, ...]], ...]
    scratch_words: int


def has_products(kernel: Kernel) -> bool:
    return any(isinstance(op, Mul | MontMul | Redc) for op in kernel.ops)


@cache
def split(kernel: Kernel, max_pointers: int) -> Composite | None:
    """None if there is nothing to split, or a part would need too many pointers."""
    ops, groups = kernel.ops, _groups(kernel)
    if len(groups) < 2:
        return None
    readers = Counter(x for group in groups for x in _inputs(ops, group))
    homes = {x: (op.param, op.offset) for x, op in enumerate(ops) if isinstance(op, Load)}
    calls: list[tuple[Kernel, tuple[Pointer, ...]]] = []
    free: list[tuple[int, int]] = []
    scratch = 0
    for group in groups:
        last, inputs = ops[group[-1]], _inputs(ops, group)
        readers.subtract(inputs)
        free += [(ops[x].words, homes[x][1]) for x in inputs if not readers[x] and homes[x][0] == SCRATCH]
        if isinstance(last, Store):
            home = last.param, last.offset
            homes.setdefault(last.value, home)
        else:
            slot = next((slot for slot in free if slot[0] == last.words), None)
            if slot:
                free.remove(slot)
            else:
                slot, scratch = (last.words, scratch), scratch + last.words
            home = homes[group[-1]] = SCRATCH, slot[1]
        part, pointers = _part(kernel, group, {x: homes[x] for x in inputs}, max_pointers)
        if len(pointers) >= max_pointers:
            return None
        calls.append((part, (home, *pointers)))
    return Composite(tuple(calls), scratch)


def _inputs(ops: tuple[Op, ...], group: list[int]) -> list[int]:
    return list(dict.fromkeys(x for at in group for x in operands(ops[at]) if x not in group))


def _groups(kernel: Kernel) -> list[list[int]]:
    """A correction goes with its sum, and a store with what it stores when that may happen so late."""
    ops = kernel.ops
    uses = Counter(x for op in ops for x in operands(op))
    groups: dict[int, list[int]] = {}
    for at, op in enumerate(ops):
        if isinstance(op, Load):
            continue
        x, joins = next(iter(operands(op)), at), False
        if x in groups and isinstance(op, Fold | Trim):
            joins = uses[x] == 1 and isinstance(ops[x], Sum | Fold) and x == max(groups)
        elif x in groups and isinstance(op, Store):
            reads_arguments = any(isinstance(ops[y], Load) for y in _inputs(ops, groups[x]))
            joins = x == max(groups) or (uses[x] == 1 and not reads_arguments)
        groups[at] = [*groups.pop(x), at] if joins else [at]
    return list(groups.values())


def _part(
    kernel: Kernel, group: list[int], homes: dict[int, Pointer], max_pointers: int
) -> tuple[Kernel, list[Pointer]]:
    """With too many inputs for a pointer each, those in one buffer share a pointer."""
    bases = dict(homes)
    if len(homes) >= max_pointers:
        bases = {
            x: min(other for other in homes.values() if other[0] == home[0]) for x, home in homes.items()
        }
    pointers = list(dict.fromkeys(bases.values()))
    loads = [
        Load(1 + pointers.index(bases[x]), homes[x][1] - bases[x][1], kernel.ops[x].words) for x in homes
    ]
    body = [at for at in group if not isinstance(kernel.ops[at], Store)]
    index = {x: at for at, x in enumerate([*homes, *body])}
    ops: list[Op] = [*loads, *(renumbered(kernel.ops[at], index) for at in body)]
    words = ops[-1].words
    sizes = [max(x.offset + x.words for x in loads if x.param == at) for at in range(1, len(pointers) + 1)]
    name = f"fp_{_verb(ops[len(loads)]) if body else 'move'}{'_wide' * (words >= 2 * kernel.modulus.limbs)}"
    return Kernel(kernel.modulus, (words, *sizes), (*ops, Store(0, 0, len(ops) - 1, words)), name), pointers


def _verb(op: Op) -> str:
    match op:
        case Sum(terms):
            return SUM_NAMES.get(tuple(sorted(c for c, _ in terms)), "sum")
        case Mul(a, b):
            return "sqr" if a == b else "mul"
        case _:
            return type(op).__name__.lower()
