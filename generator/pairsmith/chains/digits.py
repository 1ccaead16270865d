"""Signed-digit expansions of an integer, most significant digit first."""

Digits = tuple[int, ...]


def binary(n: int) -> Digits:
    return tuple(int(bit) for bit in bin(n)[2:])


def naf(n: int, width: int = 2) -> Digits:
    """Odd digits below 2^(width-1) in size, at most one in any `width` places. n may be negative."""
    digits = []
    half = 1 << (width - 1)
    while n:
        digit = (n + half) % (2 * half) - half if n & 1 else 0
        digits.append(digit)
        n = (n - digit) >> 1
    return tuple(reversed(digits))


def lightest(n: int) -> Digits:
    """The shortest expansion of n > 0 among those with the fewest non-zero digits."""
    digits = naf(n)
    return (1, 1, *digits[3:]) if digits[:3] == (1, 0, -1) else digits


def weight(n: int) -> int:
    """The fewest signed powers of two that sum to n."""
    return (3 * abs(n) ^ abs(n)).bit_count()


def digit_forms(n: int) -> list[Digits]:
    """The distinct expansions of n > 0 that are worth costing; each begins with 1."""
    return list(dict.fromkeys((binary(n), naf(n), lightest(n))))
