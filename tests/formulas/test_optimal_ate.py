"""Every variant of every formula gives the known pairing, before any optimisation."""

import json
from functools import cache
from pathlib import Path
from random import Random

import pytest
from pairsmith.chains.final_exp import hard_part
from pairsmith.chains.miller import miller_vector
from pairsmith.curve.load import load_curve
from pairsmith.formulas.lines import COORDINATES
from pairsmith.formulas.pairing import build_pairing
from pairsmith.ir.choices import Choices
from pairsmith.ir.interpret import run_function, run_graph
from pairsmith.reference.encoding import gt_to_bytes

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "known_answers.json").read_text())["curves"]
QUICK = ("bn254", "bls12-381")


class RandomChoices(Choices):
    def __init__(self, random):
        super().__init__()
        self.random = random

    def pick(self, key, options):
        names = tuple(options)
        if self.taken.get(key) not in names:
            self.taken[key] = self.random.choice(names)
        return self.taken[key]


@pytest.mark.parametrize("coordinates", COORDINATES)
@pytest.mark.parametrize(
    "name",
    [*QUICK, *(pytest.param(n, marks=pytest.mark.matrix) for n in ("sm9", "bls24-315", "kss18-508"))],
)
def test_random_variants_give_the_known_answer(name, coordinates):
    curve, random = load_curve(name), Random(name + coordinates)
    pairing = build_pairing(
        curve, coordinates, miller_vector(curve), hard_part(curve, exact=True), RandomChoices(random)
    )
    unit = curve.twist.field
    while len(unit.steps) > 1:
        unit = unit.below
    graph = cache(lambda routine: routine.trace(unit, RandomChoices(random)))
    points = [curve.g1[0] + curve.g1[1], curve.g2[0] + curve.g2[1]]
    (value,) = run_function(pairing.whole, points, lambda routine, x: run_graph(graph(routine), x))
    assert gt_to_bytes(curve, value).hex() == KNOWN[name]["optimal-ate"]
