"""Curves outside every family, by the method of Cocks and Pinch."""

import random

import gmpy2


def cocks_pinch(k, seed, bits=40):
    """p, r and the trace of a curve y^2 = x^3 + a x, with p about r^2."""
    rng = random.Random(seed)
    while True:
        r = rng.getrandbits(bits) * 4 * k + 1
        if not gmpy2.is_prime(r):
            continue
        zeta, root = (pow(rng.randrange(2, r), (r - 1) // n, r) for n in (k, 4))
        if any(pow(zeta, j, r) == 1 for j in range(1, k)) or root * root % r != r - 1:
            continue
        t, y = zeta + 1 + 3 * r, (zeta - 1) * root % r + 5 * r
        p, rest = divmod(t * t + y * y, 4)
        if not rest and gmpy2.is_prime(p):
            return p, r, t


def cocks_pinch_spec(k, seed=0, bits=40):
    return "prime: {}\norder: {}\ntrace: {}\n".format(*cocks_pinch(k, seed, bits))
