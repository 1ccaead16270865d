"""The tests that a library must pass before its folder is written. Each says what it covered."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from pairsmith.curve.small import SmallCurve
from pairsmith.emit.library import Library
from pairsmith.errors import BuildError
from pairsmith.ir.kernel import Kernel, run_kernel
from pairsmith.reference import encoding, groups, pairings, small
from pairsmith.run.api import Api

_RANDOM_CASES = 16


def _extremes(kernel: Kernel, words: int, largest: int, random: Random) -> list[int]:
    """Values up to `largest` that make carries run far, or sit where a correction starts to apply."""
    modulus = kernel.modulus
    p, width = modulus.p, modulus.word_bits
    ones = (1 << width) - 1
    limbs = (0, 1, ones, ones, ones - 1, 1 << width - 1, random.getrandbits(width))
    patterned = [sum(random.choice(limbs) << width * i for i in range(words)) for _ in range(8)]
    edges = [p - 1, p, p + 1, 2 * p - 1, p * modulus.radix - 1, (p - 1) ** 2, random.randint(0, largest)]
    mask = (1 << largest.bit_length()) - 1
    return [0, 1, largest, mask >> 1, *(v for v in edges + [v & mask for v in patterned] if v <= largest)]


def _kernel_cases(library: Library, kernel: Kernel) -> Iterator[list[int]]:
    random, width = Random(kernel.name), kernel.modulus.word_bits
    parameters = [
        [(width * offset, _extremes(kernel, words, largest, random)) for offset, words, largest in parts]
        for parts in library.kernel_limits[kernel.name]
    ]
    picks: list[Callable[[Sequence[int]], int]] = [min, max]
    picks += [lambda values: random.choice((min(values), max(values)))] * 4 + [random.choice] * _RANDOM_CASES
    for pick in picks:
        yield [sum(pick(values) << shift for shift, values in parts) for parts in parameters]


def check_kernels(library: Library, api: Api) -> str:
    cases = 0
    for kernel in library.kernels:
        for inputs in _kernel_cases(library, kernel):
            cases += 1
            if api.kernel(kernel, inputs) != run_kernel(kernel, inputs):
                raise BuildError(f"the kernel {kernel.name} is wrong on {', '.join(map(hex, inputs))}")
    return f"{len(library.kernels)} field kernels on {cases} extreme inputs"


def check_reference(library: Library, api: Api) -> str:
    curve, random = library.curve, Random("reference")
    p = groups.g1_multiply(curve, curve.g1, random.randrange(1, curve.r))
    q = groups.g2_multiply(curve, curve.g2, random.randrange(1, curve.r))
    textbook = pairings.pairing(curve, library.pairing, p, q, library.miller_vector)
    expected = encoding.gt_to_bytes(curve, groups.gt_power(curve, textbook, library.gt_power % curve.r))
    if api.pairing(encoding.g1_to_bytes(curve, p), encoding.g2_to_bytes(curve, q)) != expected:
        raise BuildError("the pairing differs from the textbook reference")
    return "the pairing against the textbook reference"


def check_small_reference(library: Library, api: Api) -> str:
    curve, random = library.curve, Random("reference")
    assert isinstance(curve, SmallCurve)
    p, q = (small.multiply(curve, curve.g1, random.getrandbits(64) % (curve.r - 1) + 1) for _ in range(2))
    expected = small.to_bytes(curve, small.pairing(curve, library.pairing, p, q))
    if api.pairing(small.point_to_bytes(curve, p), small.point_to_bytes(curve, q)) != expected:
        raise BuildError("the pairing differs from the textbook reference")
    return "the pairing against the textbook reference"


def check_bilinearity(library: Library, api: Api) -> str:
    r, random = library.curve.r, Random("bilinearity")
    a, b = random.randrange(2, r), random.randrange(2, r)
    p, q = api.generator("g1"), api.generator("g2")
    ap, bq = api.make("g1", "g1_mul", p, api.scalar(a)), api.make("g2", "g2_mul", q, api.scalar(b))
    power = api.make("gt", "gt_exp", api.make("gt", "pairing", p, q), api.scalar(a * b % r))
    if api.encode("gt", api.make("gt", "pairing", ap, bq)) != api.encode("gt", power):
        raise BuildError("the pairing is not bilinear")
    balance = api.make("g1", "g1_mul", p, api.scalar(-a * b % r))
    if api.call("pairing_check", ap + balance, bq + q, 2) or not api.call("pairing_check", p, q, 1):
        raise BuildError("pairing_check gives a wrong verdict")
    return "bilinearity and products of pairings"


def check_self_test(_: Library, api: Api) -> str:
    if api.call("self_test"):
        raise BuildError("the library's self-test fails")
    return "the library's self-test"


def checks_of(library: Library) -> list[Callable[[Library, Api], str]]:
    reference = check_small_reference if isinstance(library.curve, SmallCurve) else check_reference
    return [*[check_kernels] * bool(library.kernels), reference, check_bilinearity, check_self_test]
