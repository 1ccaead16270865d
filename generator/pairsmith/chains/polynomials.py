"""A family's polynomials in FLINT's form."""

from flint import fmpq, fmpq_poly

from pairsmith.curve.model import Polynomial


def rational_polynomial(coefficients: Polynomial) -> fmpq_poly:
    return fmpq_poly([fmpq(c.numerator, c.denominator) for c in coefficients])


def padded(polynomial: fmpq_poly, length: int) -> list[fmpq]:
    return [polynomial[i] for i in range(length)]
