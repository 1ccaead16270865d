"""Finds the loads and stores that a target may merge."""

from collections.abc import Sequence

from pairsmith.kernels.instructions import Address, Instruction


def run_length(code: Sequence[Instruction], start: int, word_bytes: int) -> int:
    """How many LDRs, or STRs, of consecutive words stand at `start`. Only the last may load the base."""
    mnemonic, operands = code[start]
    if mnemonic not in ("ldr", "str"):
        return 0
    assert isinstance(operands[1], Address)
    base, offset = operands[1]
    length = 1
    while (
        start + length < len(code)
        and code[start + length - 1].operands[0] != base
        and code[start + length].mnemonic == mnemonic
        and code[start + length].operands[1] == (base, offset + length * word_bytes)
    ):
        length += 1
    return length
