"""Points and elements of GT as bytes, in the spec's tower."""

from collections.abc import Sequence
from functools import cache
from itertools import count

from pairsmith.curve.field import Element, Field
from pairsmith.curve.maps import group_curve
from pairsmith.curve.model import Curve, Encoding
from pairsmith.curve.points import Weierstrass
from pairsmith.emit.source import Source
from pairsmith.formulas import fields
from pairsmith.formulas.points import affine_point
from pairsmith.formulas.routine import routine
from pairsmith.formulas.tower import Traced, Tracer
from pairsmith.ir import matrix
from pairsmith.ir.program import Routine
from pairsmith.reference.encoding import field_bytes


def _basis_changes(field: Field, encoding: Encoding) -> dict[str, Routine | None]:
    same = encoding.to_spec == matrix.diagonal(field.degree)
    directions = {"to_spec": encoding.to_spec, "from_spec": encoding.from_spec}
    return {
        name: None if same else fields.change_basis(field, name, rows) for name, rows in directions.items()
    }


def _spoilt(equation: Weierstrass) -> Element:
    """A point of y^2 = x^3, where no multiple below p is infinity, whose x no point of the curve has."""
    field = equation.field
    trials = (field.add(field.generator, field.embed(n)) for n in count(1))
    t = next(t for t in trials if not field.is_square(equation.right_side(field.mul(t, t))))
    return field.mul(t, t) + field.pow(t, 3)


@cache
def group_variables(curve: Curve, name: str) -> dict[str, object]:
    equation = group_curve(curve, name)
    field, a, b = equation.field, equation.a, equation.b

    def residue(tracer: Tracer, p: Sequence[Traced]) -> Traced:
        x, y = p
        return y * y - (x * x + tracer.constant(field, a)) * x - tracer.constant(field, b)

    affine, identity = affine_point(name, field), matrix.diagonal(field.degree)
    summary = "out = y^2 - x^3 - a x - b, which is 0 on the curve"
    return {
        "name": name,
        "field": field,
        "affine": affine,
        "residue": routine(f"{name}_residue", summary, {"out": field}, {"p": affine}, residue),
        "spoilt": _spoilt(equation),
        "holds_origin": not any(b),
        **_basis_changes(field, curve.twist.encoding if name == "g2" else Encoding(identity, identity)),
    }


def variables(c: Source) -> dict[str, object]:
    curve = c.curve
    return {
        "field_bytes": field_bytes(curve),
        "groups": [group_variables(curve, name) for name in ("g1", "g2")],
        "gt": _basis_changes(curve.gt_field, curve.gt_encoding),
    }
