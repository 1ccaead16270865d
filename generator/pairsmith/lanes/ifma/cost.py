"""What a plan counts, and a model of its time in cycles on a core with two 512-bit multipliers."""

from pairsmith.ir.counts import Counts, additions
from pairsmith.lanes.ifma.plan import (
    LANES,
    Combine,
    Dot,
    Format,
    Invert,
    Layer,
    Op,
    Place,
    Plan,
    Reduce,
    reads,
)

_INSTRUCTIONS_PER_CYCLE = 2.5
_INSTRUCTION_BYTES = 8
_ROUND_BYTES = 26
_CALL_CYCLES = 6
_MEMORY_LATENCY = 16
"""From a store, through a load and a permutation, to the first use."""
_FOLD_LATENCY = 18
_INVERSION_CYCLES_PER_BIT = 18


def _layer_instructions(layer: Layer) -> int:
    both_signs = layer.scaling != "multiply" and layer.negatives not in (0, layer.pick.mask)
    return (
        1
        + (0 if layer.pick.is_in_place else len(layer.pick.sources))
        + (layer.scaling != "none")
        + both_signs
    )


def _instructions(form: Format, op: Combine) -> int:
    limbs = form.limbs * (2 if op.out.kind == "wide" else 1)
    finish = {"none": 1, "carry": 4, "fold": 7}[op.finish]
    return limbs * (sum(map(_layer_instructions, op.layers)) + finish) + 3 * len(op.layers)


def _timing(form: Format, op: Op) -> tuple[float, float]:
    """How long the operation keeps the core busy, and how much later its result is ready."""
    n = form.limbs
    reduction_wait = max(0, 6 * n - n * n) + 8
    match op:
        case Combine():
            wait = {"none": 0, "carry": 3 * n, "fold": 4 * n + _FOLD_LATENCY}[op.finish]
            return _instructions(form, op) / _INSTRUCTIONS_PER_CYCLE, wait + 2 * len(op.layers)
        case Dot(out, rounds) if out.kind == "wide":
            return _CALL_CYCLES + len(rounds) * (n * n + 2) + n, 4
        case Dot(_, rounds):
            return _CALL_CYCLES + (len(rounds) + 1) * (n * n + 2), reduction_wait
        case Reduce():
            return _CALL_CYCLES + n * n + n, reduction_wait
        case Invert(_, _, count):
            return count * _INVERSION_CYCLES_PER_BIT * form.p.bit_length() + 12 * n * n + 300, 0


def cycles(form: Format, plan: Plan) -> float:
    """Operations start in order, each when its operands are ready."""
    clock = 0.0
    ready: dict[Place, float] = {}
    for op in plan.ops:
        busy, wait = _timing(form, op)
        clock = max([clock, *(ready.get(place, 0) for place in reads(op))]) + busy
        ready[op.out] = clock + wait + _MEMORY_LATENCY
    return _CALL_CYCLES + max(ready.values())


def code_bytes(form: Format, plan: Plan, unrolled: bool) -> int:
    total = len(plan.tables) * form.limbs * 8 * LANES
    for op in plan.ops:
        if isinstance(op, Combine):
            size = _instructions(form, op) if unrolled else 7 * form.limbs + 6 * len(op.layers)
            total += size * _INSTRUCTION_BYTES + len(op.layers) * 8 * LANES
        else:
            total += 5 * _INSTRUCTION_BYTES + (len(op.rounds) * _ROUND_BYTES if isinstance(op, Dot) else 0)
    return total


def counts(plan: Plan) -> Counts:
    """Only lanes that carry work count. The multiplier squares as it multiplies, so `s` is 0."""
    total = Counts()
    busy: dict[Place, int] = {}
    for op in plan.ops:
        match op:
            case Combine(out, layers):
                lanes = [[x.factors[j] for x in layers if x.factors[j]] for j in range(LANES)]
                busy[out] = sum(map(bool, lanes))
                total += Counts(a=sum(map(additions, lanes)) * (2 if out.kind == "wide" else 1))
            case Dot(out, rounds):
                lengths = [sum(a.indices[j] is not None for a, _ in rounds) for j in range(LANES)]
                busy[out], products = sum(map(bool, lengths)), sum(lengths)
                total += Counts(m=products, a=2 * (products - busy[out]), r=busy[out] * (out.kind != "wide"))
            case Reduce(_, t):
                total += Counts(r=busy[t])
            case Invert(_, _, count):
                total += Counts(i=count)
    return total
