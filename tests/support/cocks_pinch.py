"""Curves outside every family, by the method of Cocks and Pinch."""

import random
from functools import cache
from itertools import count

import gmpy2
from sympy import sqrt_mod

from pairsmith.curve.field import Field
from pairsmith.curve.points import Weierstrass


def cocks_pinch(k, seed, bits=40, discriminant=1):
    """p, r and t with 4p = t^2 + discriminant * y^2, and p about r^2."""
    rng = random.Random(seed)
    while True:
        r = rng.getrandbits(bits) * 4 * k * discriminant + 1
        if not gmpy2.is_prime(r):
            continue
        zeta = pow(rng.randrange(2, r), (r - 1) // k, r)
        if any(pow(zeta, j, r) == 1 for j in range(1, k)):
            continue
        t = zeta + 1 + rng.randrange(4) * r
        y = (zeta - 1) * pow(sqrt_mod(-discriminant, r), -1, r) % r + rng.randrange(4, 8) * r
        p, rest = divmod(t * t + discriminant * y * y, 4)
        if not rest and gmpy2.is_prime(p):
            return p, r, t


def cocks_pinch_spec(k):
    """A small curve y^2 = x^3 + a x, which has a quartic twist if 4 divides k."""
    return "prime: {}\norder: {}\ntrace: {}\n".format(*cocks_pinch(k, 0))


def general_cocks_pinch_spec(k, bits):
    """A curve with j = -3375, so that neither a nor b is 0, given by p, r, a and b alone."""
    p, r, t = cocks_pinch(k, 0, bits, discriminant=7)
    for c in count(p // 3):
        a, b = -35 * c**2 % p, 98 * c**3 % p
        curve = Weierstrass(Field(p), (a,), (b,))
        if not curve.mul(next(curve.points()), p + 1 - t):
            return f"p: {p}\nr: {r}\na: {a}\nb: {b}\n"


@cache
def small_specs():
    """By name: tiny curves with each kind of automorphism and twist."""
    specs = {f"j3375-k{k}": general_cocks_pinch_spec(k, 32) for k in (2, 4)}
    for discriminant, degrees in ((1, (2, 4, 6, 8)), (3, (2, 4, 6, 18))):
        for k in degrees:
            numbers = cocks_pinch(k, 0, 32, discriminant)
            specs[f"d{discriminant}-k{k}"] = "prime: {}\norder: {}\ntrace: {}\n".format(*numbers)
    return specs
