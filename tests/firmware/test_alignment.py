"""Byte buffers at every offset, on the Cortex-M0, which traps a misaligned word."""

import pytest

from pairsmith.errors import BuildError
from support.commands import TINY
from support.libraries import load

pytestmark = pytest.mark.matrix

CALLS = """
int through_bytes(uint8_t *out, size_t offset)
{
    union { uint64_t word; uint8_t bytes[TINY_GT_BYTES + 8]; } room;
    uint8_t *at = room.bytes + offset;
    tiny_g1 p;
    tiny_g2 q;
    tiny_gt e;
    int status = tiny_expand_message(at, 64, (const uint8_t *)"m", 1, (const uint8_t *)"t", 1);

    status |= tiny_g1_hash(&p, at, 64, at, 8);
    tiny_scalar_reduce(at, at, 64);
    tiny_scalar_mul(at, at, at);
    tiny_g1_mul(&p, &p, at);
    tiny_g2_mul_generator(&q, at);
    tiny_g1_compress(at, &p);
    status |= tiny_g1_decompress(&p, at, TINY_G1_COMPRESSED_BYTES);
    tiny_g2_to_bytes(at, &q);
    status |= tiny_g2_from_bytes(&q, at, TINY_G2_BYTES);
    tiny_pairing(&e, &p, &q);
    tiny_gt_to_bytes(at, &e);
    status |= tiny_gt_from_bytes(&e, at, TINY_GT_BYTES);
    tiny_gt_to_bytes(out, &e);
    return status;
}

int read_word(size_t offset)
{
    volatile uint32_t words[2] = {7, 7};

    return (int)*(volatile uint32_t *)((uintptr_t)words + offset);
}
"""


def test_results_do_not_depend_on_alignment():
    api, results = load(TINY, "cortex-m0", extra=CALLS), set()
    for offset in range(8):
        out = bytearray(api.constant("GT_BYTES"))
        assert api.machine.call("through_bytes", out, offset) == 0
        results.add(bytes(out))
    (result,) = results
    assert any(result[len(result) // 2 :])


def test_the_emulator_traps_a_misaligned_word():
    machine = load(TINY, "cortex-m0", extra=CALLS).machine
    assert machine.call("read_word", 4) == 7
    with pytest.raises(BuildError):
        machine.call("read_word", 1)
