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
    """The additions, doublings and negations in a sum with these nonzero coefficients."""
    ordered = tuple(sorted(coefficients))
    return len(horner_steps(ordered)[1]) if ordered else 0


HornerStep = tuple[int, int | None]
"""(1, j) adds term j to the total, (-1, j) subtracts it, (1, None) doubles and (-1, None) negates."""


@cache
def horner_steps(coefficients: tuple[int, ...]) -> tuple[int, tuple[HornerStep, ...]]:
    """The term to start from and the steps that make the sum, by Horner's rule on binary digits."""
    plans = [_horner([digits(c) for c in coefficients]) for digits in (_binary, _signed_binary)]
    return min(plans, key=lambda plan: len(plan[1]))


def _binary(c: int) -> list[int]:
    return [(abs(c) >> j & 1) * (1 if c > 0 else -1) for j in range(abs(c).bit_length())]


def _signed_binary(c: int) -> list[int]:
    return [(3 * c >> j & 1) - (c >> j & 1) for j in range(1, abs(3 * c).bit_length())]


def _horner(digits: list[list[int]]) -> tuple[int, tuple[HornerStep, ...]]:
    steps: list[HornerStep] = []
    for j in reversed(range(max(map(len, digits)))):
        steps += sorted(
            ((d[j], at) for at, d in enumerate(digits) if j < len(d) and d[j]), key=lambda s: -s[0]
        )
        steps += [(1, None)] if j else []
    (sign, first), *rest = steps
    assert first is not None
    if sign < 0:
        rest = [(s if at is None else -s, at) for s, at in rest] + [(-1, None)]
    return first, tuple(rest)
