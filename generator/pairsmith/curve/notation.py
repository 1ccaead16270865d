"""The one way in which a completed spec writes each number, polynomial and field element."""

from collections.abc import Iterable
from math import lcm

from pairsmith.curve.field import Element, Field
from pairsmith.curve.model import Polynomial

_SMALL = 2**31
_MAX_SEED_TERMS = 7


def number(value: int) -> int | str:
    """Large numbers are hexadecimal text, which no JSON reader rounds."""
    return value if abs(value) < _SMALL else hex(value)


def residue(value: int, p: int) -> int | str:
    return number(_signed(value, p))


def seed(u: int) -> int | str:
    """Signed powers of two, if a few will do."""
    digits = [(((3 * abs(u)) >> j + 1 & 1) - (abs(u) >> j + 1 & 1), j) for j in range(u.bit_length() + 1)]
    terms = [(d if u > 0 else -d, _power("2", j)) for d, j in reversed(digits) if d]
    return _sum(terms) if abs(u) > 255 and len(terms) <= _MAX_SEED_TERMS else number(u)


def polynomial(coefficients: Polynomial) -> str:
    denominator = lcm(*(c.denominator for c in coefficients))
    text = _sum([(int(c * denominator), _power("u", j)) for j, c in enumerate(coefficients)][::-1])
    return text if denominator == 1 else f"({text})/{denominator}"


def sparse_polynomial(name: str, terms: Iterable[tuple[int, int]]) -> str:
    """From exponents with their coefficients."""
    return _sum((c, _power(name, exponent)) for exponent, c in terms)


def element(field: Field, value: Element) -> int | str:
    if not any(value[1:]):
        return residue(value[0], field.p)
    monomials = [""]
    for step in field.steps:
        monomials = [_product(low, _power(step.name, j)) for j in range(step.degree) for low in monomials]
    return _sum(zip((_signed(c, field.p) for c in value), monomials, strict=True))


def equations(field: Field) -> list[str]:
    if not field.steps:
        return []
    step = field.steps[-1]
    right = element(field, field.embed(sum(step.tail, ())))
    return [*equations(field.below), f"{step.name}^{step.degree} = {right}"]


def _signed(value: int, p: int) -> int:
    return value - p if p - value < _SMALL else value


def _power(name: str, exponent: int) -> str:
    return {0: "", 1: name}.get(exponent, f"{name}^{exponent}")


def _product(*factors: str) -> str:
    return "*".join(factor for factor in factors if factor)


def _sum(terms: Iterable[tuple[int, str]]) -> str:
    text = ""
    for coefficient, monomial in terms:
        if coefficient:
            size = "" if abs(coefficient) == 1 and monomial else str(number(abs(coefficient)))
            signs = (" + ", " - ") if text else ("", "-")
            text += signs[coefficient < 0] + _product(size, monomial)
    return text or "0"
