"""A whole pairing as procedures, for one set of choices."""

from collections.abc import Mapping
from dataclasses import dataclass

from pairsmith.chains.chain import Chain
from pairsmith.chains.final_exp import HardPart
from pairsmith.curve.model import Curve
from pairsmith.formulas.final_exp import FinalExponentiation
from pairsmith.formulas.lines import stepper
from pairsmith.formulas.miller import miller_loop
from pairsmith.ir.choices import Choices
from pairsmith.ir.program import Procedure, call


@dataclass(frozen=True)
class Pairing:
    miller_loop: Procedure
    final_exp: Procedure
    whole: Procedure
    power_chains: Mapping[int, Chain]


def build_pairing(
    curve: Curve, coordinates: str, vector: tuple[int, ...], hard_part: HardPart, choices: Choices
) -> Pairing:
    loop = miller_loop(stepper(curve, coordinates), vector, choices)
    exponentiation = FinalExponentiation(curve.gt_field, choices)
    multiple = "" if hard_part.gt_power == 1 else "gt_power * "
    final_exp = exponentiation.procedure(hard_part.chain, f"out = f^({multiple}(p^{curve.k} - 1)/r)")
    (f,) = loop.outputs
    body = (call(loop, f, *loop.inputs), call(final_exp, f, f))
    whole = Procedure(
        "finite_pairing", "f = e(p, q), where neither point is infinity", (f,), loop.inputs, body
    )
    return Pairing(loop, final_exp, whole, exponentiation.power_chains)
