"""Points of G1 and G2, and the map that Frobenius induces on the twist."""

from collections.abc import Sequence
from functools import cache

from pairsmith.curve.field import Element, Field
from pairsmith.curve.model import Curve
from pairsmith.formulas.tower import Traced, Tracer
from pairsmith.ir.program import Record


def affine_point(group: str, field: Field) -> Record:
    return Record(f"{group}_affine", (("x", field), ("y", field)))


@cache
def _twist_frobenius_factors(curve: Curve, power: int) -> tuple[Element, Element]:
    """The factors of x and y: w^(2(q - 1)) and w^(3(q - 1)) for q = p^power, inverted on an M twist."""
    twist = curve.twist
    field = twist.field
    gamma = field.pow(twist.xi, (curve.p**power - 1) // twist.degree % (curve.p**field.degree - 1))
    gamma = gamma if twist.type == "D" else field.inv(gamma)
    return field.pow(gamma, 2), field.pow(gamma, 3)


def twist_frobenius(tracer: Tracer, curve: Curve, q: Sequence[Traced], power: int) -> list[Traced]:
    """Untwists, applies Frobenius `power` times and twists back, which multiplies G2 by p^power."""
    factors = (tracer.constant(curve.twist.field, c) for c in _twist_frobenius_factors(curve, power))
    return [x.frobenius(power) * factor for x, factor in zip(q, factors, strict=True)]
