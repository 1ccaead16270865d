"""Points and elements of GT as bytes, in the spec's tower."""

from collections.abc import Sequence

from pairsmith.curve.field import Element, Field
from pairsmith.curve.model import Encoding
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


def _group(name: str, field: Field, a: Element, b: Element, encoding: Encoding | None) -> dict[str, object]:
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
        **_basis_changes(field, encoding or Encoding(identity, identity)),
    }


def variables(c: Source) -> dict[str, object]:
    curve, twist = c.curve, c.curve.twist
    return {
        "field_bytes": field_bytes(curve),
        "groups": [
            _group("g1", curve.base_field, (curve.a,), (curve.b,), None),
            _group("g2", twist.field, twist.a, twist.b, twist.encoding),
        ],
        "gt": _basis_changes(curve.gt_field, curve.gt_encoding),
    }
