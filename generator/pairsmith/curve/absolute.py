"""A tower seen as one extension Fp[x]/(f), which is the form that FLINT computes in."""

from collections.abc import Sequence
from typing import Any

from flint import fmpz_mod_poly_ctx, fq_default_ctx, fq_default_poly_ctx

from pairsmith.curve import linear
from pairsmith.curve.linear import Matrix, Vector

Native = Any
"""FLINT's element of a finite field, with the arithmetic operators."""


class AbsoluteField:
    def __init__(self, p: int, powers: Sequence[Vector]) -> None:
        """`powers` holds x^0 to x^n in the tower's basis, for an x of the tower's degree n."""
        self._p = p
        self._to_tower = linear.transpose(powers[:-1])
        self._from_tower = linear.inverse(self._to_tower, p)
        modulus = [-c for c in linear.apply(self._from_tower, powers[-1], p)] + [1]
        self._context = fq_default_ctx(
            modulus=fmpz_mod_poly_ctx(linear.residues(p))(modulus),
            fq_type="FQ",
            check_prime=False,
            check_modulus=False,
        )
        self._frobenius: dict[int, Matrix] = {}

    def native(self, a: Vector) -> Native:
        return self._context(list(linear.apply(self._from_tower, a, self._p)))

    def element(self, a: Native) -> Vector:
        return linear.apply(self._to_tower, [int(c) for c in a.to_list()], self._p)

    def polynomial(self, coefficients: Sequence[Vector]) -> Any:
        return fq_default_poly_ctx(self._context)([self.native(c) for c in coefficients])

    def frobenius_matrix(self, power: int) -> Matrix:
        """The map a -> a^(p^power) in the tower's basis, for power >= 1."""
        if power not in self._frobenius:
            if power == 1:
                image = self._context.gen() ** self._p
                powers = [self.element(image**j) for j in range(len(self._to_tower))]
                outer, inner = linear.transpose(powers), self._from_tower
            else:
                outer, inner = self.frobenius_matrix(power // 2), self.frobenius_matrix(power - power // 2)
            columns = [linear.apply(outer, column, self._p) for column in linear.transpose(inner)]
            self._frobenius[power] = linear.transpose(columns)
        return self._frobenius[power]
