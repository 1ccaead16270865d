"""What a kernel costs on a target, and how it is built there: in one piece, or from smaller kernels."""

from dataclasses import dataclass
from functools import cache, cached_property

from pairsmith.ir.counts import Weights, additions
from pairsmith.ir.kernel import Fold, Kernel, Load, Modulus, MontMul, Mul, Op, Redc, Store, Sum, Trim
from pairsmith.ir.schedule import kernel_counts
from pairsmith.optimise.inversion import inversion_cost
from pairsmith.optimise.policy import Prices
from pairsmith.optimise.splitting import Composite, Grain, has_products, split
from pairsmith.targets.target import Target

_MOST_LIMBS_IN_FUSED_PRODUCTS = 10
"""Beyond this, several products in one kernel would crowd the instruction cache to save a few calls."""
_MOST_SAVED_BY_FUSING = 0.3


@dataclass(frozen=True)
class Cost:
    time: float
    code_bytes: int


class Costing:
    def __init__(self, modulus: Modulus, target: Target, small: bool) -> None:
        self.modulus, self.target, self.small = modulus, target, small
        roomy = target.word_bits == 64 and modulus.limbs <= _MOST_LIMBS_IN_FUSED_PRODUCTS
        self.fuses_products = roomy and not small
        self.cost = cache(self._cost)
        self.whole = cache(self._whole)
        self.estimate = cache(self._estimate)

    def call(self, pointers: int) -> Cost:
        """An instruction for each pointer, and the call."""
        instruction = self._instruction
        return Cost((pointers + 1) * instruction.time, (pointers + 1) * instruction.code_bytes)

    def _cost(self, kernel: Kernel) -> Cost:
        """Of the kernel in its likely form, without the call. The form itself is settled later, by Layout."""
        if self.target.assembler and (self.small or (has_products(kernel) and not self.fuses_products)):
            composite = split(kernel, self.target.max_pointers, Grain.CORRECTED)
            if composite:
                return self.of_calls(composite)
        return self.whole(kernel)

    def of_calls(self, composite: Composite) -> Cost:
        """The time includes that of the parts, but the bytes are only those of the calls."""
        calls = [self.call(len(pointers)) for _, pointers in composite.calls] + [self.call(6)]
        time = sum(self.whole(part).time for part, _ in composite.calls) + sum(c.time for c in calls)
        return Cost(time, sum(c.code_bytes for c in calls))

    def _whole(self, kernel: Kernel) -> Cost:
        if assembler := self.target.assembler:
            assembled = assembler.assemble(kernel, self.small)
            return Cost(assembled.cost, assembled.code_bytes)
        instructions = sum(self._instructions_in_c(op) for op in kernel.ops)
        return Cost(instructions, 16 * len(kernel.ops))

    def may_repay(self, part: Kernel, kernel: Kernel, calls: int) -> bool:
        """False if a part with its own copy of a product is surely too large, which saves assembling it."""
        if not has_products(part) or sum(not isinstance(op, Load | Store) for op in part.ops) == 1:
            return True
        saved = _MOST_SAVED_BY_FUSING * calls * self.estimate(kernel)
        return (
            saved
            > self.byte_cost * self.estimate(part) * self._instruction.code_bytes / self._instruction.time
        )

    @cached_property
    def byte_cost(self) -> float:
        """The time per pairing that a byte of kernel code must save."""
        return self.prices.weights.m * (5 if self.small else 0.05 if self.fuses_products else 0.2)

    def _instructions_in_c(self, op: Op) -> int:
        n = self.modulus.limbs
        match op:
            case Sum(terms, constant, words):
                return 5 * words * (additions(c for c, _ in terms) + bool(constant))
            case Mul():
                return 8 * n * n
            case Redc():
                return 8 * n * n + 6 * n
            case MontMul(pairs):
                return 8 * n * n * (len(pairs) + 1) + 10 * n * len(pairs)
            case Fold() | Trim():
                return 9 * n
            case _:
                return op.words

    def _estimate(self, kernel: Kernel) -> float:
        """From the prices, which is quicker than assembling a kernel that may not be used."""
        prices, n = self.prices, self.modulus.limbs
        time = prices.weights.cost(kernel_counts(kernel)) + prices.call
        for op in kernel.ops:
            if isinstance(op, Store):
                time += prices.traffic * op.words / n
            elif isinstance(op, Fold | Trim):
                time += self.fold
            elif isinstance(op, Sum):
                time += prices.weights.a * (bool(op.constant) + len(op.terms) * (op.words % n) / n)
        return time

    def _probe(self, op: Op, *input_words: int) -> Kernel:
        loads = [Load(at, 0, words) for at, words in enumerate(input_words, 1)]
        ops = (*loads, op, Store(0, 0, len(loads), op.words))
        return Kernel(self.modulus, (op.words, *input_words), ops)

    def _sum(self, terms: int) -> Kernel:
        n = self.modulus.limbs
        return self._probe(Sum(tuple((1, j % 2) for j in range(terms)), 0, n), *[n] * min(terms, 2))

    @cached_property
    def _instruction(self) -> Cost:
        if not self.target.assembler:
            return Cost(1, 4)
        sample = self.target.assembler.assemble(self._sum(2), self.small)
        return Cost(sample.cost / sample.instructions, 3 if self.small else 4)

    @cached_property
    def fold(self) -> float:
        return self._correction(Fold(0, self.modulus.p.bit_length(), self.modulus.limbs))

    @cached_property
    def trim(self) -> float:
        return self._correction(Trim(0, self.modulus.limbs))

    def _correction(self, op: Fold | Trim) -> float:
        return self.cost(self._probe(op, op.words)).time - self.prices.traffic

    @cached_property
    def prices(self) -> Prices:
        n = self.modulus.limbs

        def time(op: Op, *input_words: int) -> float:
            return self.cost(self._probe(op, *input_words)).time

        two = self.cost(self._sum(2)).time
        third = (
            time(Sum(((1, 0), (1, 1), (1, 2)), 0, n), n, n, n) - two if self.target.max_pointers > 3 else two
        )
        addition = min(max(third, two / 4), two * 3 / 4)
        traffic = two - addition
        m, s = (max(time(Mul(0, b, 2 * n), *[n] * (b + 1)) - 2 * traffic, two) for b in (1, 0))
        r = max(time(Redc(0, n), 2 * n) - traffic, two)
        i = inversion_cost(self.modulus, self.target, self.small, m + r + 2 * traffic)
        operands = 2 if self.small else self.target.max_pointers - 1
        return Prices(Weights(m, s, addition, r, i), traffic, self.call(3).time, operands)
