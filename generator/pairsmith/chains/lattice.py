"""Exact lattice reduction.

Miller vectors and `gt_power` are read off reduced bases and may never change, so the reduction
is spelt out here, in integers, where no library's next release can alter its choices.
"""

from collections.abc import Sequence

from flint import fmpq, fmpq_mat, fmpz_poly

Vector = tuple[int, ...]


def dot(a: Sequence[int], b: Sequence[int]) -> int:
    return sum(x * y for x, y in zip(a, b, strict=True))


def cyclotomic(k: int) -> Vector:
    """The coefficients of Phi_k, lowest first."""
    return tuple(int(c) for c in fmpz_poly.cyclotomic(k).coeffs())


def evaluate(coefficients: Sequence[int], x: int) -> int:
    return sum(c * x**i for i, c in enumerate(coefficients))


def reduce_basis(rows: Sequence[Sequence[int]]) -> list[Vector]:
    """LLL with delta = 99/100 on independent rows, in de Weger's integral form."""
    basis = [tuple(row) for row in rows]
    size = len(basis)
    gram = [1] * (size + 1)  # gram[i] is the Gram determinant of the first i rows
    mu = [[0] * size for _ in basis]  # Gram-Schmidt coefficients, times gram[j + 1]
    for i in range(size):
        for j in range(i + 1):
            value = dot(basis[i], basis[j])
            for m in range(j):
                value = (gram[m + 1] * value - mu[i][m] * mu[j][m]) // gram[m]
            mu[i][j] = value
        gram[i + 1] = mu[i][i]

    i = 1
    while i < size:
        for j in reversed(range(i)):
            if q := (2 * mu[i][j] + gram[j + 1]) // (2 * gram[j + 1]):
                basis[i] = tuple(x - q * y for x, y in zip(basis[i], basis[j], strict=True))
                mu[i][j] -= q * gram[j + 1]
                for m in range(j):
                    mu[i][m] -= q * mu[j][m]
        shared = mu[i][i - 1]
        swapped = (gram[i - 1] * gram[i + 1] + shared**2) // gram[i]
        if 100 * swapped >= 99 * gram[i]:
            i += 1
            continue
        basis[i - 1], basis[i] = basis[i], basis[i - 1]
        mu[i - 1][: i - 1], mu[i][: i - 1] = mu[i][: i - 1], mu[i - 1][: i - 1]
        for row in mu[i + 1 :]:
            old = row[i]
            row[i] = (gram[i + 1] * row[i - 1] - shared * old) // gram[i]
            row[i - 1] = (swapped * old + shared * row[i]) // gram[i + 1]
        gram[i] = swapped
        i = max(i - 1, 1)
    return basis


def frobenius_lattice(p: int, r: int, k: int, stretch: int = 1) -> list[Vector]:
    """A reduced basis of the c with sum(c_i p^i) = 0 mod r, entries after the first weighing `stretch`."""
    size = len(cyclotomic(k)) - 1
    rows = [[r] + [0] * (size - 1)]
    rows += [[-pow(p, i, r)] + [stretch * (i == j) for j in range(1, size)] for i in range(1, size)]
    return [(row[0], *(c // stretch for c in row[1:])) for row in reduce_basis(rows)]


def split_exponent(n: int, p: int, r: int, k: int) -> Vector:
    """Short c with sum(c_i p^i) = n mod r, by Babai's rounding."""
    basis = frobenius_lattice(p, r, k)
    inverse = fmpq_mat([list(row) for row in basis]).inv()
    nearest = [int((n * inverse[0, j] + fmpq(1, 2)).floor()) for j in range(len(basis))]
    return tuple(n * (i == 0) - dot(nearest, column) for i, column in enumerate(zip(*basis, strict=True)))
