"""The textbook group laws by the group's name, and points outside the groups."""

from itertools import islice

from sympy import primerange

from pairsmith.curve.points import g1_curve, g2_curve
from pairsmith.reference import groups


def multiply(curve, group, element, n):
    law = {"g1": groups.g1_multiply, "g2": groups.g2_multiply, "gt": groups.gt_power}[group]
    return law(curve, element, n)


def add(curve, group, a, b):
    return {"g1": groups.g1_add, "g2": groups.g2_add, "gt": groups.gt_multiply}[group](curve, a, b)


def cofactor(curve, group):
    return curve.cofactor if group == "g1" else curve.twist.cofactor


def curve_points(curve, group, count):
    """Points of the whole curve."""
    return list(islice((g1_curve if group == "g1" else g2_curve)(curve).points(), 1, 1 + count))


def strangers(curve, group):
    """Points of the curve outside the group: of each small prime order, of cofactor order, and generic."""
    h = cofactor(curve, group)
    generic = [q for q in curve_points(curve, group, 4) if multiply(curve, group, q, curve.r)]
    torsion = [multiply(curve, group, q, curve.r) for q in generic]
    small = []
    for prime in (n for n in primerange(20000) if h % n == 0):
        rest = h
        while rest % prime == 0:
            rest //= prime
        point = next(filter(None, (multiply(curve, group, q, rest) for q in torsion)), None)
        while point:
            small.append(point)
            point = multiply(curve, group, point, prime)
    generator = getattr(curve, group)
    return [*generic[:1], *torsion[:1], *small, *(add(curve, group, generator, q) for q in small)]
