"""The group laws, and constant-time powers by doubling and adding."""

from collections.abc import Sequence

from pairsmith.curve.field import Element, Field
from pairsmith.emit.source import Source
from pairsmith.formulas import fields
from pairsmith.formulas.points import affine_point
from pairsmith.formulas.routine import routine
from pairsmith.formulas.tower import Traced, Tracer
from pairsmith.ir.program import Record


def _group(name: str, field: Field, a: Element, b: Element, generator: Element) -> dict[str, object]:
    affine, point = affine_point(name, field), Record(f"{name}_point", tuple((n, field) for n in "xyz"))

    def add(tracer: Tracer, p: Sequence[Traced], q: Sequence[Traced]) -> Sequence[Traced]:
        """Renes, Costello and Batina's complete formula."""
        A, B = tracer.constant(field, a), 3 * tracer.constant(field, b)
        xx, yy, zz = (p[j] * q[j] for j in range(3))
        xy, xz, yz = (p[i] * q[j] + p[j] * q[i] for i, j in ((0, 1), (0, 2), (1, 2)))
        s, t, u = xz * A + zz * B, 3 * xx + zz * A, (xx - zz * A) * A + xz * B
        return xy * (yy - s) - yz * u, (yy + s) * (yy - s) + t * u, yz * (yy + s) + xy * t

    def normalise(_: Tracer, p: Sequence[Traced]) -> Sequence[Traced]:
        return p[0] * p[2].inverse(), p[1] * p[2].inverse()

    return {
        "name": name,
        "affine": affine,
        "point": point,
        "generator": generator,
        "negate": fields.negate(field),
        "add": routine(f"{name}_point_add", "out = p + q", {"out": point}, {"p": point, "q": point}, add),
        "normalise": routine(f"{name}_point_to_affine", "out = p", {"out": affine}, {"p": point}, normalise),
    }


def variables(c: Source) -> dict[str, object]:
    curve, twist = c.curve, c.curve.twist
    return {
        "groups": [
            _group("g1", curve.base_field, (curve.a,), (curve.b,), curve.g1[0] + curve.g1[1]),
            _group("g2", twist.field, twist.a, twist.b, curve.g2[0] + curve.g2[1]),
        ],
        "order": curve.r.to_bytes(-(-curve.r.bit_length() // 8), "big"),
        "multiply": fields.multiply(curve.gt_field),
    }
