"""Kernels of every shape that the optimiser makes, and extreme inputs for them."""

import random

from pairsmith.ir.kernel import Fold, Kernel, Load, MontMul, Mul, Redc, Store, Sum, Trim, run_kernel

BN254 = 0x2523648240000001BA344D80000000086121000000000013A700000000000013
BLS12_381 = 0x1A0111EA397FE69A4B1BA7B6434BACD764774B84F38512BF6730D2A0F6B0F6241EABFFFEB153FFFFB9FEFFFFFFFFAAAB

# Kernels need only an odd modulus.
MODULI = {
    "bn254": BN254,
    "bls12-381": BLS12_381,
    "one-full-limb": 2**64 - 59,
    "one-bit-over": 2**128 + 51,
    "sparse-and-full": 2**256 - 2**224 + 2**192 + 2**96 - 1,
    "446": 3**281,
    "638": 3**402 + 2**637,
    "sparse-and-long": 2**831 + 2**300 + 1,
    "1163": 7**414,
    "2048": 3**1292,
}


class Builder:
    def __init__(self, modulus, *param_words):
        self.modulus, self.param_words, self.ops = modulus, param_words, []

    def add(self, op):
        self.ops.append(op)
        return len(self.ops) - 1

    def pair(self, param, words):
        return self.add(Load(param, 0, words)), self.add(Load(param, words, words))

    def sum(self, words, *terms, constant=0):
        return self.add(Sum(terms, constant, words))

    def fold(self, x, spare=4):
        bits = min(self.modulus.p.bit_length() + spare, self.ops[x].words * self.modulus.word_bits)
        return self.add(Fold(x, bits, self.modulus.limbs))

    def store(self, value, offset=0):
        self.add(Store(0, offset, value, self.ops[value].words))

    def kernel(self, name):
        return Kernel(self.modulus, self.param_words, tuple(self.ops), name)


def typical_kernels(modulus):
    """Each of these may be called in place, with its output on any input of the same length."""
    n, p = modulus.limbs, modulus.p
    wide_p = p * modulus.radix

    def simple(name, out, inputs, *ops):
        k = Builder(modulus, out, *inputs)
        for param, words in enumerate(inputs, 1):
            k.add(Load(param, 0, words))
        k.store([k.add(op) for op in ops][-1] if ops else 0)
        return k.kernel(name)

    bits = p.bit_length()
    yield simple("copy", 2 * n, [2 * n])
    yield simple("add", n, [n, n], Sum(((1, 0), (1, 1)), 0, n))
    yield simple("add_trim", n, [n, n], Sum(((1, 0), (1, 1)), 0, n + 1), Trim(2, n))
    yield simple("sub", n, [n, n], Sum(((1, 0), (-1, 1)), 2 * p, n))
    yield simple("negate", n, [n], Sum(((-1, 0),), p, n))
    yield simple("trim", n, [n], Trim(0, n))
    yield simple("sum_fold", n, [n, n], Sum(((3, 0), (-2, 1)), 4 * p, n + 1), Fold(2, bits + 4, n))
    yield simple("large_sum", n + 1, [n, n, n], Sum(((771, 0), (-12, 1), (9, 2)), 12 * p, n + 1))
    yield simple("wide_sum", 2 * n, [2 * n] * 3, Sum(((1, 0), (-1, 1), (-1, 2)), wide_p, 2 * n))
    yield simple("mul", 2 * n, [n, n], Mul(0, 1, 2 * n))
    yield simple("square", 2 * n + 1, [n], Mul(0, 0, 2 * n + 1))
    yield simple("redc", n, [2 * n], Redc(0, n))
    yield simple("redc_fold", n, [2 * n + 1], Redc(0, n + 1), Fold(1, bits + 9, n))
    yield simple("mont", n, [n, n], MontMul(((0, 1),), n))
    yield simple("mont_trim", n, [n, n], MontMul(((0, 1),), n + 1), Trim(2, n))
    yield simple("mont_square", n, [n], MontMul(((0, 0),), n + 1), Trim(1, n))

    k = Builder(modulus, n, 2 * n, 2 * n)
    (a0, a1), (b0, b1) = k.pair(1, n), k.pair(2, n)
    k.store(k.add(Trim(k.add(MontMul(((a0, b1), (a1, b0)), n + 1)), n)))
    yield k.kernel("dot")

    k = Builder(modulus, 2 * n, 2 * n, 2 * n)
    (a0, a1), (b0, b1) = k.pair(1, n), k.pair(2, n)
    k.store(k.sum(n, (1, a0), (1, b0)))
    k.store(k.sum(n, (1, a1), (1, b1)), n)
    yield k.kernel("fp2_add")

    k = Builder(modulus, 4 * n, 2 * n, 2 * n)
    (a0, a1), (b0, b1) = k.pair(1, n), k.pair(2, n)
    cross = k.add(Mul(k.sum(n, (1, a0), (1, a1)), k.sum(n, (1, b0), (1, b1)), 2 * n))
    t0, t1 = k.add(Mul(a0, b0, 2 * n)), k.add(Mul(a1, b1, 2 * n))
    k.store(k.sum(2 * n, (1, t0), (-1, t1), constant=wide_p))
    k.store(k.sum(2 * n, (1, cross), (-1, t0), (-1, t1)), 2 * n)
    yield k.kernel("fp2_mul")

    k = Builder(modulus, 2 * n, 4 * n, 4 * n)
    (a0, a1), (b0, b1) = k.pair(1, 2 * n), k.pair(2, 2 * n)
    c0 = k.fold(k.add(Redc(k.sum(2 * n, (1, a0), (-1, a1), (1, b0), constant=wide_p), n)))
    c1 = k.fold(k.add(Redc(k.sum(2 * n, (1, a0), (1, a1), (1, b1)), n)))
    k.store(c0)
    k.store(c1, n)
    yield k.kernel("fp2_reduce")

    # The low words of `kept` are those of the input, which the first store overwrites.
    k = Builder(modulus, 4 * n, 4 * n)
    a0, a1 = k.pair(1, 2 * n)
    kept, other = k.sum(2 * n, (1, a0), constant=wide_p), k.sum(2 * n, (2, a1))
    k.store(other)
    k.store(kept, 2 * n)
    yield k.kernel("swap")


def random_kernel(modulus, rng, name):
    """Any operations at all, storing only at the end so that it too may be called in place."""
    n = modulus.limbs
    k = Builder(modulus, 0, *(rng.choice([2 * n, 4 * n + 2]) for _ in range(rng.randint(1, 3))))
    for param, size in enumerate(k.param_words[1:], 1):
        for words in (n, rng.choice([n, 2 * n])):
            k.add(Load(param, rng.randint(0, size - words), words))

    def pick(*lengths):
        choices = [i for i, op in enumerate(k.ops) if not lengths or op.words in lengths] or [0]
        return rng.choice([choices[-1], rng.choice(choices)])

    for _ in range(rng.randint(1, 4)):
        narrow, wide = n + rng.randint(0, 1), 2 * n + rng.randint(0, 1)
        coefficients = [
            rng.choice([1, 1, 1, 2, 2, 3, 4, 9, 12, 771, 65535]) for _ in range(rng.randint(1, 5))
        ]
        terms = tuple((c * rng.choice([1, -1]), pick()) for c in coefficients)
        constant = rng.randint(-1, 9) * modulus.p * rng.choice([0, 1, modulus.radix])
        options = [
            Sum(terms, constant, n),
            Sum(terms, constant, narrow),
            Sum(terms, constant, wide),
            Mul(pick(n), pick(n), wide),
            Redc(pick(2 * n, 2 * n + 1), narrow),
            MontMul(tuple((pick(n), pick(n)) for _ in range(rng.randint(1, 3))), n + 1),
            Fold(pick(n, n + 1), modulus.p.bit_length() + rng.randint(0, 31), narrow),
            Trim(pick(n, n + 1), n),
        ]
        k.add(rng.choice(options))
    results, offset = [len(k.ops) - 1, rng.randrange(2 * len(k.param_words) - 2, len(k.ops))], 0
    for value in results[: rng.randint(1, 2)]:
        k.store(value, offset)
        offset += k.ops[value].words
    k.param_words = (offset, *k.param_words[1:])
    return k.kernel(name)


def extreme_inputs(kernel, rng: random.Random):
    modulus = kernel.modulus
    width, n = modulus.word_bits, modulus.limbs
    ones = (1 << width) - 1

    def limbs(choose):
        return sum(choose() << (width * i) for i in range(n))

    makers = [
        lambda: rng.choice([0, 1, modulus.radix - 1, 1 << rng.randrange(width * n)]),
        lambda: (modulus.p + rng.randint(-1, 1)) % modulus.radix,
        lambda: limbs(lambda: rng.choice([0, 1, ones, ones, ones - 1, 1 << (width - 1)])),
        lambda: rng.getrandbits(width * n),
    ]
    chosen = rng.choice([makers, makers, [lambda: modulus.radix - 1], makers[2:3], makers[3:]])
    inputs = []
    for words in kernel.param_words[1:]:
        whole = sum(rng.choice(chosen)() << (width * offset) for offset in range(0, words, n))
        inputs.append(whole % (1 << (width * words)))
    if any(isinstance(op, MontMul) and op.words == n for op in kernel.ops):
        inputs[0] %= modulus.radix - modulus.p  # The precondition, for the one such kernel here.
    return inputs, run_kernel(kernel, inputs)
