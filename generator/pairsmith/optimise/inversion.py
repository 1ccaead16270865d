"""The length and the cost of the inversion in runtime/, which the optimiser treats as one operation."""

from pairsmith.ir.kernel import Modulus
from pairsmith.targets.target import Target

_INSTRUCTIONS = {"x86-64": (9, 24), "aarch64": (24, 110), "cortex-m0": (34, 420), "riscv32": (22, 110)}
_USUAL_INSTRUCTIONS = (21, 45)
"""For one divstep, and for one limb of the update after each batch. On x86-64 they are cycles."""


def divsteps(bits: int) -> int:
    """How many always suffice for a modulus of this length, with delta starting at 1/2 (Wuille's bound)."""
    return (45907 * bits + 26313) // 19929


def inversion_cost(modulus: Modulus, target: Target, small: bool, product: float) -> float:
    bits = modulus.p.bit_length()
    if small:
        return product * (bits + modulus.p.bit_count()) * 1.05
    batch = modulus.word_bits - 4
    step, limb = _INSTRUCTIONS.get(target.name.removesuffix("-ifma"), _USUAL_INSTRUCTIONS)
    return -(-divsteps(bits) // batch) * (batch * step + (bits // batch + 1) * limb)
