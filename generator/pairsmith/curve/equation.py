"""The curve over Fp: its coefficients, its number of points and the generator of G1."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import isqrt

import gmpy2

from pairsmith.curve import notation
from pairsmith.curve.document import Entry
from pairsmith.curve.elements import read_element, read_point
from pairsmith.curve.field import Field
from pairsmith.curve.keys import Spec
from pairsmith.curve.model import Point
from pairsmith.curve.parameters import Parameters
from pairsmith.curve.points import Weierstrass

_MAX_COEFFICIENT = 4096
_MAX_TRACE_CANDIDATES = 2**14
_ORDER_WITNESSES = 3


@dataclass(frozen=True)
class BaseCurve:
    a: int
    b: int
    trace: int
    cofactor: int
    generator: Point


def read_base_curve(spec: Spec, parameters: Parameters) -> BaseCurve:
    p, r = parameters.p, parameters.r
    field = Field(p)
    a, b = (read_element(entry, field)[0] if (entry := spec.get(key)) else None for key in "ab")
    trace = parameters.trace
    if trace is None:
        trace = _find_trace(spec, p, r, a, b)
    cofactor = (p + 1 - trace) // r
    if cofactor % r == 0:
        raise spec.error("r^2 divides the number of points, which is not supported", "order", "u")
    if b or a:
        base = _attempt(p, r, trace, a or 0, b or 0)
        if base is None:
            raise spec.error(_wrong_equation(p, r, trace, a or 0, b or 0), *("ba" if b else "ab"))
    else:
        base = least_curve(p, r, trace)
        if base is None:
            raise spec.error("give `a` and `b`: they are derived only for CM discriminants -3 and -4", "b")
        for key, given, derived in (("a", a, base.a), ("b", b, base.b)):
            if given == 0 and derived:
                raise spec.error(f"it cannot be 0 on this curve; {key} = {derived} works", key)
    if entry := spec.get("g1"):
        curve = Weierstrass(field, (base.a,), (base.b,))
        point = check_generator(entry, curve, read_point(entry, lambda e: read_element(e, field)), r)
        return BaseCurve(base.a, base.b, trace, cofactor, point)
    return base


def least_curve(p: int, r: int, trace: int) -> BaseCurve | None:
    """y^2 = x^3 + b or y^2 = x^3 + a x, with the least positive coefficient that gives this trace."""
    attempts = (_attempt(p, r, trace, a, b) for a, b in _special_coefficients(p, trace))
    return next((base for base in attempts if base), None)


def check_generator(entry: Entry, curve: Weierstrass, point: Point, r: int) -> Point:
    if not curve.contains(point):
        lifted = curve.lift(point[0])
        cause = "this y does not go with this x" if lifted else "no point has this x"
        swapped = (point[0][::-1], point[1][::-1])
        if curve.contains(swapped):
            cause = "its coefficients are in reverse order"
        raise entry.error(f"the point is not on the curve: {cause}. Leave the key out to derive a generator")
    if curve.mul(point, r):
        raise entry.error("the point is on the curve, but its order is not r; multiply it by the cofactor")
    return point


def _special_coefficients(p: int, trace: int) -> Iterator[tuple[int, int]]:
    discriminant = 4 * p - trace**2
    if gmpy2.is_square(discriminant) or (trace == 0 and p % 4 == 3):
        yield from ((n, 0) for n in range(1, _MAX_COEFFICIENT))
    elif gmpy2.is_square(3 * discriminant) or (trace == 0 and p % 3 == 2):
        yield from ((0, n) for n in range(1, _MAX_COEFFICIENT))


def _attempt(p: int, r: int, trace: int, a: int, b: int) -> BaseCurve | None:
    """The curve with its derived generator, if it has this trace."""
    if (4 * a**3 + 27 * b**2) % p == 0:
        return None
    curve, size = Weierstrass(Field(p), (a,), (b,)), p + 1 - trace
    found = curve.first_of_order(r, size // r)
    if found is None:
        return None
    # A point of order r fixes the size only if Hasse's interval holds one multiple of r.
    if r * r <= 16 * p and any(curve.mul(point, size) for point in islice(curve.points(), _ORDER_WITNESSES)):
        return None
    return BaseCurve(a, b, trace, size // r, found[1])


def _wrong_equation(p: int, r: int, trace: int, a: int, b: int) -> str:
    if (4 * a**3 + 27 * b**2) % p == 0:
        return "the curve is singular: 4a^3 + 27b^2 = 0"
    least = least_curve(p, r, trace)
    mend = f"; a = {least.a} and b = {least.b} work" if least else ""
    written = f"a = {notation.residue(a, p)} and b = {notation.residue(b, p)}"
    return f"with {written} the curve does not have p + 1 - t points{mend}"


def _find_trace(spec: Spec, p: int, r: int, a: int | None, b: int | None) -> int:
    """Tries the multiples of r in Hasse's interval."""
    bound = isqrt(4 * p)
    first, last = -((bound - p - 1) // r), (p + 1 + bound) // r
    if first > last:
        raise spec.error("no curve over Fp has a multiple of r as its number of points", "order")
    if first == last:
        return p + 1 - first * r
    if (p + 1) % r == 0 and _attempt(p, r, 0, a or 0, b or 0):
        return 0
    if last - first >= _MAX_TRACE_CANDIDATES or not (a or b):
        raise spec.error("the key is missing: r is too small beside p to imply the trace", "trace")
    curve = Weierstrass(Field(p), (a or 0,), (b or 0,))
    stride = next(filter(None, (curve.mul(point, r) for point in islice(curve.points(), 8))), None)
    multiple = curve.mul(stride, first)
    for cofactor in range(first, last + 1):
        if multiple is None and _attempt(p, r, p + 1 - cofactor * r, a or 0, b or 0):
            return p + 1 - cofactor * r
        multiple = curve.add(multiple, stride)
    raise spec.error("r does not divide the number of points of the curve with this a and b", "b", "a")
