"""Polynomials with coefficients in a tower field, on SymPy's sparse rings, and graphs evaluated on them.

A symbol stands for a whole element of a field, so a proof over Fp8 is no longer than one over Fp2.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from sympy import ZZ
from sympy.polys.rings import ring

from pairsmith.curve.field import Element, Field
from pairsmith.errors import ProofError
from pairsmith.ir import matrix
from pairsmith.ir.graph import Constant, Graph, Input, Inverse, Linear, Product

Polynomial = Any


class Symbolic:
    """One polynomial over the integers for each coefficient in Fp. Products are schoolbook."""

    def __init__(self, algebra: Algebra, field: Field, flat: Sequence[Polynomial]) -> None:
        self.algebra, self.field = algebra, field
        self.flat = (*flat, *[algebra.ring.zero] * (field.degree - len(flat)))

    @property
    def parts(self) -> list[Symbolic]:
        below = self.field.below
        starts = range(0, self.field.degree, below.degree)
        return [Symbolic(self.algebra, below, self.flat[at : at + below.degree]) for at in starts]

    def _ordered(self, other: Symbolic | int) -> tuple[Symbolic, Symbolic]:
        if isinstance(other, int):
            other = self.algebra.constant(Field(self.field.p), other)
        return (self, other) if self.field.degree >= other.field.degree else (other, self)

    def __add__(self, other: Symbolic | int) -> Symbolic:
        a, b = self._ordered(other)
        low = [x + y for x, y in zip(a.flat, b.flat, strict=False)]
        return Symbolic(a.algebra, a.field, (*low, *a.flat[len(low) :]))

    def __neg__(self) -> Symbolic:
        return Symbolic(self.algebra, self.field, [-x for x in self.flat])

    def __sub__(self, other: Symbolic | int) -> Symbolic:
        return self + -other

    def __mul__(self, other: Symbolic | int) -> Symbolic:
        a, b = self._ordered(other)
        algebra, field = a.algebra, a.field
        if not any(b.flat[1:]):
            return Symbolic(algebra, field, [x * b.flat[0] for x in a.flat])
        if field.degree > b.field.degree:
            return algebra.joined(field, [part * b for part in a.parts])
        step = field.steps[-1]
        terms = [algebra.constant(field.below, 0)] * (2 * step.degree - 1)
        right = [(j, y) for j, y in enumerate(b.parts) if any(y.flat)]
        for i, x in enumerate(a.parts):
            for j, y in right if any(x.flat) else ():
                terms[i + j] += x * y
        while len(terms) > step.degree:
            top = terms.pop()
            for j, c in enumerate(step.tail, len(terms) - step.degree):
                terms[j] += top * algebra.constant(field.below, c)
        return algebra.joined(field, terms)

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, exponent: int) -> Symbolic:
        return self * self ** (exponent - 1) if exponent else self.algebra.constant(self.field, 1)

    def rewritten(self, symbol: Symbolic, power: Callable[[int, int], Symbolic]) -> Symbolic:
        """With symbol^e replaced by power(e, the highest e)."""
        polynomials = self.algebra.ring
        at = polynomials.index(symbol.flat[0])
        by_exponent: dict[int, list[Polynomial]] = {}
        for j, polynomial in enumerate(self.flat):
            for monomial, c in polynomial.items():
                flat = by_exponent.setdefault(monomial[at], [polynomials.zero for _ in self.flat])
                flat[j][(*monomial[:at], 0, *monomial[at + 1 :])] = c
        terms = (
            Symbolic(self.algebra, self.field, flat) * power(e, max(by_exponent))
            for e, flat in by_exponent.items()
        )
        return sum(terms, self.algebra.constant(self.field, 0))

    def coefficients(self) -> dict[tuple[int, ...], Element]:
        """The nonzero ones, by monomial."""
        monomials = dict.fromkeys(monomial for polynomial in self.flat for monomial in polynomial)
        found = ((m, tuple(int(x.get(m, 0)) % self.field.p for x in self.flat)) for m in monomials)
        return {monomial: c for monomial, c in found if any(c)}


class Algebra:
    """The symbols of one proof, and the relations between them."""

    def __init__(self, symbols: int) -> None:
        self.ring, *self._unused = ring(f"s:{symbols}", ZZ)
        self._relations: list[tuple[Symbolic, Callable[[int, int], Symbolic]]] = []

    def constant(self, field: Field, value: int | Element) -> Symbolic:
        return Symbolic(self, field, [self.ring(matrix.centred(c, field.p)) for c in field.embed(value)])

    def joined(self, field: Field, parts: Sequence[Symbolic]) -> Symbolic:
        return Symbolic(self, field, [x for part in parts for x in part.flat])

    def symbol(self, field: Field) -> Symbolic:
        return Symbolic(self, field, [self._unused.pop()])

    def element(self, field: Field, over: Field) -> Symbolic:
        """With a symbol for each coefficient over a subfield."""
        if field.degree <= over.degree:
            return self.symbol(field)
        return self.joined(field, [self.element(field.below, over) for _ in range(field.steps[-1].degree)])

    def inverse(self, value: Symbolic) -> Symbolic:
        """Identities then hold wherever the value is not zero."""
        if self.is_zero(value):
            raise ProofError("a formula inverts zero")
        inverse = self.symbol(value.field)
        self._relations.append((inverse, lambda e, highest: value ** (highest - e)))
        return inverse

    def square_root(self, value: Symbolic) -> Symbolic:
        root = self.symbol(value.field)
        self._relations.append((root, lambda e, _: value ** (e // 2) * root ** (e % 2)))
        return root

    def is_zero(self, value: Symbolic) -> bool:
        for symbol, power in reversed(self._relations):
            if not value.coefficients():
                break
            value = value.rewritten(symbol, power)
        return not value.coefficients()

    def ratio(self, a: Symbolic, b: Symbolic) -> Element | None:
        """The constant c for which a = c b, if there is one."""
        if not (terms := b.coefficients()):
            return None
        monomial, lead = next(iter(terms.items()))
        c = b.field.div(a.coefficients().get(monomial, b.field.embed(0)), lead)
        return c if self.is_zero(a - b * self.constant(b.field, c)) else None

    def run(self, graph: Graph, inputs: Sequence[Sequence[Symbolic]]) -> list[tuple[Polynomial, ...]]:
        """Each input is a list of members. Each output is its flat coefficients."""
        flats = [[x for member in members for x in member.flat] for members in inputs]
        values: dict[int, Symbolic] = {}
        for at in graph.live():
            field = graph.field_of(graph.degrees[at])
            match graph.nodes[at]:
                case Input(slot, degree):
                    values[at] = Symbolic(self, field, flats[slot.param][slot.offset : slot.offset + degree])
                case Constant(value):
                    values[at] = self.constant(field, value)
                case Linear(terms):
                    values[at] = sum(
                        (self._mapped(field, m, values[x]) for m, x in terms), self.constant(field, 0)
                    )
                case Product(a, b):
                    values[at] = values[a] * values[b]
                case Inverse(a):
                    values[at] = self.inverse(values[a])
        outputs: dict[int, tuple[Polynomial, ...]] = {}
        for slot in sorted(graph.outputs, key=lambda slot: (slot.param, slot.offset)):
            outputs[slot.param] = outputs.get(slot.param, ()) + values[graph.outputs[slot]].flat
        return list(outputs.values())

    def _mapped(self, field: Field, rows: Sequence[Sequence[int]], value: Symbolic) -> Symbolic:
        factor = tuple(row[0] % field.p for row in rows)
        if value.field.degree > 1 and rows != matrix.multiplication_by(field, factor):
            raise ProofError("a formula takes apart an element that its proof treats as one symbol")
        return value * self.constant(field, factor)
