"""The quadratic ring in which a curve's endomorphisms compose."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from math import gcd

Pair = tuple[int, int]
"""a + b t."""


@dataclass(frozen=True)
class Ring:
    """Z[t] with t^2 = trace t - norm."""

    trace: int
    norm: int

    def mul(self, x: Pair, y: Pair) -> Pair:
        top = x[1] * y[1]
        return x[0] * y[0] - top * self.norm, x[0] * y[1] + x[1] * y[0] + top * self.trace

    def conjugate(self, x: Pair) -> Pair:
        return x[0] + x[1] * self.trace, -x[1]

    def evaluate(self, coefficients: Sequence[int], x: Pair) -> Pair:
        total = (0, 0)
        for c in reversed(coefficients):
            a, b = self.mul(total, x)
            total = (a + c, b)
        return total

    def power(self, x: Pair, n: int) -> Pair:
        return self.evaluate([0] * n + [1], x)

    def index(self, *generators: Pair) -> int:
        """The size of the ring modulo the ideal that these generate."""
        span = [*generators, *(self.mul(x, (0, 1)) for x in generators)]
        return gcd(*(x[0] * y[1] - x[1] * y[0] for x, y in combinations(span, 2)))
