"""SHA-256, and hashing to G1 and G2."""

from pairsmith.curve.formats import formats_of
from pairsmith.curve.maps import MOST_EXPANDED_BYTES, can_hash, group_curve, uniform_bytes
from pairsmith.emit.api.encoding import group_variables
from pairsmith.emit.source import Source
from pairsmith.formulas import fields
from pairsmith.formulas.groups.weierstrass import jacobian_point
from pairsmith.formulas.maps import curve_map
from pairsmith.reference.encoding import field_bytes


def variables(c: Source) -> dict[str, object]:
    curve = c.curve
    size, chunk = uniform_bytes(curve.p), field_bytes(curve) - 1
    return {
        "fields": fields,
        "most_bytes": MOST_EXPANDED_BYTES,
        "uniform_bytes": size,
        "first_chunk_bytes": (size - 1) % chunk + 1,
        "chunk_shift": 256**chunk,
        "eip2537": next((named for named in formats_of(curve) if named.name == "eip2537"), None),
        "groups": [
            group_variables(curve, group)
            | {"map": curve_map(curve, group, jacobian_point(group, group_curve(curve, group).field))}
            for group in ("g1", "g2")
            if can_hash(curve, group)
        ],
    }
