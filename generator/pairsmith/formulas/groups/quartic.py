"""y^2 = d x^4 + 2a x^2 + 1 in extended coordinates, (x, y, x^2) = (X/Z, Y/Z, T/Z).

It needs a point (theta, 0). The map is Billet and Joye's, with x halved so that a = -3 theta and
d = -(3 theta^2 + 4A) have no denominators. The formulas are from Hisil, Wong, Carter and Dawson.
"""

from __future__ import annotations

from pairsmith.curve.field import Element
from pairsmith.curve.points import Weierstrass
from pairsmith.formulas.groups.model import Coordinates, Model, constant, two_torsion
from pairsmith.formulas.tower import Traced, keep_names


class JacobiQuartic(Model):
    name = "jacobi-quartic"
    addend_names = "xyt"

    def __init__(self, equation: Weierstrass, theta: Element) -> None:
        super().__init__(equation)
        field = equation.field
        self._theta = theta
        self._twice_a = field.scale(theta, -6)
        self._d = field.sub(field.scale(field.mul(theta, theta), -3), field.scale(equation.a, 4))

    @staticmethod
    def of(equation: Weierstrass) -> JacobiQuartic | None:
        return next((JacobiQuartic(equation, theta) for theta in two_torsion(equation)), None)

    def enter(self, p: Coordinates) -> Coordinates:
        X, Y, Z = p
        shift = Z * Z * constant(X, self._theta)
        E = X - shift
        return E * Z * Y, (2 * X + shift) * (E * E) - Y * Y, Y * Y

    def leave(self, p: Coordinates) -> Coordinates:
        X, Y, _, Z = p
        shift = X * X * constant(X, self._theta)
        X3 = 2 * ((Y + Z) * Z - shift)
        return X3, 2 * Z * (X3 - 4 * shift), 2 * X

    def double(self, p: Coordinates) -> Coordinates:
        X, Y, _, Z = p
        YY = Y * Y
        A = YY - X * X * constant(X, self._twice_a)
        D, E = 2 * (Z * Z) - A, 2 * X * Y
        Z3 = D * D
        keep_names(locals())
        return E * D, 2 * YY * A - Z3, E * E, Z3

    def add(self, p: Coordinates, q: Coordinates) -> Coordinates:
        (X1, Y1, T1, Z1), (X2, Y2, T2, Z2) = p, q
        XX, YY, TZ, ZT = X1 * X2, Y1 * Y2, T1 * Z2, Z1 * T2
        D, E = (X1 - Y1) * (X2 + Y2) - XX + YY, TZ - ZT
        F = YY - XX * constant(X1, self._twice_a) + Z1 * Z2 + T1 * T2 * constant(X1, self._d)
        Z3 = D * D
        keep_names(locals())
        return D * E, (TZ + ZT - 2 * XX) * F - Z3, E * E, Z3

    def negate(self, p: Coordinates) -> Coordinates:
        return -p[0], p[1], p[2]

    def normalised(self, p: Coordinates, over_z: Traced) -> Coordinates:
        x, y = super().normalised(p, over_z)
        return x, y, x * x
