"""A model of a plan's time in cycles, on a core with two 512-bit multipliers, and the order that it favours.

The front end runs a little ahead of the multipliers, so a short sum that follows an unrelated product is
nearly free.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pairsmith.ir.ifma import Combine, Dot, Format, Invert, Layer, Op, Place, Reduce, reads

_INSTRUCTIONS_PER_CYCLE = 3.8
_LEAD = 40
"""How far the front end may be ahead of the multipliers."""
_CALL = 4
_MEMORY_LATENCY = 10
"""From a store, through a load and a permutation, to the first use."""
_FOLD_LATENCY = 18
_INVERSION_CYCLES_PER_BIT = 18


class _Timing(NamedTuple):
    front: float
    multipliers: float
    latency: float
    """From the end of both until the result can be used."""


def _layer_instructions(layer: Layer) -> int:
    both_signs = layer.scaling != "multiply" and layer.negatives not in (0, layer.pick.mask)
    picking = 0 if layer.pick.is_in_place else len(layer.pick.sources)
    return 1 + picking + (layer.scaling != "none") + both_signs


def limb_instructions(op: Combine) -> int:
    finish = {"none": 1, "ripple": 3, "carry": 4, "fold": 7}[op.finish]
    first_is_free = bool(op.layers) and not op.offset and not op.layers[0].negatives
    return sum(map(_layer_instructions, op.layers)) - first_is_free + 2 * op.adds_halves + finish


def instructions(form: Format, op: Combine) -> int:
    return form.limbs * (2 if op.out.kind == "wide" else 1) * limb_instructions(op) + 4 * len(op.layers)


def _timing(form: Format, op: Op) -> _Timing:
    n = form.limbs
    reduction_wait = max(0, 8 * n - n * n) + _MEMORY_LATENCY
    match op:
        case Combine():
            wait = (op.finish != "none") * 2 * n + (op.finish == "fold") * _FOLD_LATENCY
            return _Timing(instructions(form, op) / _INSTRUCTIONS_PER_CYCLE, 0, wait + _MEMORY_LATENCY)
        case Dot(out, rounds):
            products = len(rounds) * (n * n + op.sources - 2)
            if out.kind == "wide":
                return _Timing(_CALL + 2 * n, products, _MEMORY_LATENCY)
            return _Timing(_CALL, products + n * n, reduction_wait)
        case Reduce():
            return _Timing(_CALL, n * n, reduction_wait)
        case Invert(_, _, count):
            return _Timing(count * _INVERSION_CYCLES_PER_BIT * form.p.bit_length() + 12 * n * n + 300, 0, 0)


def schedule(form: Format, ops: Sequence[Op]) -> tuple[float, list[Op]]:
    """The cycles and the order of operations that each write a place of their own."""
    timings = [_timing(form, op) for op in ops]
    writer = {op.out: at for at, op in enumerate(ops)}
    needs = [{writer[x] for x in reads(op) if x in writer} for op in ops]
    followers: list[list[int]] = [[] for _ in ops]
    readers: dict[int, list[int]] = {}
    for at, op in enumerate(ops):
        # An output may be the same memory as an input, so it waits for that input's earlier readers.
        if op.out.kind == "output":
            needs[at].update(readers.get(op.out.at, ()))
        for place in reads(op):
            if place.kind == "input":
                readers.setdefault(place.at, []).append(at)
        for earlier in needs[at]:
            followers[earlier].append(at)
    tails = [0.0] * len(ops)
    for at in reversed(range(len(ops))):
        tails[at] = sum(timings[at]) + max((tails[x] for x in followers[at]), default=0)

    front = multipliers = 0.0
    ready: dict[Place, float] = {}
    starts = {at: 0.0 for at, earlier in enumerate(needs) if not earlier}
    order = []

    def urgency(at: int) -> tuple[float, bool, float]:
        """Fill the multipliers' lead with sums, but never leave them idle."""
        start = max(front, starts[at])
        is_hidden = start + timings[at].front <= multipliers + _LEAD / 2
        return start, is_hidden if timings[at].multipliers else not is_hidden, -tails[at]

    while starts:
        at = min(starts, key=urgency)
        timing = timings[at]
        front = max(front, starts.pop(at)) + timing.front
        if timing.multipliers:
            multipliers = max(multipliers, front) + timing.multipliers
            front = max(front, multipliers - _LEAD)
        ready[ops[at].out] = (multipliers if timing.multipliers else front) + timing.latency
        order.append(ops[at])
        for later in followers[at]:
            needs[later].remove(at)
            if not needs[later]:
                starts[later] = max((ready.get(x, 0) for x in reads(ops[later])), default=0)
    return _CALL + (front + max(ready.values())) / 2, order
