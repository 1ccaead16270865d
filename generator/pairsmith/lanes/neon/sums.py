"""The kernels that add: limb by limb with no carries, or back into normal form."""

from collections.abc import Sequence

from pairsmith.ir.neon_kernel import KERNEL_POINTERS, Layout, Map, Normalise, Sum
from pairsmith.lanes.neon.code import Code, Register
from pairsmith.lanes.neon.forms import IDENTITY, is_scalar, leading_sign, scaled
from pairsmith.lanes.neon.layouts import centred_limbs

Terms = Sequence[tuple[int, Register]]


def _digits(value: int) -> list[tuple[int, int]]:
    """(position, sign) pairs, in binary unless signed digits are fewer."""
    size, sign = abs(value), 1 if value > 0 else -1
    binary = [(at, sign) for at in range(size.bit_length()) if size >> at & 1]
    changes = (3 * size ^ size) >> 1
    signed = [
        (at, sign if 3 * size >> at + 1 & 1 else -sign)
        for at in range(changes.bit_length())
        if changes >> at & 1
    ]
    return min(binary, signed, key=len)


def _combine(code: Code, bits: int, terms: Terms, out: Register, must_move: bool = True) -> Register:
    """Horner's rule. Unless `must_move`, a lone term may stay where it is."""
    digits = sorted(
        ((at, sign, x) for c, x in terms for at, sign in _digits(c)), key=lambda d: (-d[0], -d[1])
    )
    if not digits:
        return code.emit("vmov.i32", out, 0)
    position, held_sign, held = digits[0]
    for at, sign, x in digits[1:]:
        if at < position:
            held, position = code.emit(f"vshl.i{bits}", out, held, position - at), at
        if sign == held_sign:
            held = code.emit(f"vadd.i{bits}", out, held, x)
        else:
            held, held_sign = code.emit(f"vsub.i{bits}", out, *((held, x) if sign < 0 else (x, held))), 1
    if position:
        held = code.emit(f"vshl.i{bits}", out, held, position)
    if held_sign < 0 and bits == 32:
        return code.emit("vneg.s32", out, held)
    if held_sign < 0:
        return code.emit("vsub.i64", out, code.emit("vmov.i32", code.new(out.size), 0), held)
    return code.emit("vmov", out, held) if must_move and held != out else held


def _mapped(code: Code, bits: int, terms: Sequence[tuple[Map, Register]]) -> Register:
    """The sum of maps applied to runs of registers.

    A run holds two columns, or up to four limbs. Where narrow lanes mix, VLD2 has put each in its own half.
    """
    size = terms[0][1].size
    if [m for m, _ in terms] == [IDENTITY]:
        return terms[0][1]
    out = code.new(size)
    if all(is_scalar(m) for m, _ in terms):
        for at in range(0, size, 2):
            _combine(code, bits, [(m[0], x.part(at, 2)) for m, x in terms], out.part(at, 2))
        return out
    width = size // 2 if bits == 32 else 1
    for at in range(0, size, 2 * width):
        for row in (0, 1):
            parts = [(m[2 * row + j], x.part(at + j * width, width)) for m, x in terms for j in (0, 1)]
            _combine(code, bits, parts, out.part(at + row * width, width))
    return out


def sum_code(layout: Layout, kernel: Sum) -> Code:
    code, bits = Code(), 64 if kernel.wide else 32
    total = layout.wide_bytes if kernel.wide else layout.narrow_bytes
    apart = not kernel.wide and not all(map(is_scalar, kernel.terms + kernel.outputs))
    load, store = ("vld2.32", "vst2.32") if apart else ("vld1.32", "vst1.32")
    sources = KERNEL_POINTERS[len(kernel.outputs) :]
    for offset in range(0, total, 32):
        size = min(32, total - offset) // 8
        # Inputs under one map are added first, so that the lanes are mixed only once.
        alike: dict[Map, list[tuple[Map, Register]]] = {}
        for m, pointer in zip(kernel.terms, sources, strict=False):
            run, sign = code.transfer(load, code.new(size), pointer, offset), leading_sign(m)
            alike.setdefault(scaled(m, sign), []).append((scaled(IDENTITY, sign), run))
        terms = []
        for m, runs in alike.items():
            sign = max(s[0] for s, _ in runs)
            terms.append((scaled(m, sign), _mapped(code, bits, [(scaled(s, sign), x) for s, x in runs])))
        value = _mapped(code, bits, terms)
        for m, pointer in zip(kernel.outputs, KERNEL_POINTERS, strict=False):
            code.transfer(store, _mapped(code, bits, [(m, value)]), pointer, offset)
    return code


def normalise_code(layout: Layout, kernel: Normalise) -> Code:
    """Subtracts the multiple of p that the top limb suggests, then lets every limb carry at once."""
    code, limbs, bits = Code(), layout.limbs, layout.bits
    modulus = [*centred_limbs(layout.p, limbs, bits), 0]
    padded = layout.narrow_bytes // 8

    def summed(first: int) -> Register:
        size, sources = min(4, padded - first), zip(kernel.terms, KERNEL_POINTERS[1:], strict=False)
        return _mapped(code, 32, [(scaled(IDENTITY, c), code.load(size, r, 8 * first)) for c, r in sources])

    last = (limbs - 1) // 4 * 4
    highest = summed(last)
    shift = modulus[limbs - 1].bit_length() - 2
    reciprocal = code.constants([(1 << 31 + shift) // modulus[limbs - 1]] * 2)
    estimate = code.emit("vqdmulh.s32", code.new(1), highest.part(limbs - 1 - last), reciprocal)
    quotient = code.new(2)
    for half in (0, 1):
        code.emit("vrshr.s32", quotient.part(half), estimate, shift)
    below = None
    for first in range(0, limbs, 4):
        value = highest if first == last else summed(first)
        multiples = code.constants([c for c in modulus[first : first + value.size] for _ in range(2)])
        out = code.new(value.size)
        for at in range(0, value.size, 2):
            code.emit("vmls.i32", value.part(at, 2), quotient, multiples.part(at, 2))
            if lower := min(2, limbs - 1 - first - at):
                centre(code, bits, out.part(at, lower), value.part(at, lower))
        for at in range(min(4, limbs - first)):
            if first + at == limbs - 1:
                code.emit("vmov", out.part(at), value.part(at))
            if below:
                code.emit("vrsra.s32", out.part(at), below, bits)
            below = value.part(at)
        code.store(out.part(0, min(4, limbs - first)), KERNEL_POINTERS[0], 8 * first)
    return code


def centre(code: Code, bits: int, out: Register, value: Register) -> None:
    """Keeps the low bits as a signed number, which is what a rounding shift leaves behind."""
    code.emit("vshr.s32", out, code.emit("vshl.i32", out, value, 32 - bits), 32 - bits)
