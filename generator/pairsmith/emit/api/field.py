"""Inversion in Fp, and elements as bytes."""

from pairsmith.emit.source import Source
from pairsmith.formulas import fields
from pairsmith.formulas.routine import routine
from pairsmith.optimise.inversion import divsteps
from pairsmith.reference.encoding import field_bytes


def variables(c: Source) -> dict[str, object]:
    fp, p, radix = c.curve.base_field, c.curve.p, c.modulus.radix
    return {
        "divsteps": divsteps(p.bit_length()),
        "multiply": fields.multiply(fp),
        "field_bytes": field_bytes(c.curve),
        "scalar_bytes": -(-c.curve.r.bit_length() // 8),
        "times_radix": routine("fp_times_radix", "out = a R", {"out": fp}, {"a": fp}, lambda _, a: a * radix),
        "over_radix": routine(
            "fp_over_radix", "out = a / R", {"out": fp}, {"a": fp}, lambda _, a: a * pow(radix, -1, p)
        ),
    }
