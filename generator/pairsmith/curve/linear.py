"""Linear algebra over Fp on tuples of integers."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from flint import fmpz_mod_ctx, fmpz_mod_mat

Vector = tuple[int, ...]

Matrix = tuple[Vector, ...]
"""Rows. A matrix acts on a column: out[i] = sum(matrix[i][j] * vector[j])."""


@lru_cache(maxsize=64)
def residues(p: int) -> Any:
    return fmpz_mod_ctx(p)


def apply(matrix: Matrix, vector: Sequence[int], p: int) -> Vector:
    return tuple(sum(m * v for m, v in zip(row, vector, strict=True) if m) % p for row in matrix)


def combine(weights: Sequence[int], vectors: Sequence[Vector], p: int) -> Vector:
    return apply(transpose(vectors), weights, p)


def transpose(rows: Sequence[Vector]) -> Matrix:
    return tuple(zip(*rows, strict=True))


def identity(size: int) -> Matrix:
    return tuple(tuple(int(i == j) for j in range(size)) for i in range(size))


def echelon(rows: Sequence[Vector], p: int) -> Matrix:
    """The nonzero rows of the reduced row echelon form."""
    reduced, rank = fmpz_mod_mat([list(row) for row in rows], residues(p)).rref()
    return tuple(tuple(map(int, row)) for row in reduced.tolist()[:rank])


def pivots(rows: Sequence[Vector], p: int) -> list[int]:
    """The earliest positions whose entries determine a vector in the span of the rows."""
    return [row.index(1) for row in echelon(rows, p)]


def inverse(matrix: Matrix, p: int) -> Matrix:
    result = fmpz_mod_mat([list(row) for row in matrix], residues(p)).inv()
    return tuple(tuple(map(int, row)) for row in result.tolist())


def coordinates(basis: Sequence[Vector], vector: Vector, p: int) -> Vector | None:
    """The weights that combine the basis into the vector; None if it is no basis of a space holding it."""
    reduced = echelon(transpose([*basis, vector]), p)
    if [row.index(1) for row in reduced] != list(range(len(basis))):
        return None
    return tuple(row[-1] for row in reduced)
