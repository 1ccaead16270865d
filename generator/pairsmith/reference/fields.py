"""A tower as the single extension Fp[x]/(f) in which FLINT computes."""

from functools import lru_cache
from itertools import count
from typing import Any

from flint import fmpz_mod_ctx, fmpz_mod_mat, fmpz_mod_poly_ctx, fq_default_ctx

from pairsmith.curve.field import Element, Field

Number = Any
"""FLINT's element of a finite field, with the arithmetic operators."""


class FlatField:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._residues = fmpz_mod_ctx(field.p)
        for attempt in count():
            x = _trial_generator(field, attempt)
            powers = [field.embed(1)]
            for _ in range(field.degree):
                powers.append(field.mul(powers[-1], x))
            self._to_tower = fmpz_mod_mat([list(power) for power in powers[:-1]], self._residues)
            if self._to_tower.det() != 0:
                break
        self._from_tower = self._to_tower.inv()
        modulus = [-c for c in self._times(list(powers[-1]), self._from_tower)] + [1]
        self._context = fq_default_ctx(
            modulus=fmpz_mod_poly_ctx(self._residues)(modulus),
            fq_type="FQ",
            check_prime=False,
            check_modulus=False,
        )

    def number(self, value: int | Element) -> Number:
        """An integer, or an element of this field or of one lower in its tower."""
        return self._context(self._times(list(self._field.embed(value)), self._from_tower))

    def element(self, value: Number) -> Element:
        return tuple(self._times([int(c) for c in value.to_list()], self._to_tower))

    def _times(self, row: list[int], matrix: Any) -> list[int]:
        return [int(c) for c in (fmpz_mod_mat([row], self._residues) * matrix).entries()]


@lru_cache(maxsize=32)
def flatten(field: Field) -> FlatField:
    return FlatField(field)


def _trial_generator(field: Field, attempt: int) -> Element:
    """First the top step's generator, whose minimal polynomial is sparse; then dense elements."""
    if attempt or not field.steps:
        return tuple(pow(attempt + 1, i * i, field.p) for i in range(field.degree))
    return tuple(int(i == field.below.degree) for i in range(field.degree))
