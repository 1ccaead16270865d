"""x^3 + y^3 + c = 0 in homogeneous coordinates, for y^2 = x^3 + b where -3b has a square root t.

The map is (x, y) -> (t + y : t - y : x), and no formula needs c.
"""

from __future__ import annotations

from pairsmith.curve.field import Element
from pairsmith.curve.points import Weierstrass
from pairsmith.formulas.groups.model import Coordinates, Model, constant
from pairsmith.formulas.tower import keep_names


class Hessian(Model):
    name = "hessian"

    def __init__(self, equation: Weierstrass, t: Element) -> None:
        super().__init__(equation)
        self._t = t

    @staticmethod
    def of(equation: Weierstrass) -> Hessian | None:
        t = None if any(equation.a) else equation.field.sqrt(equation.field.scale(equation.b, -3))
        return None if t is None else Hessian(equation, t)

    @property
    def is_scale_free(self) -> bool:
        return True

    def enter(self, p: Coordinates) -> Coordinates:
        X, Y, Z = p
        T = Z * Z * Z * constant(X, self._t)
        return T + Y, T - Y, X * Z

    def leave(self, p: Coordinates) -> Coordinates:
        X, Y, Z = p
        S = X + Y
        T = S * constant(X, self._t)
        return 2 * Z * T, (X - Y) * S * T, S

    def double(self, p: Coordinates) -> Coordinates:
        """The curve's equation replaces c Z^3, which saves a cubing."""
        X, Y, Z = p
        XXX, YYY = X * X * X, Y * Y * Y
        S = XXX + YYY
        A, B = S + XXX, S + YYY
        keep_names(locals())
        return Y * A, -X * B, Z * (B - A)

    def add(self, p: Coordinates, q: Coordinates) -> Coordinates:
        """Sylvester's formula."""
        (X1, Y1, Z1), (X2, Y2, Z2) = p, q
        A, B, C, D, E, F = X1 * Y2, X1 * Z2, Y1 * X2, Y1 * Z2, Z1 * X2, Z1 * Y2
        keep_names(locals())
        return C * D - A * F, A * B - C * E, E * F - B * D

    def negate(self, p: Coordinates) -> Coordinates:
        return p[1], p[0]
