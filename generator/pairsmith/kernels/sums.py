"""Sums of small multiples of numbers: by doubling and adding, or by multiplying, whichever costs less."""

from collections.abc import Sequence

from pairsmith.kernels.machine import Destination, Machine, Number
from pairsmith.kernels.program import Value

Term = tuple[int, Number]
Pass = tuple[int, Number | None]
"""Adds a multiple of a number to the running total, or with no number the total to itself."""


def linear_combination(
    machine: Machine, terms: Sequence[Term], constant: int, words: int, destination: Destination
) -> list[Value]:
    constant %= 1 << (machine.word_bits * words)
    terms = [(c, machine.significant(number[:words])) for c, number in terms]
    if (result := machine.linear(terms, constant, words, destination)) is not None:
        return result
    limits = {1, *(abs(c) for c, _ in terms)}
    plans = [_plan(terms, limit, machine.constant(constant)) for limit in sorted(limits, reverse=True)]
    passes = min(plans, key=lambda plan: _cost(plan, machine.row_cost))
    total: list[Value] = []
    for position, (c, number) in enumerate(passes, 1):
        last = position == len(passes)
        if c == 1 and not total and not last:
            total = machine.padded(number or (), words)
            continue
        into = destination if last else machine.scratch(words)
        if number is None:
            total = machine.add(total, total, words, into)
        elif c > 1:
            total = machine.multiply_add(total, number, [machine.word(c)], words, into)
        else:
            if c < -1:
                number = machine.multiply_add((), number, [machine.word(-c)], words, machine.scratch(words))
            total = machine.add(total, number, words, into, subtract=c < 0)
    return total if passes else machine.copy(machine.padded((), words), destination)


def _plan(terms: Sequence[Term], limit: int, constant: Number) -> list[Pass]:
    """Horner's rule on the bits of the coefficients up to `limit`, and a multiply row for each other one."""
    small = [(c, number) for c, number in terms if abs(c) <= limit]
    passes: list[Pass] = []
    for bit in reversed(range(limit.bit_length())):
        level: list[Pass] = [(1 if c > 0 else -1, number) for c, number in small if abs(c) >> bit & 1]
        if bit == 0:
            level += [(c, number) for c, number in terms if abs(c) > limit]
            level += [(1, constant)] if constant else []
        doubling: list[Pass] = [(1, None)] if passes else []
        # Starting with a positive term saves a negation, and starting with a row saves its additions.
        passes += doubling + sorted(level, key=lambda term: (term[0] < 0, -abs(term[0])))
    return passes


def _cost(passes: Sequence[Pass], row_cost: float) -> float:
    # A first term of either kind needs no addition, and a row saves the loads too.
    return sum(
        1 if abs(c) == 1 else row_cost + (position > 0 or c < 0) for position, (c, _) in enumerate(passes)
    )
