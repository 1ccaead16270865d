"""Small integer matrices: the linear maps, such as multiplication by 1 + i, that cost only additions."""

from functools import cache

from pairsmith.curve.field import Element, Field
from pairsmith.curve.model import Matrix

SMALL = 1 << 10
"""A constant of this magnitude or more is multiplied by as a field element, not by adding."""


@cache
def diagonal(size: int, value: int = 1) -> Matrix:
    return tuple(tuple(value * (i == j) for j in range(size)) for i in range(size))


@cache
def scaled(matrix: Matrix, factor: int) -> Matrix:
    return tuple(tuple(factor * c for c in row) for row in matrix)


@cache
def composed(outer: Matrix, inner: Matrix) -> Matrix:
    columns = list(zip(*inner, strict=True))
    return tuple(tuple(sum(x * y for x, y in zip(row, c, strict=True)) for c in columns) for row in outer)


@cache
def added(a: Matrix, b: Matrix) -> Matrix:
    return tuple(tuple(x + y for x, y in zip(r, s, strict=True)) for r, s in zip(a, b, strict=True))


@cache
def leading_sign(matrix: Matrix) -> int:
    """The sign of the first nonzero entry, and 0 for a zero matrix."""
    return next((1 if c > 0 else -1 for row in matrix for c in row if c), 0)


@cache
def magnitude(matrix: Matrix) -> int:
    return max(abs(c) for row in matrix for c in row)


def centred(value: int, p: int) -> int:
    value %= p
    return value - p if 2 * value > p else value


def from_columns(columns: list[Element], p: int) -> Matrix:
    return tuple(tuple(centred(c, p) for c in row) for row in zip(*columns, strict=True))


def basis(field: Field) -> Matrix:
    return diagonal(field.degree)


@cache
def multiplication_by(field: Field, value: Element) -> Matrix:
    return from_columns([field.mul(value, e) for e in basis(field)], field.p)
