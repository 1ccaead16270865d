"""Saves instructions in the sums of a finished plan, without changing what any lane holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from pairsmith.ir.ifma import HALF, LANES, Combine, Dot, Layer, Op, reads
from pairsmith.lanes.ifma.packing import Term, layers_of
from pairsmith.lanes.ifma.timing import limb_instructions

_SPLITS: tuple[Callable[[int, Term], bool], ...] = (
    lambda _, term: term[1] > 0,
    lambda lane, term: term[0][1] == lane,
)
"""A layer is cheaper if its terms agree in sign, or are already in their lanes."""


def _terms(op: Combine) -> list[list[Term]]:
    lanes: list[list[Term]] = [[] for _ in range(LANES)]
    for layer in op.layers:
        for lane, index in enumerate(layer.pick.indices):
            if index is not None:
                lanes[lane].append(((layer.pick.sources[index // LANES], index % LANES), layer.factors[lane]))
    return lanes


def _layerings(lanes: Sequence[Sequence[Term]]) -> Iterator[tuple[Layer, ...]]:
    yield layers_of(lanes)
    for test in _SPLITS:
        parts = [
            [[x for x in terms if test(j, x) == side] for j, terms in enumerate(lanes)] for side in (1, 0)
        ]
        if all(map(any, parts)):
            yield layers_of(parts[0]) + layers_of(parts[1])


def _relayered(op: Combine) -> Combine:
    if len(op.layers) < 2:
        return op
    lanes = _terms(op)
    options = [replace(op, layers=layers) for layers in _layerings(lanes)]
    if not any(lanes[HALF:]) and op.offset_mask < 1 << HALF and len(op.layers) > 2:
        ordered = [sorted(terms, key=lambda term: (term[0][1] >= HALF, term[0])) for terms in lanes[:HALF]]
        spread = [x[: (len(x) + 1) // 2] for x in ordered] + [x[(len(x) + 1) // 2 :] for x in ordered]
        options += (replace(op, layers=layers, adds_halves=True) for layers in _layerings(spread))
    return min(options, key=limb_instructions)


def polished(ops: Sequence[Op]) -> list[Op]:
    """Each operation must write a place of its own."""
    summed = {place for op in ops if not isinstance(op, Dot) for place in reads(op)}

    def polish(op: Combine) -> Combine:
        only_multiplied = op.finish == "carry" and op.out.kind == "narrow" and op.out not in summed
        return _relayered(replace(op, finish="ripple") if only_multiplied else op)

    return [polish(op) if isinstance(op, Combine) else op for op in ops]
