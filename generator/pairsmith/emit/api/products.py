"""Products of pairings: whole, streamed, and with stored lines."""

from pairsmith.chains.kinds import running_groups
from pairsmith.chains.schedule import Schedule, pairing_schedule
from pairsmith.curve.maps import group_curve
from pairsmith.curve.model import Curve
from pairsmith.emit import c_types
from pairsmith.emit.source import Source
from pairsmith.formulas import fields, pairing_products
from pairsmith.formulas.lines import Stepper, miller_square, stepper
from pairsmith.ir.kernel import Modulus
from pairsmith.ir.program import routine_calls
from pairsmith.optimise.backend import Backend


def _pairing_of_lines(c: Source, steps: Stepper, count: int) -> str:
    """How to multiply by the lines of two pairs, `count` times over, given the code that there already is."""
    backend: Backend = c.lanes.engine if c.lanes else c.backend
    lines, present = steps.lines, routine_calls(c.plan.pairing.whole)
    ways = {
        "one by one": [lines.into_dense] * 2,
        "in pairs": [lines.times_line, fields.multiply(c.curve.gt_field)],
        "in fused pairs": [lines.pair_into_dense],
    }

    def cost(way: str) -> float:
        added = sum(backend.compiled(r).code_bytes for r in set(ways[way]) if r not in present)
        return count * sum(backend.compiled(r).cost for r in ways[way]) + backend.byte_cost * added

    return min(ways, key=cost)


def lines_format(curve: Curve, schedule: Schedule, modulus: Modulus) -> int:
    """31 bits of the generator's last line, which depends on all that stored lines depend on."""
    *_, last = pairing_products.stored_lines(curve, schedule, curve.g2)
    return (sum(last) * modulus.radix % curve.p + modulus.word_bits) % 2**31


def variables(c: Source) -> dict[str, object]:
    curve, kind = c.curve, c.plan.kind
    schedule = pairing_schedule(curve, kind)
    if schedule is None:
        return {"fields": fields, "codes": [], "stored": None}
    (group,) = running_groups(kind)
    steps = stepper(curve, c.plan.coordinates, group)
    addends = list(dict.fromkeys(filter(None, schedule)))
    start, *codes = (addends.index(step) + 1 if step else 0 for step in schedule)
    return {
        "fields": fields,
        "formulas": pairing_products,
        "batch": 16 if not c.small and (c.target.word_bits == 64 or c.lanes) else 2,
        "steps": steps,
        "stored": stepper(curve, "affine") if group == "g2" else None,
        "lines_format": lines_format(curve, schedule, c.modulus) if group == "g2" else None,
        "field": group_curve(curve, group).field,
        "square": miller_square(curve),
        "addends": addends,
        "start": start,
        "codes": codes,
        "table": lambda numbers: c_types.braced(list(map(str, numbers)), 32),
        "pairing_of_lines": _pairing_of_lines(c, steps, len(codes)),
    }
