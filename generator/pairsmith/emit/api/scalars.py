"""Arithmetic modulo r."""

from pairsmith.emit.source import Source
from pairsmith.ir.kernel import Modulus


def variables(c: Source) -> dict[str, object]:
    order = Modulus(c.curve.r, c.modulus.word_bits)
    return {
        "words": order.limbs,
        "minus_inverse": order.minus_inverse % 2**order.word_bits,
        "radix": order.radix % order.p,
        "radix_squared": order.radix**2 % order.p,
    }
