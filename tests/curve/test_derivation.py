"""The derivation rules: frozen by golden values, and checked against PARI/GP and from first principles."""

import hashlib
import json
import random
import subprocess
from pathlib import Path

import gmpy2
import pytest

from pairsmith.curve import linear
from pairsmith.curve.document import Entry
from pairsmith.curve.families import FAMILIES, named_family
from pairsmith.curve.load import canonical_yaml, curve_from_text
from pairsmith.curve.parameters import is_valid_seed
from pairsmith.curve.points import Weierstrass
from pairsmith.curve.tower import read_tower
from support.cocks_pinch import cocks_pinch
from support.pari import needs_gp

GOLDEN = json.loads(Path(__file__).with_name("golden.json").read_text())


def fingerprint(curve):
    """Everything that a user's stored keys and pairing values depend on."""
    tower = read_tower(Entry("", 1, "", ", ".join(curve.spec["tower"])), curve.p, curve.k)
    untwisted = [linear.apply(curve.gt_encoding.to_spec, c, curve.p) for c in untwist(curve)]
    g2 = [linear.apply(curve.twist.encoding.to_spec, c, curve.p) for c in curve.g2]
    digest = hashlib.sha256(repr((curve.g1, g2, untwisted, [step.tail for step in tower.steps])).encode())
    return {
        **{key: curve.spec[key] for key in ("a", "b", "tower", "twist")},
        "points": digest.hexdigest()[:16],
    }


def untwist(curve):
    field, sign = curve.gt_field, 1 if curve.twist.type == "D" else -1
    factors = (field.pow(field.generator, sign * power) for power in (2, 3))
    return tuple(field.mul(field.embed(c), factor) for c, factor in zip(curve.g2, factors, strict=True))


def assert_sound(curve):
    """The encoding is an isomorphism of fields, and G2 is Frobenius' eigenspace for p in the spec's tower."""
    p, rng = curve.p, random.Random(2)
    tower = read_tower(Entry("", 1, "", ", ".join(curve.spec["tower"])), p, curve.k)

    def encode(value):
        return linear.apply(curve.gt_encoding.to_spec, value, p)

    a, b = (tuple(rng.randrange(p) for _ in range(curve.k)) for _ in "ab")
    assert encode(curve.gt_field.mul(a, b)) == tower.mul(encode(a), encode(b))
    assert linear.apply(curve.gt_encoding.from_spec, encode(a), p) == a
    assert all(gmpy2.is_prime(step.degree) for step in curve.twist.field.steps)
    whole = Weierstrass(tower, tower.embed(curve.a), tower.embed(curve.b))
    point = tuple(map(encode, untwist(curve)))
    assert whole.contains(point)
    assert whole.mul(point, (curve.trace - 1) % curve.r) == tuple(map(tower.frobenius, point))
    assert curve_from_text(canonical_yaml(curve.spec), "again.yaml") == curve


def gp(script):
    done = subprocess.run(
        ["gp", "-qf", "-s", "64M"], input=script, text=True, capture_output=True, check=True
    )
    return json.loads(done.stdout)


@pytest.mark.parametrize("text", GOLDEN)
def test_derivation_never_changes(text):
    """Users' keys depend on these values. If this fails, mend the code and leave golden.json alone."""
    curve = curve_from_text(text, "golden.yaml")
    assert fingerprint(curve) == GOLDEN[text]
    assert_sound(curve)


@needs_gp
@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "bls48"])
def test_new_curves_have_the_least_coefficient_and_the_orders_that_pari_counts(family):
    rng, polynomials = random.Random(family), named_family(family)
    for sign in (1, -1):
        u = rng.getrandbits(14) + 2 ** (16 if family == "bn" else 14)
        while not is_valid_seed(polynomials, sign * u):
            u += 1
        curve = curve_from_text(f"family: {family}\nu: {sign * u}", "new.yaml")
        assert curve.k == FAMILIES[family].embedding_degree
        model = "[c, 0]" if curve.a else "[0, c]"
        sizes = gp(f"print(vector({curve.a + curve.b}, c, ellcard(ellinit({model}, {curve.p}))))")
        assert sizes.index(curve.cofactor * curve.r) == len(sizes) - 1
        assert_sound(curve)


@needs_gp
@pytest.mark.parametrize(("k", "twist_degree"), [(2, 2), (4, 4), (6, 2), (8, 4), (10, 2), (14, 2)])
def test_cocks_pinch_curves_need_only_plain_numbers(k, twist_degree):
    p, r, t = cocks_pinch(k, seed=k)
    a = gp(f"a = 1; while(ellap(ellinit([a, 0], {p})) != {t}, a++); print(a)")
    curve = curve_from_text(f"p: {p}\nr: {r}\na: {a}\nb: 0", "plain.yaml")
    assert (curve.trace, curve.k, curve.twist.degree, curve.family) == (t, k, twist_degree, None)
    assert curve_from_text(f"p: {p}\nr: {r}\nt: {t}", "plain.yaml") == curve
    assert_sound(curve)


def test_the_largest_prime_is_accepted():
    r, p = 2**255 + 2**41 + 1, 2**2047
    p += (-1 - p) % (4 * r)
    while not gmpy2.is_prime(p):
        p += 4 * r
    curve = curve_from_text(f"p: {p}\nr: {r}\na: 1", "large.yaml")
    assert (curve.p.bit_length(), curve.trace, curve.symmetric, curve.g2) == (2048, 0, True, curve.g1)


@pytest.mark.parametrize(
    ("seed", "tower", "twist", "b"),
    [
        ("family: bn\nu: -(2^62 + 2^55 + 1)", ["i^2 = -1", "v^3 = 1 + i", "w^2 = v"], "D", 2),
        ("family: bn\nu: 4965661367192848881", ["i^2 = -1", "v^3 = 9 + i", "w^2 = v"], "D", 3),
        ("family: bls12\nu: -0xd201000000010000", ["i^2 = -1", "v^3 = 1 + i", "w^2 = v"], "M", 4),
        ("family: bls12\nu: 0x8508c00000000001", ["i^2 = -5", "v^3 = i", "w^2 = v"], "D", 1),
    ],
)
def test_two_lines_give_the_published_curve(seed, tower, twist, b):
    curve = curve_from_text(seed, "two.yaml")
    assert (curve.spec["tower"], curve.twist.type, curve.b) == (tower, twist, b)
