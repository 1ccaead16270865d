"""What the towers in characteristic 2 and 3 add to traced arithmetic."""

from collections.abc import Sequence as Coefficients
from functools import cache

from pairsmith.curve.field import Field, Step
from pairsmith.formulas import fields
from pairsmith.formulas.products import karatsuba, wrap
from pairsmith.formulas.routine import routine
from pairsmith.formulas.sequence import Sequence
from pairsmith.formulas.tower import Traced
from pairsmith.ir.frobenius import frobenius
from pairsmith.ir.program import Procedure, Routine, shape_name

_GAUSSIAN = Field(3, (Step("v", 2, ((2,),)),))
_MAX_TABLE = 8


def power(a: Traced, times: int = 1) -> Traced:
    """a^(p^times). Traced.frobenius moves the basis alone, so the coefficients are raised here."""
    raised = [Traced(a.tracer, Field(a.field.p), frobenius(leaf, times)) for leaf in a.leaves]
    return a.tracer.from_coefficients(a.field, raised).frobenius(times % a.field.degree)


def conjugate(a: Traced) -> Traced:
    """Over the subfield of index 2. It inverts an element of GT."""
    return a.frobenius(a.field.degree // 2)


def product(a: Traced, b: Traced) -> Traced:
    """Sees the sextic field as a cubic one over Fq[v], where there are points enough to interpolate."""
    if a.field.degree != 6 or b.field.degree != 6:
        return a * b
    tracer = a.tracer
    x, y = (
        [Traced(tracer, _GAUSSIAN, pair) for pair in zip(*(half.parts for half in e.parts), strict=True)]
        for e in (a, b)
    )
    tail = [tracer.constant(_GAUSSIAN, 1)] * 2
    key = f"fp6_mul of {a.support.bit_count()} by {b.support.bit_count()} terms"
    variants = {"fourier": _fourier, "karatsuba": karatsuba, "monic": _monic}
    c = variants[tracer.choices.pick(key, variants)](x, y, tail)
    return tracer.from_coefficients(a.field, [term.parts[half] for half in (0, 1) for term in c])


def _monic(a: Coefficients[Traced], b: Coefficients[Traced], tail: Coefficients[Traced]) -> list[Traced]:
    """For two lines, whose top coefficients are free factors, and whose sums share a product."""
    low, middle = a[0] * b[0], a[1] * b[1]
    cross = (a[0] + a[1]) * (b[0] + b[1]) - low - middle
    return wrap(
        [low, cross, middle + a[0] * b[2] + a[2] * b[0], a[1] * b[2] + a[2] * b[1], a[2] * b[2]], tail, 3
    )


def _fourier(a: Coefficients[Traced], b: Coefficients[Traced], tail: Coefficients[Traced]) -> list[Traced]:
    """Five products, at infinity and the fourth roots of unity (Gorla, Puttmann and Shokrollahi)."""
    v = a[0].tracer.constant(_GAUSSIAN, _GAUSSIAN.generator)

    def values(e: Coefficients[Traced]) -> list[Traced]:
        even, odd, turned = e[0] + e[2], e[0] - e[2], e[1] * v
        return [even + e[1], even - e[1], odd + turned, odd - turned, e[2]]

    at_1, at_minus_1, at_v, at_minus_v, top = (x * y for x, y in zip(values(a), values(b), strict=True))
    even, even_v = at_1 + at_minus_1, at_v + at_minus_v
    odd, odd_v = at_1 - at_minus_1, (at_v - at_minus_v) * v
    return wrap([even + even_v - top, odd - odd_v, even - even_v, odd + odd_v, top], tail, 3)


@cache
def multiply(field: Field) -> Routine:
    inputs = {"a": field, "b": field}
    name = f"{shape_name(field)}_mul"
    return routine(name, "out = a b", {"out": field}, inputs, lambda _, a, b: product(a, b))


@cache
def raise_to_p(field: Field) -> Routine:
    name = f"{shape_name(field)}_{'sqr' if field.p == 2 else 'cube'}"
    return routine(name, f"out = a^{field.p}", {"out": field}, {"a": field}, lambda _, a: power(a))


@cache
def unitary_inverse(field: Field) -> Routine:
    summary = "out = the conjugate of a"
    return routine(
        f"{shape_name(field)}_conj", summary, {"out": field}, {"a": field}, lambda _, a: conjugate(a)
    )


@cache
def invert_base(p: int, m: int) -> Procedure:
    """Itoh and Tsujii: the product of the other conjugates, over a norm that is its own inverse."""
    base = Field(p)
    steps, times, frobenius_map = Sequence(base), multiply(base), raise_to_p(base)
    run, length = 0, 1  # run = f^(1 + p + ... + p^(length - 1))
    for bit in bin(m - 1)[3:]:
        run, length = steps.apply(times, steps.apply(frobenius_map, run, times=length), run), 2 * length
        if bit == "1":
            run, length = steps.apply(times, steps.apply(frobenius_map, run), 0), length + 1
    result = steps.apply(frobenius_map, run)
    if p == 3:
        result = steps.apply(times, result, steps.apply(times, result, 0))
    return steps.procedure("fp_inv", "out = 1/f, or 0 if f is 0", result)


def unitary_power(steps: Sequence, field: Field, base: int, exponent: int) -> int:
    """Adds the steps of base^exponent, in windows of signed digits in base p.

    The exponents that occur are nearly periodic, so a long window often has few distinct values.
    """
    powers = {1: base}

    def raised(n: int) -> int:
        if n not in powers:
            if n < 0:
                powers[n] = steps.apply(unitary_inverse(field), raised(-n))
            else:
                (result, at), *rest = [(raised(digit), at) for digit, at in _windows(n, field.p)[1]]
                for factor, below in rest:
                    shifted = steps.apply(raise_to_p(field), result, times=at - below)
                    result, at = steps.apply(multiply(field), shifted, factor), below
                powers[n] = steps.apply(raise_to_p(field), result, times=at) if at else result
        return powers[n]

    return raised(exponent) if exponent != 1 else steps.apply(fields.copy(field), base)


@cache
def _windows(n: int, p: int) -> tuple[float, list[tuple[int, int]]]:
    """The cheapest way found to write n as sum(digit p^at), highest first, and its cost in products."""
    if n == 1:
        return 0, [(1, 0)]
    plans = []
    for width in (w for w in (1, 2, 3, 4, 6, 8, 12, 24) if w == 1 or p ** (2 * w) < n):
        rest, at, terms, size = n, 0, [], p**width
        while rest:
            if rest % p:
                digit = (rest + (size - 1) // 2) % size - (size - 1) // 2
                terms.append((digit, at))
                rest -= digit
            rest, at = rest // p, at + 1
        table = {abs(digit) for digit, _ in terms}
        if len(table) <= _MAX_TABLE:
            # A p-th power is about a tenth of a product.
            cost = len(terms) - 1 + at / 10 + sum(_windows(digit, p)[0] for digit in table)
            plans.append((cost, terms[::-1]))
    return min(plans)
