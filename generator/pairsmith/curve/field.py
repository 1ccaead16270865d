"""Arithmetic on known elements of a tower of finite fields."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from math import prod

Element = tuple[int, ...]
"""Coefficients in [0, p), lowest first, the bottom step of the tower varying fastest."""


@dataclass(frozen=True)
class Step:
    """Adjoins g with g^degree = tail[0] + tail[1] g + ..., each tail[j] in the field below."""

    name: str
    degree: int
    tail: tuple[Element, ...]

    @property
    def is_binomial(self) -> bool:
        return len(self.tail) == 1


@dataclass(frozen=True)
class Field:
    p: int
    steps: tuple[Step, ...] = ()

    @cached_property
    def degree(self) -> int:
        return prod(step.degree for step in self.steps)

    @cached_property
    def below(self) -> Field:
        return Field(self.p, self.steps[:-1])

    def embed(self, value: int | Element) -> Element:
        """An integer, or an element of a field lower in this tower, as an element of this field."""
        low = (value,) if isinstance(value, int) else value
        return tuple(c % self.p for c in low) + (0,) * (self.degree - len(low))

    def split(self, a: Element) -> list[Element]:
        """The coefficients of a over the field below."""
        size = self.below.degree
        return [a[at : at + size] for at in range(0, self.degree, size)]

    def add(self, a: Element, b: Element) -> Element:
        return tuple((x + y) % self.p for x, y in zip(a, b, strict=True))

    def sub(self, a: Element, b: Element) -> Element:
        return tuple((x - y) % self.p for x, y in zip(a, b, strict=True))

    def neg(self, a: Element) -> Element:
        return tuple(-x % self.p for x in a)

    def mul(self, a: Element, b: Element) -> Element:
        if not self.steps:
            return (a[0] * b[0] % self.p,)
        below, step = self.below, self.steps[-1]
        terms = [below.embed(0)] * (2 * step.degree - 1)
        for i, x in enumerate(self.split(a)):
            for j, y in enumerate(self.split(b)):
                if any(x) and any(y):
                    terms[i + j] = below.add(terms[i + j], below.mul(x, y))
        while len(terms) > step.degree:
            top = terms.pop()
            for j, c in enumerate(step.tail, len(terms) - step.degree):
                terms[j] = below.add(terms[j], below.mul(top, c))
        return tuple(c for term in terms for c in term)

    def pow(self, a: Element, exponent: int) -> Element:
        if exponent < 0:
            return self.pow(self.inv(a), -exponent)
        result = self.embed(1)
        for bit in bin(exponent)[2:]:
            result = self.mul(result, result)
            if bit == "1":
                result = self.mul(result, a)
        return result

    def inv(self, a: Element) -> Element:
        """1/a, and 0 for 0."""
        return self.pow(a, self.p**self.degree - 2)

    def frobenius(self, a: Element, power: int = 1) -> Element:
        """a^(p^power)."""
        return self.pow(a, self.p ** (power % self.degree))
