"""Sums of vectors with small maps on their lanes, and the weights that bound their limbs."""

from collections.abc import Iterable, Mapping

from pairsmith.curve.model import Matrix
from pairsmith.ir.neon_kernel import Map

IDENTITY: Map = (1, 0, 0, 1)

Form = Mapping[int, Map]
"""The sum of map * vector. An element of Fp lies in lane 0, with 0 beside it."""

Polynomial = dict[int, int]
"""Coefficients of products of two lanes of normal vectors, with each pair packed into one key."""


def as_map(matrix: Matrix) -> Map:
    upper, lower = ((*row, 0, 0) for row in (*matrix, ())[:2])
    return upper[0], upper[1], lower[0], lower[1]


def is_scalar(m: Map) -> bool:
    return m[0] == m[3] and not m[1] and not m[2]


def leading_sign(m: Map) -> int:
    return 1 if (m[0] or m[1] or m[2] or m[3]) > 0 else -1


def scaled(m: Map, factor: int) -> Map:
    return m[0] * factor, m[1] * factor, m[2] * factor, m[3] * factor


def composed(outer: Map, inner: Map) -> Map:
    (a, b, c, d), (e, f, g, h) = outer, inner
    return a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h


def combined(terms: Iterable[tuple[Map, Form]]) -> Form:
    total: dict[int, Map] = {}
    for outer, form in terms:
        for vector, inner in form.items():
            m = inner if outer == IDENTITY else composed(outer, inner)
            if old := total.get(vector):
                m = old[0] + m[0], old[1] + m[1], old[2] + m[2], old[3] + m[3]
            total[vector] = m
    return {vector: m for vector, m in total.items() if m != (0, 0, 0, 0)}


def mapped(outer: Map, form: Form) -> Form:
    return form if outer == IDENTITY else combined([(outer, form)])


def divided(form: Form, divisor: int) -> Form:
    """Rounds toward zero."""
    quotients = {v: [abs(c) // divisor * (1 if c > 0 else -1) for c in m] for v, m in form.items()}
    return {v: (m[0], m[1], m[2], m[3]) for v, m in quotients.items() if any(m)}


def weight(form: Form) -> int:
    upper = lower = 0
    for a, b, c, d in form.values():
        upper += abs(a) + abs(b)
        lower += abs(c) + abs(d)
    return max(upper, lower)


def lane_of(form: Form, lane: int) -> list[tuple[int, int]]:
    return [(2 * v + j, m[2 * lane + j]) for v, m in form.items() for j in (0, 1) if m[2 * lane + j]]


def add_product(total: Polynomial, x: Iterable[tuple[int, int]], y: list[tuple[int, int]]) -> None:
    for i, c in x:
        for j, d in y:
            key = i << 20 | j if i < j else j << 20 | i
            total[key] = total.get(key, 0) + c * d


def add_multiple(total: Polynomial, factor: int, polynomial: Polynomial) -> None:
    if factor:
        for key, c in polynomial.items():
            total[key] = total.get(key, 0) + factor * c
