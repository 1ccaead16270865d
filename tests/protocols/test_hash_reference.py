"""The reference hash against published vectors and py_ecc, and the spec keys that choose the map."""

import random

import pytest
from py_ecc.bls.hash_to_curve import map_to_curve_G1, map_to_curve_G2
from py_ecc.fields import optimized_bls12_381_FQ as FQ
from py_ecc.fields import optimized_bls12_381_FQ2 as FQ2
from py_ecc.optimized_bls12_381 import normalize

from pairsmith.curve.isogeny import find_isogeny
from pairsmith.curve.load import curve_from_text, load_curve
from pairsmith.curve.points import Weierstrass, g1_curve
from pairsmith.errors import InputError
from pairsmith.reference.hashing import hash_to_field, map_to_curve
from pairsmith.resources import SPECS
from support.vectors import element, hash_suites, point


def test_field_elements_and_mapped_points_are_the_published_ones():
    for name, group, count, suite in hash_suites():
        curve = load_curve(name)
        for case in suite["vectors"]:
            us = hash_to_field(curve, group, case["msg"].encode(), suite["dst"].encode(), count)
            assert us == [element(u) for u in case["u"]]
            expected = [point(case[key]) for key in ("Q", "Q0", "Q1") if key in case]
            assert [map_to_curve(curve, group, u) for u in us] == expected


def test_the_derived_isogenies_are_those_of_py_ecc():
    curve, rng = load_curve("bls12-381"), random.Random(1)
    for u in ((0, 0), (0, 1), (rng.randrange(curve.p), rng.randrange(curve.p))):
        assert map_to_curve(curve, "g1", u[:1]) == tuple((c.n,) for c in normalize(map_to_curve_G1(FQ(u[0]))))
        assert map_to_curve(curve, "g2", u) == tuple(c.coeffs for c in normalize(map_to_curve_G2(FQ2(u))))


def test_an_isogeny_of_even_degree_is_found():
    target = g1_curve(load_curve("bls12-377"))
    field = target.field
    source = Weierstrass(field, field.embed(-15), field.embed(22))
    isogeny = find_isogeny(source, target, field.inv((2,)))
    assert isogeny.kernel == (field.embed(-2), (1,))
    x, y = (field.absolute.native(c) for c in next(source.points()))
    nx, ny, d = (field.absolute.polynomial(c)(x) for c in (isogeny.x, isogeny.y, isogeny.kernel))
    assert target.contains((field.absolute.element(nx / d**2), field.absolute.element(y * ny / d**3)))


@pytest.mark.parametrize(
    ("name", "right", "wrong", "cause"),
    [
        ("bls12-381", "z: 11", "z: 4", "non-square"),
        ("bls12-381", "z: 11", "y: 11", "expected {a"),
        ("bls12-381", "scale: 1/11", "scale: 1/7", "no isogeny"),
        ("bls12-381", "a: 240*i", "a: 0", "not 0"),
        ("bls12-381", "eip-2537", "eip-196", "32 bytes"),
        ("bls12-381", "eip-2537", "sm9", "name one"),
        ("alt-bn128", "[eip-196]", "[zcash]", "leaves 2 free"),
    ],
)
def test_unusable_maps_and_encodings_are_refused(name, right, wrong, cause):
    with pytest.raises(InputError) as caught:
        curve_from_text((SPECS / f"{name}.yaml").read_text().replace(right, wrong), "bad.yaml")
    assert cause in str(caught.value)
