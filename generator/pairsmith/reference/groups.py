"""The group laws of G1, G2 and GT, by chord and tangent. None is the point at infinity."""

from dataclasses import dataclass

from pairsmith.curve.field import Element
from pairsmith.curve.model import Curve, Point
from pairsmith.reference.fields import FlatField, Number, flatten

Affine = tuple[Number, Number] | None


@dataclass(frozen=True)
class Group:
    """The points of y^2 = x^3 + a x + b over one field."""

    field: FlatField
    a: Number

    def lift(self, point: Point | None) -> Affine:
        return point and (self.field.number(point[0]), self.field.number(point[1]))

    def lower(self, point: Affine) -> Point | None:
        return point and (self.field.element(point[0]), self.field.element(point[1]))

    def slope(self, s: tuple[Number, Number], t: tuple[Number, Number]) -> Number | None:
        """Of the chord or tangent; None when it is vertical."""
        if s[0] != t[0]:
            return (t[1] - s[1]) / (t[0] - s[0])
        return None if s[1] == -t[1] else (3 * s[0] * s[0] + self.a) / (2 * s[1])

    def add(self, s: Affine, t: Affine) -> Affine:
        if s is None or t is None:
            return s or t
        slope = self.slope(s, t)
        if slope is None:
            return None
        x = slope * slope - s[0] - t[0]
        return x, slope * (s[0] - x) - s[1]

    def multiply(self, point: Affine, n: int) -> Affine:
        result = None
        for bit in bin(abs(n))[2:]:
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, point)
        return (result[0], -result[1]) if result and n < 0 else result


def g1_add(curve: Curve, p: Point | None, q: Point | None) -> Point | None:
    group = _g1(curve)
    return group.lower(group.add(group.lift(p), group.lift(q)))


def g2_add(curve: Curve, p: Point | None, q: Point | None) -> Point | None:
    group = _g2(curve)
    return group.lower(group.add(group.lift(p), group.lift(q)))


def g1_multiply(curve: Curve, point: Point | None, n: int) -> Point | None:
    """n may be negative, and the point outside the subgroup."""
    group = _g1(curve)
    return group.lower(group.multiply(group.lift(point), n))


def g2_multiply(curve: Curve, point: Point | None, n: int) -> Point | None:
    """n may be negative, and the point outside the subgroup."""
    group = _g2(curve)
    return group.lower(group.multiply(group.lift(point), n))


def gt_multiply(curve: Curve, a: Element, b: Element) -> Element:
    field = flatten(curve.gt_field)
    return field.element(field.number(a) * field.number(b))


def gt_power(curve: Curve, a: Element, n: int) -> Element:
    """n may be negative, and a any non-zero element of Fp^k."""
    field = flatten(curve.gt_field)
    return field.element(field.number(a) ** n)


def _g1(curve: Curve) -> Group:
    field = flatten(curve.base_field)
    return Group(field, field.number(curve.a))


def _g2(curve: Curve) -> Group:
    field = flatten(curve.twist.field)
    return Group(field, field.number(curve.twist.a))
