"""Generated NEON code under the emulator: routines against their graphs, linking, and the cost model."""

from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

from pairsmith.curve.load import load_curve
from pairsmith.formulas import cyclotomic, fields
from pairsmith.formulas.lines import COORDINATES, stepper
from pairsmith.ir.choices import Choices
from pairsmith.ir.interpret import run_graph
from pairsmith.ir.kernel import Modulus
from pairsmith.ir.program import shape_name
from pairsmith.lanes.neon.engine import NeonEngine
from pairsmith.optimise.backend import total_cost
from pairsmith.optimise.options import Options
from pairsmith.optimise.plan import best_plan
from pairsmith.run.cores import CORES
from pairsmith.run.emulator import Emulator
from support.libraries import build, generate, load
from support.toy import TOY

MACROS = r"""
.syntax unified
.macro begin_function name
.text; .globl \name; .type \name, %function; .p2align 2; .thumb; .thumb_func; \name:
.endm
.macro end_function name
.endm
"""


def alone(curve, routines):
    """An emulator for the engine's code with nothing else, where `run_<routine>` works on stored values."""
    modulus = Modulus(curve.p, 32)
    shapes = list({v.shape: None for r in routines for v in r.outputs + r.inputs})
    code = NeonEngine(curve, modulus, Options()).code("toy", routines, shapes, shapes, shapes)
    lines = ["#include <stdint.h>", f"typedef struct {{ uint32_t w[{modulus.limbs}]; }} fp;"]
    lines += [
        f"typedef struct {{ fp c[{s.degree}]; }} {shape_name(s)};" for s in shapes if shape_name(s) != "fp"
    ]
    lines += ["void fp_inv(fp *out, const fp *a) { __builtin_trap(); }", code.c]
    for r in routines:
        names = [(shape_name(v.shape), f"p{at}") for at, v in enumerate(r.outputs + r.inputs)]
        lines.append(f"void run_{r.name}({', '.join(f'{t} *{n}' for t, n in names)}) {{")
        lines += [f"lane_{t} v{n};" for t, n in names]
        lines += [f"lane_{t}_import(&v{n}, {n});" for t, n in names[len(r.outputs) :]]
        # The first output takes the place of the first input if it can.
        homes = [f"&v{n}" for _, n in names]
        homes[0] = homes[len(r.outputs)] if r.outputs[0].shape == r.inputs[0].shape else homes[0]
        lines.append(f"lane_{r.name}({', '.join(homes)});")
        lines += [
            f"lane_{t}_export({n}, {home});"
            for (t, n), home in zip(names, homes[: len(r.outputs)], strict=False)
        ]
        lines.append("}")
    files = {"toy.h": "", "toy.c": "\n".join(lines), "toy_asm.S": MACROS + code.assembly}
    return Emulator(build(SimpleNamespace(**{**vars(TOY), "files": files}), CORES["armv7-neon"]).image)


@pytest.mark.parametrize(
    "name",
    [
        *("alt-bn128", "sm9", "mnt6-224"),
        *(
            pytest.param(name, marks=pytest.mark.matrix)
            for name in ("bls12-377", "bls24-315", "bn638", "kss16-330", "tanaka8-346")
        ),
    ],
)
def test_routines_match_their_graphs_on_extreme_and_random_values(name):
    curve, random = load_curve(name), Random(name)
    p, gt, modulus, steps = curve.p, curve.gt_field, Modulus(curve.p, 32), stepper(curve, "projective")
    routines = [
        fields.multiply(gt),
        fields.frobenius(gt, 1),
        cyclotomic.square(gt),
        steps.double,
        steps.prepare,
    ]
    machine, size = alone(curve, routines), 4 * modulus.limbs
    largest, inverse = min(2 * p, modulus.radix) - 1, pow(modulus.radix, -1, p)
    for routine in routines:
        graph = routine.trace(curve.base_field, Choices())
        for choices in (
            [0],
            [largest],
            [0, 1, p // 2, p // 2 + 1, p - 1, p, largest],
            [random.randrange(p) for _ in range(99)],
        ):
            stored = [[random.choice(choices) for _ in range(v.shape.degree)] for v in routine.inputs]
            outputs = [bytearray(size * v.shape.degree) for v in routine.outputs]
            machine.call(
                f"run_{routine.name}",
                *outputs,
                *(b"".join(x.to_bytes(size, "little") for x in xs) for xs in stored),
            )
            expected = run_graph(graph, [tuple(x * inverse % p for x in xs) for xs in stored])
            assert outputs == [
                b"".join((x * modulus.radix % p).to_bytes(size, "little") for x in xs) for xs in expected
            ]


def measured(api):
    out = api.new("gt")
    return api.measure("pairing", out, api.generator("g1"), api.generator("g2")), api.encode("gt", out)


@cache
def predicted(name, coords=None):
    curve = load_curve(name)
    engine = NeonEngine(curve, Modulus(curve.p, 32), Options())
    return total_cost(
        engine, best_plan(curve, Options(coords=coords), engine, engine.preferences).pairing.whole
    )


@pytest.mark.parametrize("name", ["bn254", "bls12-381"])
def test_the_cost_predicts_the_instructions_and_the_counts_are_the_kernel_calls(name):
    api = load(name, "armv7-neon")
    run = measured(api)[0]
    assert predicted(name) == pytest.approx(run.instructions, rel=0.05)
    reductions = sum(n for symbol, n in run.calls.items() if "_neon_reduce_" in symbol)
    conversions = sum(run.calls[api.symbol(f"neon_{way}")] for way in ("enter", "leave"))
    assert 0 <= reductions - generate(name, "armv7-neon").counts["pairing"]["r"] // 2 <= conversions


@pytest.mark.matrix
def test_the_cost_ranks_coordinate_systems_as_measurement_does():
    counted = {c: measured(load("bn254", "armv7-neon", coords=c))[0].instructions for c in COORDINATES}
    assert sorted(COORDINATES, key=counted.get) == sorted(COORDINATES, key=lambda c: predicted("bn254", c))
    assert counted == pytest.approx({c: predicted("bn254", c) for c in COORDINATES}, rel=0.1)


def test_position_independent_thumb_code_with_soft_floats_can_call_it():
    run, value = measured(load("bn254", "armv7-neon", flags=("-mthumb", "-mfloat-abi=softfp", "-fPIC")))
    assert value == measured(load("bn254", "armv7-neon"))[1]
    assert any("_neon_" in symbol for symbol in run.profile)
