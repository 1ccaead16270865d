"""Operation counts in Fp, as the papers keep them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Counts:
    m: int = 0
    """Unreduced products."""
    s: int = 0
    """Unreduced squares."""
    a: int = 0
    """Additions, subtractions, negations and doublings. A double-length one counts twice."""
    r: int = 0
    """Reductions."""
    i: int = 0
    """Inversions."""

    def __add__(self, other: Counts) -> Counts:
        return Counts(
            self.m + other.m, self.s + other.s, self.a + other.a, self.r + other.r, self.i + other.i
        )

    def __mul__(self, times: int) -> Counts:
        return Counts(self.m * times, self.s * times, self.a * times, self.r * times, self.i * times)

    def __sub__(self, other: Counts) -> Counts:
        return self + other * -1


@dataclass(frozen=True)
class Weights:
    """What each counted operation costs, in any one unit."""

    m: float
    s: float
    a: float
    r: float
    i: float

    def cost(self, counts: Counts) -> float:
        return (
            self.m * counts.m + self.s * counts.s + self.a * counts.a + self.r * counts.r + self.i * counts.i
        )


def additions(coefficients: Iterable[int]) -> int:
    """The additions and doublings in a sum with these nonzero coefficients, by Horner's rule on their digits."""
    return _additions(tuple(sorted(coefficients)))


@cache
def _additions(coefficients: tuple[int, ...]) -> int:
    if not coefficients:
        return 0
    if coefficients[-1] < 0:
        return 1 + additions(-c for c in coefficients)

    def horner(digits: list[tuple[int, int]]) -> int:
        return sum(weight for weight, _ in digits) - 1 + max(length for _, length in digits) - 1

    sizes = [abs(c) for c in coefficients]
    binary = [(c.bit_count(), c.bit_length()) for c in sizes]
    signed = [((c ^ 3 * c).bit_count(), (3 * c).bit_length() - 1) for c in sizes]
    return min(horner(binary), horner(signed))
