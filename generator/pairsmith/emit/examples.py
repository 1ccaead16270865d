"""Which protocol examples suit a curve, and the data that they run on."""

import re

from pairsmith.curve.formats import compressed_format
from pairsmith.curve.load import load_curve
from pairsmith.curve.maps import can_hash
from pairsmith.curve.model import Curve
from pairsmith.emit.c_types import braced
from pairsmith.reference import encoding, groups

_DRAND_CURVE = "bls12-381"
_QUICKNET_KEY = bytes.fromhex(
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d106451"
    "0d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
_QUICKNET_ROUND_123 = bytes.fromhex(
    "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92"
)


def example_files(curve: Curve) -> list[str]:
    files = ["key_agreement.c"]
    if curve.p <= 3:
        return files
    if can_hash(curve, "g2"):
        files += ["bls.h", "bls_signature.c"]
    if curve.twist.field.degree == 2:
        files += ["groth16.h", "groth16_data.h", "groth16_proof.c", "snarkjs_to_c.py"]
    if _is_drand_curve(curve):
        files += ["drand.h", "drand_beacon.c"]
    return files


def example_values(curve: Curve) -> dict[str, object]:
    if curve.p <= 3:
        return {}
    return {
        "c_bytes": _c_bytes,
        "g1_suite": suite_name(curve, "g1"),
        "g2_suite": suite_name(curve, "g2"),
        "groth16": groth16_instance(curve) if curve.twist.field.degree == 2 else None,
        "quicknet_key": _QUICKNET_KEY,
        "quicknet_signature": _QUICKNET_ROUND_123,
    }


def suite_name(curve: Curve, group: str) -> str:
    """In the style of RFC 9380. A renamed copy of drand's curve keeps the RFC's own names."""
    name = re.sub("[-_]", "", _DRAND_CURVE if _is_drand_curve(curve) else curve.name) + group
    return f"{name.upper()}_XMD:SHA-256_{'SSWU' if group in curve.sswu else 'SVDW'}_RO_"


def groth16_instance(curve: Curve, public_input: int = 33) -> dict[str, bytes]:
    """A key made from small known logarithms, and a proof simulated with them."""

    def g1(n: int) -> bytes:
        return encoding.g1_to_bytes(curve, groups.g1_multiply(curve, curve.g1, n))

    def g2(n: int) -> bytes:
        return encoding.g2_to_bytes(curve, groups.g2_multiply(curve, curve.g2, n))

    alpha, beta, gamma, delta, constant, weight, b, c = 2, 3, 5, 7, 11, 13, 17, 19
    a = (alpha * beta + (constant + public_input * weight) * gamma + c * delta) * pow(b, -1, curve.r)
    return {
        "key": g1(alpha) + g2(beta) + g2(gamma) + g2(delta) + g1(constant) + g1(weight),
        "proof": g1(a % curve.r) + g2(b) + g1(c),
        "inputs": encoding.scalar_to_bytes(curve, public_input),
    }


def _is_drand_curve(curve: Curve) -> bool:
    return bool(curve.sswu) and _wire_identity(curve) == _wire_identity(load_curve(_DRAND_CURVE))


def _wire_identity(curve: Curve) -> tuple[object, ...]:
    """All that the bytes of a signature depend on."""
    return curve.p, curve.g1, curve.g2, curve.twist.encoding, curve.sswu, compressed_format(curve)


def _c_bytes(data: bytes) -> str:
    return braced([f"{byte:#04x}" for byte in data], 16)
