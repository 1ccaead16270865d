"""Finds the isogeny between two given curves, from its expansion at infinity (Stark's method)."""

from typing import Any

from pairsmith.curve.absolute import Native
from pairsmith.curve.field import Element
from pairsmith.curve.model import Isogeny
from pairsmith.curve.points import Weierstrass

MAX_DEGREE = 32


def find_isogeny(source: Weierstrass, target: Weierstrass, scale: Element) -> Isogeny | None:
    """The one that is Velu's followed by (x, y) -> (scale^2 x, scale^3 y), if its degree is small."""
    field = source.field.absolute
    a, b, s = (field.native(c) for c in (source.a, source.b, scale))
    image_a, image_b = field.native(target.a) / s**4, field.native(target.b) / s**6
    cubic = field.polynomial([source.b, source.a, source.field.embed(0), source.field.embed(1)])
    ring = cubic.context()
    tail = _expansion(a, b, image_a, image_b)
    # The x map is a convergent of the continued fraction of its truncated expansion.
    upper, lower = ring([*reversed(tail), 0, 1]), ring.gen() ** len(tail)
    previous, current = (ring(0), ring(1)), (ring(1), ring(0))
    while not lower.is_zero():
        quotient, rest = divmod(upper, lower)
        upper, lower = lower, rest
        n, d = (quotient * now + before for now, before in zip(current, previous, strict=True))
        previous, current = current, (n, d)
        if n.degree() > MAX_DEGREE:
            break
        slope = n.derivative() * d - n * d.derivative()
        if cubic * slope**2 == (n**3 + n * d**2 * image_a + d**3 * image_b) * d:
            kernel = (d // d.gcd(d.derivative())).monic()
            maps = (n * kernel**2 // d * s**2, slope * kernel**3 // d**2 * s**3, kernel)
            return Isogeny(*(_coefficients(source, polynomial) for polynomial in maps))
    return None


def _expansion(a: Native, b: Native, image_a: Native, image_b: Native) -> list[Native]:
    """h1, h2, ... in x + h1/x + h2/x^2 + ..., by the recurrence of Bostan, Morain, Salvy and Schost."""
    h = [a - a, (a - image_a) / 5, (b - image_b) / 7]
    for k in range(3, 2 * MAX_DEGREE + 1):
        square = sum((h[i] * h[k - 1 - i] for i in range(1, k - 1)), h[0])
        h.append(
            (3 * square / (k - 2) - (2 * k - 3) * a * h[k - 2] - 2 * (k - 3) * b * h[k - 3]) / (2 * k + 3)
        )
    return h[1:]


def _coefficients(curve: Weierstrass, polynomial: Any) -> tuple[Element, ...]:
    return tuple(curve.field.absolute.element(c) for c in polynomial.coeffs())
