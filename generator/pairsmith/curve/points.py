"""Arithmetic on known points of a short Weierstrass curve. None is the point at infinity."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

from pairsmith.curve.absolute import Native
from pairsmith.curve.field import Element, Field
from pairsmith.curve.model import Curve, Point

_NativePoint = tuple[Native, Native] | None

_GENERATOR_ATTEMPTS = 32


@dataclass(frozen=True)
class Weierstrass:
    """y^2 = x^3 + a x + b."""

    field: Field
    a: Element
    b: Element

    def right_side(self, x: Element) -> Element:
        field = self.field
        return field.add(field.mul(field.add(field.mul(x, x), self.a), x), self.b)

    def contains(self, point: Point | None) -> bool:
        return point is None or self.field.mul(point[1], point[1]) == self.right_side(point[0])

    def lift(self, x: Element) -> Point | None:
        """The point over x with the smaller y, if there is one."""
        y = self.field.sqrt(self.right_side(x))
        return None if y is None else (x, y)

    def points(self) -> Iterator[Point]:
        """The points over x = g, 1 + g, 2 + g, ... whose y is not zero, g being the field's generator."""
        for n in count():
            point = self.lift(self.field.add(self.field.generator, self.field.embed(n)))
            if point and any(point[1]):
                yield point

    def first_of_order(self, r: int, cofactor: int) -> tuple[Point, Point] | None:
        """The first point whose multiple by the cofactor is finite, and that multiple if its order is r."""
        for point in islice(self.points(), _GENERATOR_ATTEMPTS):
            if multiple := self.mul(point, cofactor):
                return None if self.mul(multiple, r) else (point, multiple)
        return None

    def neg(self, point: Point | None) -> Point | None:
        return point and (point[0], self.field.neg(point[1]))

    def add(self, first: Point | None, second: Point | None) -> Point | None:
        a = self.field.absolute.native(self.a)
        return self._point(_add(a, self._native(first), self._native(second)))

    def mul(self, point: Point | None, scalar: int) -> Point | None:
        a = self.field.absolute.native(self.a)
        base, total = self._native(point if scalar >= 0 else self.neg(point)), None
        for bit in f"{abs(scalar):b}":
            total = _add(a, total, total)
            if bit == "1":
                total = _add(a, total, base)
        return self._point(total)

    def _native(self, point: Point | None) -> _NativePoint:
        return point and (self.field.absolute.native(point[0]), self.field.absolute.native(point[1]))

    def _point(self, point: _NativePoint) -> Point | None:
        return point and (self.field.absolute.element(point[0]), self.field.absolute.element(point[1]))


def g1_curve(curve: Curve) -> Weierstrass:
    return Weierstrass(curve.base_field, (curve.a,), (curve.b,))


def g2_curve(curve: Curve) -> Weierstrass:
    return Weierstrass(curve.twist.field, curve.twist.a, curve.twist.b)


def _add(a: Native, first: _NativePoint, second: _NativePoint) -> _NativePoint:
    if first is None or second is None:
        return first or second
    (x1, y1), (x2, y2) = first, second
    if x1 != x2:
        slope = (y2 - y1) / (x2 - x1)
    elif (y1 + y2).is_zero():
        return None
    else:
        square = x1 * x1
        slope = (square + square + square + a) / (y1 + y1)
    x3 = slope * slope - x1 - x2
    return x3, slope * (x1 - x3) - y1
