"""Square roots, compressed points and the formats of other standards."""

from collections.abc import Iterator, Sequence

from pairsmith.curve.field import Field
from pairsmith.curve.formats import compressed_format, formats_of
from pairsmith.emit import c_types
from pairsmith.emit.api import encoding
from pairsmith.emit.source import Source
from pairsmith.formulas import fields, roots

_BLOCK_BITS = 8
"""A power of two. Blocks of the logarithm save most squarings of Tonelli and Shanks."""


def _extensions(field: Field, widest: int) -> Iterator[tuple[Field, roots.Windows | None]]:
    """Bottom up, with the power that a step of odd degree needs."""
    if field.steps:
        yield from _extensions(field.below, widest)
        is_odd = field.steps[-1].degree % 2
        yield field, roots.sliding_windows((field.below.size + 1) // 2, widest) if is_odd else None


def _pairs(pairs: Sequence[tuple[int, int]]) -> str:
    return c_types.braced([f"{{{a}, {b}}}" for a, b in pairs], 10).replace("\n", "\n    ")


def variables(c: Source) -> dict[str, object]:
    curve, fp = c.curve, c.curve.base_field
    widest, two_adicity = 3 if c.small else 5, roots.two_adicity(curve.p)
    generator = fp.inv(roots.non_square(fp))
    block_bits = _BLOCK_BITS if two_adicity > 2 * _BLOCK_BITS and not c.small else 0
    # A hash to G2 takes this many powers.
    c.expect(fields.square(fp), 2 * curve.twist.field.degree * curve.p.bit_length())
    return encoding.variables(c) | {
        "compressed": compressed_format(curve),
        "formats": formats_of(curve),
        "fields": fields,
        "roots": roots,
        "pairs": _pairs,
        "base": {
            "windows": roots.sliding_windows(curve.p >> (two_adicity + 1), widest),
            "two_adicity": two_adicity,
            "generator": generator,
            "block_roots": [fp.pow(generator, 2 ** (two_adicity - 1 - n))[0] for n in range(block_bits)],
        },
        "extensions": list(_extensions(curve.twist.field, widest)),
    }
