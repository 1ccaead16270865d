"""a x^2 + y^2 = 1 + d x^2 y^2 in extended coordinates, (x, y, xy) = (X/Z, Y/Z, T/Z).

It needs a point (theta, 0) where 3 theta^2 + A has a square root s. Then (x, y) maps to
(c (x - theta)/y, (x - theta - s)/(x - theta + s)) with a c^2 = 3 theta + 2s. The formulas are the dedicated
ones of Hisil, Wong, Carter and Dawson, which do without d.
"""

from __future__ import annotations

from itertools import chain, count

from pairsmith.curve.field import Element
from pairsmith.curve.points import Weierstrass
from pairsmith.formulas.groups.model import Coordinates, Model, constant, magnitude, two_torsion
from pairsmith.formulas.tower import Traced, keep_names


class TwistedEdwards(Model):
    name = "edwards"
    addend_names = "xyt"

    def __init__(self, equation: Weierstrass, theta: Element, s: Element) -> None:
        """Scales a to -1 if it can, which saves a product, and otherwise to something small."""
        super().__init__(equation)
        field = equation.field
        unscaled = field.add(field.scale(theta, 3), field.scale(s, 2))
        small = chain([field.embed(-1)], (field.add(field.generator, field.embed(n)) for n in count()))
        a, c = next((a, c) for a in small if any(a) and (c := field.sqrt(field.div(unscaled, a))))
        self._theta, self._s, self._a, self._c = theta, s, a, c
        self._a_is_minus_one = a == field.embed(-1)

    @staticmethod
    def of(equation: Weierstrass) -> TwistedEdwards | None:
        field = equation.field
        models = [
            TwistedEdwards(equation, theta, root)
            for theta in two_torsion(equation)
            if (s := field.sqrt(field.add(field.scale(field.mul(theta, theta), 3), equation.a)))
            for root in (s, field.neg(s))
        ]
        return min(models, key=lambda m: (not m._a_is_minus_one, magnitude(equation, m._a)), default=None)

    def enter(self, p: Coordinates) -> Coordinates:
        X, Y, Z = p
        E, F = X - Z * Z * constant(X, self._theta), Z * Z * constant(X, self._s)
        return E * Z * (E + F) * constant(X, self._c), (E - F) * Y, (E + F) * Y

    def leave(self, p: Coordinates) -> Coordinates:
        X, Y, _, Z = p
        N, Z3 = (Z + Y) * constant(X, self._s), (Z - Y) * X
        X3 = (N + (Z - Y) * constant(X, self._theta)) * X * Z3
        return X3, N * Z * (Z3 * Z3) * constant(X, self._c), Z3

    def double(self, p: Coordinates) -> Coordinates:
        X, Y, _, Z = p
        XX, YY = X * X, Y * Y
        D, E = XX * constant(X, self._a), (X + Y) * (X + Y) - XX - YY
        G, H = D + YY, D - YY
        F = G - 2 * (Z * Z)
        keep_names(locals())
        return E * F, G * H, E * H, F * G

    def add(self, p: Coordinates, q: Coordinates) -> Coordinates:
        (X1, Y1, T1, Z1), (X2, Y2, T2, Z2) = p, q
        C, D = Z1 * T2, T1 * Z2
        if self._a_is_minus_one:
            A, B = (Y1 - X1) * (Y2 + X2), (Y1 + X1) * (Y2 - X2)
            E, F, G, H = 2 * (D + C), B - A, B + A, 2 * (D - C)
        else:
            A, B = X1 * X2, Y1 * Y2
            E, F, G, H = D + C, (X1 - Y1) * (X2 + Y2) + B - A, B + A * constant(X1, self._a), D - C
        keep_names(locals())
        return E * F, G * H, E * H, F * G

    def negate(self, p: Coordinates) -> Coordinates:
        return -p[0], p[1], -p[2]

    def normalised(self, p: Coordinates, over_z: Traced) -> Coordinates:
        x, y = super().normalised(p, over_z)
        return x, y, x * y
