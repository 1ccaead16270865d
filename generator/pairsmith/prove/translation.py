"""Checks that a schedule computes its graph, however its parameters alias.

Once the ranges are proved, both sides are rational functions modulo p of small degree d. If they differ,
they agree at a random point with probability at most d/p.
"""

from collections.abc import Mapping, Sequence
from random import Random

from pairsmith.curve.field import Element
from pairsmith.errors import ProofError
from pairsmith.ir.graph import Graph
from pairsmith.ir.interpret import run_graph
from pairsmith.ir.kernel import Kernel, Load, Store, run_kernel
from pairsmith.ir.schedule import Place, Schedule
from pairsmith.optimise.splitting import SCRATCH, Composite

_UNWRITTEN = 0x5A5A5A5A
"""Memory starts as this, since 0 would hide a missing store of 0."""


def run_schedule(schedule: Schedule, inputs: Sequence[Element], aliases: Mapping[int, int]) -> list[Element]:
    """On stored integers. `aliases` gives, for an output parameter, the input whose memory it shares."""
    modulus, routine = schedule.modulus, schedule.routine
    memory = {
        "input": [list(value) for value in inputs],
        "constant": [list(value) for value in schedule.constants],
        "temporary": [[_UNWRITTEN] * buffer.degree for buffer in schedule.temporaries],
    }
    memory["output"] = [
        memory["input"][aliases[at]] if at in aliases else [_UNWRITTEN] * variable.shape.degree
        for at, variable in enumerate(routine.outputs)
    ]

    def width(place: Place) -> int:
        words = schedule.temporaries[place.index].words if place.area == "temporary" else modulus.limbs
        return words * modulus.word_bits

    def read(place: Place) -> int:
        coefficients = memory[place.area][place.index][place.offset : place.offset + place.degree]
        return sum(c << j * width(place) for j, c in enumerate(coefficients))

    for step in schedule.steps:
        arguments, out = [read(place) for place in step.arguments], step.out
        if step.kernel:
            result = run_kernel(step.kernel, arguments)
        else:
            result = (
                arguments[0] % modulus.p and pow(arguments[0], -1, modulus.p) * modulus.radix**2 % modulus.p
            )
        for j in range(out.degree):
            memory[out.area][out.index][out.offset + j] = result >> j * width(out) & (1 << width(out)) - 1
    return [tuple(value) for value in memory["output"]]


def check_translation(schedule: Schedule, graph: Graph) -> None:
    routine, p, radix = schedule.routine, schedule.modulus.p, schedule.modulus.radix
    random = Random(routine.name)
    inputs = [tuple(random.randrange(p) for _ in range(v.shape.degree)) for v in routine.inputs]

    def stored(values: Sequence[Element], factor: int) -> list[Element]:
        return [tuple(c * factor % p for c in value) for value in values]

    expected = stored(run_graph(graph, inputs), radix)
    aliasings = [
        {out: at}
        for out, output in enumerate(routine.outputs)
        for at, variable in enumerate(routine.inputs)
        if variable.shape == output.shape
    ]
    # A single aliasing would hide a missing copy from that input.
    for aliases in aliasings if len(aliasings) > 1 else [{}, *aliasings]:
        if stored(run_schedule(schedule, stored(inputs, radix), aliases), 1) != expected:
            raise ProofError(f"the optimised {routine.name} does not compute its formula")


def run_composite(kernel: Kernel, composite: Composite, inputs: Sequence[int], in_place: int) -> int:
    """The output, which shares the memory of the parameter `in_place`."""
    width, sizes = (
        kernel.modulus.word_bits,
        {**dict(enumerate(kernel.param_words)), SCRATCH: composite.scratch_words},
    )
    memory = {0: _UNWRITTEN, SCRATCH: _UNWRITTEN, **dict(enumerate(inputs, 1))}
    for part, pointers in composite.calls:
        spans = [
            (area or in_place, offset * width, (1 << words * width) - 1)
            for (area, offset), words in zip(pointers, part.param_words, strict=True)
        ]
        if any(mask << shift >> sizes[area] * width for area, shift, mask in spans):
            raise ProofError(f"a part of the kernel {kernel.name} reaches outside its buffer")
        result = run_kernel(part, [memory[area] >> shift & mask for area, shift, mask in spans[1:]])
        area, shift, mask = spans[0]
        memory[area] = memory[area] & ~(mask << shift) | result << shift
    return memory[in_place]


def check_composite(kernel: Kernel, composite: Composite) -> None:
    random, sizes = Random(kernel.name), kernel.param_words
    inputs = [random.getrandbits(words * kernel.modulus.word_bits) for words in sizes[1:]]
    stored = {op.words for op in kernel.ops if isinstance(op, Store)}
    alike = {
        op.param
        for op in kernel.ops
        if isinstance(op, Load) and op.words in stored and sizes[op.param] == sizes[0]
    }
    for in_place in alike if len(alike) > 1 else [0, *alike]:
        if run_composite(kernel, composite, inputs, in_place) != run_kernel(kernel, inputs):
            raise ProofError(f"the parts of the kernel {kernel.name} do not compute it")
