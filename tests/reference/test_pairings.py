"""The textbook pairings against known answers, PARI/GP and their own laws."""

import json
import random
from functools import cache
from pathlib import Path

import pytest

from pairsmith.chains.miller import miller_vector
from pairsmith.curve.load import load_curve
from pairsmith.errors import InputError
from pairsmith.reference import encoding
from pairsmith.reference.groups import g1_add, g1_multiply, g2_add, g2_multiply, gt_multiply, gt_power
from pairsmith.reference.pairings import KINDS, pairing
from support.pari import needs_gp, pari_pairings

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "known_answers.json").read_text())["curves"]
SLOW = {"bls48-581", "bls24-629", "bls24-509"}
curve_named = cache(load_curve)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.matrix] * (name in SLOW)) for name in KNOWN]
)
def test_known_answers(name):
    curve, known = curve_named(name), KNOWN[name]
    p = encoding.g1_from_bytes(curve, bytes.fromhex(known["g1"]))
    q = encoding.g2_from_bytes(curve, bytes.fromhex(known["g2"]))
    assert (p, q) == (curve.g1, curve.g2)
    assert encoding.g1_to_bytes(curve, p).hex() == known["g1"]
    assert encoding.g2_to_bytes(curve, q).hex() == known["g2"]
    kinds = [kind for kind in KINDS if kind in known]
    assert kinds
    for kind in kinds:
        value = pairing(curve, kind, p, q, [int(c) for c in known.get("miller_vector", ())])
        assert encoding.gt_to_bytes(curve, value).hex() == known[kind]
        assert encoding.gt_from_bytes(curve, bytes.fromhex(known[kind])) == value


@needs_gp
@pytest.mark.parametrize(
    "name", ["bn254", "tpm-bn-p256", "tanaka8-346", "freeman10-234", "mnt6-224", "ss-1536"]
)
def test_agrees_with_pari_on_random_points(name):
    curve, rng = curve_named(name), random.Random(name)
    m, n = rng.randrange(1, curve.r), rng.randrange(1, curve.r)
    p, q = g1_multiply(curve, curve.g1, m), g2_multiply(curve, curve.g2, n)
    assert [pairing(curve, kind, p, q) for kind in ("tate", "weil")] == pari_pairings(curve, m, n)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("bn254", kind) for kind in KINDS]
    + [(name, "optimal-ate") for name in ("tanaka8-346", "freeman10-234", "mnt6-224", "ss-1536")]
    + [("tanaka8-346", "twisted-ate"), ("bls12-381", "twisted-ate")],
)
def test_bilinear_and_not_degenerate(name, kind):
    curve, rng = curve_named(name), random.Random(kind)
    m, n, vector = rng.randrange(1, curve.r), -rng.randrange(1, curve.r), miller_vector(curve)
    base = pairing(curve, kind, curve.g1, curve.g2, vector)
    p, q = g1_multiply(curve, curve.g1, m), g2_multiply(curve, curve.g2, n)
    assert pairing(curve, kind, p, q, vector) == gt_power(curve, base, m * n)
    one = curve.gt_field.embed(1)
    assert base != one == gt_power(curve, base, curve.r)
    assert pairing(curve, kind, None, q, vector) == pairing(curve, kind, p, None, vector) == one


@pytest.mark.parametrize("name", ["bn254", "bn256-hms"])
def test_relations_between_pairings(name):
    curve = curve_named(name)
    value = {kind: pairing(curve, kind, curve.g1, curve.g2) for kind in KINDS}
    assert value["r-ate"] == gt_power(curve, value["optimal-ate"], curve.p + 1)
    for kind in ("tate", "weil"):
        assert value[f"squared-{kind}"] == gt_multiply(curve, value[kind], value[kind])
    # Hess, Smart and Vercauteren: with s = p^2 mod r, twisted ate^(6 s^5) = tate^((s^6 - 1)/r).
    u = curve.u
    s = -(36 * u**3 + 18 * u**2 + 6 * u + 1)
    assert gt_power(curve, value["twisted-ate"], 6 * s**5) == gt_power(curve, value["tate"], s**6 // curve.r)


def test_group_laws_at_the_exceptions():
    curve = curve_named("bn254")
    for add, multiply, point in ((g1_add, g1_multiply, curve.g1), (g2_add, g2_multiply, curve.g2)):
        assert add(curve, point, multiply(curve, point, -1)) is None
        assert (
            add(curve, point, None) == add(curve, None, point) == multiply(curve, point, curve.r + 1) == point
        )
        assert add(curve, point, point) == multiply(curve, point, 2 - curve.r)
        assert multiply(curve, point, 0) is multiply(curve, None, 5) is None


def test_infinity_and_bad_bytes():
    curve = curve_named("bn254")
    assert encoding.g2_to_bytes(curve, None) == bytes(128)
    assert encoding.g1_from_bytes(curve, bytes(64)) is None
    for data in (bytes(63), curve.p.to_bytes(32, "big") + bytes(32)):
        with pytest.raises(InputError):
            encoding.g1_from_bytes(curve, data)


@pytest.mark.parametrize(
    ("kind", "vector", "cause"),
    [
        ("r-ate", None, "BN curves only"),
        ("twisted-ate", None, "quartic or sextic"),
        ("optimal-ate", None, "needs a Miller vector"),
        ("optimal-ate", (5, 1), "multiple of r"),
        ("wiel", None, "Did you mean weil"),
    ],
)
def test_undefined_pairings_are_refused(kind, vector, cause):
    curve = curve_named("mnt6-224")
    with pytest.raises(InputError, match=cause):
        pairing(curve, kind, curve.g1, curve.g2, vector)
