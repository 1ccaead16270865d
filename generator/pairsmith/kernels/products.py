"""Products and Montgomery reductions, as passes that each take a block of the multiplier's words.

The passes are unrolled, or are the body of a loop that keeps its running total in a stack buffer.
"""

from collections.abc import Sequence

from pairsmith.kernels.machine import Destination, Machine, Number, Slot, is_firm
from pairsmith.kernels.program import Place, Value

Pair = tuple[Number, Number]


def blocks(machine: Machine) -> list[range]:
    """The word positions that each unrolled pass takes, shared out evenly."""
    n = machine.modulus.limbs
    count = -(-n // machine.block)
    return [range(-(-n * i // count), -(-n * (i + 1) // count)) for i in range(count)]


def multiply(machine: Machine, a: Number, b: Number, destination: Destination) -> list[Value]:
    """a * b in 2n words."""
    n = machine.modulus.limbs
    if machine.looped:
        return _looped_multiply(machine, a, b, destination)
    if a == b and (square := machine.square(a, destination)):
        return square
    done: list[Value] = []
    total: list[Value] = []
    for block in blocks(machine):
        k = len(block)
        into = destination[block.start :]
        if block.stop < n:
            into = [*_exactly(into, k), *machine.scratch(n)]
        total = machine.multiply_add(total, a, b[block.start : block.stop], n + k, into)
        done, total = done + total[:k], total[k:]
    return done + total


def reduce(machine: Machine, t: Number, words: int, destination: Destination) -> list[Value]:
    """Redc. The low half alone reduces to at most p, so the high half can wait until the end."""
    n = machine.modulus.limbs
    total = machine.padded(t, n)
    if machine.looped:
        head, k = _loop_shape(machine)
        start = machine.buffer(n)
        if head:
            machine.reduce(total, head, n, machine.slots(start, n))
        else:
            machine.copy(total, machine.slots(start, n))
        with machine.loop(n // k, 1):
            total = machine.read(start, n)
            machine.reduce(total, k, n, machine.slots(start, n, total))
        total = machine.read(start, n)
    else:
        for block in blocks(machine):
            total = machine.reduce(total, len(block), n, machine.scratch(n))
    return machine.add(total, t[n:], words, destination)


def montgomery(machine: Machine, pairs: Sequence[Pair], words: int, destination: Destination) -> list[Value]:
    """MontMul, reducing after each block."""
    n = machine.modulus.limbs

    def round_of(total: Number, blocks: Sequence[Number], into: Destination) -> list[Value]:
        k = len(blocks[0])
        for (a, _), xs in zip(pairs, blocks, strict=True):
            total = machine.multiply_add(total, a, xs, words + k, machine.scratch(words + k))
        return machine.reduce(total, k, words, into)

    if machine.looped:
        head, k = _loop_shape(machine)
        starts = [_in_memory(machine, b[head:]) for _, b in pairs]
        start = machine.buffer(words)
        if head:
            round_of((), [b[:head] for _, b in pairs], machine.slots(start, words))
        else:
            machine.copy(machine.padded((), words), machine.slots(start, words))
        with machine.loop(n // k, k * machine.word_bytes) as counter:
            total = machine.read(start, words)
            xs = [machine.read(machine.indexed(b_start, counter), k) for b_start in starts]
            round_of(total, xs, machine.slots(start, words, total))
        return _deliver(machine, machine.read(start, words), destination)
    if len(pairs) == 1 and pairs[0][0] == pairs[0][1] and (square := machine.square(pairs[0][0], ())):
        return reduce(machine, square, words, destination)
    total = []
    for block in blocks(machine):
        into = destination if block.stop == n else machine.scratch(words)
        total = round_of(total, [b[block.start : block.stop] for _, b in pairs], into)
    return total


def _looped_multiply(machine: Machine, a: Number, b: Number, destination: Destination) -> list[Value]:
    n, (head, k) = machine.modulus.limbs, _loop_shape(machine)
    b_start = _in_memory(machine, b[head:])
    low = machine.buffer(2 * n)
    high = low.plus(n * machine.word_bytes)
    if head:
        machine.multiply_add((), a, b[:head], n + head, machine.slots(low, head) + machine.slots(high, n))
    else:
        machine.copy(machine.padded((), n), machine.slots(high, n))
    with machine.loop(n // k, k * machine.word_bytes) as counter:
        total = machine.read(high, n)
        xs = machine.read(machine.indexed(b_start, counter), k)
        finished = machine.indexed(low, counter).plus(head * machine.word_bytes)
        expired, machine.expired = machine.expired, []  # These stores go by pointer, but not to the output.
        machine.multiply_add(total, a, xs, n + k, machine.slots(finished, k) + machine.slots(high, n, total))
        machine.expired = expired
    return _deliver(machine, machine.read(low, 2 * n), destination)


def _loop_shape(machine: Machine) -> tuple[int, int]:
    """The words taken by a pass before the loop, and by each trip. Small code has no such pass."""
    n = machine.modulus.limbs
    if machine.small:
        return 0, max(k for k in range(1, min(machine.small_block, n // 2) + 1) if n % k == 0)
    k = len(blocks(machine)[0])
    return n % k, k


def _exactly(destination: Destination, words: int) -> list[Slot | None]:
    return [*destination[:words], *[None] * (words - len(destination))]


def _deliver(machine: Machine, number: list[Value], destination: Destination) -> list[Value]:
    """A number in a buffer needs copying only to firm slots."""
    return machine.copy(number, destination) if is_firm(destination) else number


def _in_memory(machine: Machine, number: Number) -> Place:
    """The start of consecutive words that hold a number, which is copied if it has none."""
    start = number[0].home
    if start and all(
        value.home == start.plus(i * machine.word_bytes)
        and value.constant is None
        and value not in machine.stale
        for i, value in enumerate(number)
    ):
        return start
    start = machine.buffer(len(number))
    machine.copy(number, machine.slots(start, len(number)))
    return start
