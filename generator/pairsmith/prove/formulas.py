"""Proves with SymPy that each formula chosen for a pairing equals its definition.

A formula is traced again with the same choices, but with one symbol for each element of the twist's field.
The products and inversions inside that field are proved on their own, one step of the tower at a time.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from operator import mul
from random import Random

from sympy import ZZ
from sympy.polys.rings import ring

from pairsmith.chains.kinds import WEIL, running_groups
from pairsmith.curve.field import Field
from pairsmith.curve.model import Curve
from pairsmith.errors import ProofError
from pairsmith.formulas import cyclotomic, fields
from pairsmith.formulas.lines import Stepper, lines, miller_square, stepper
from pairsmith.formulas.products import PRODUCTS, SQUARES, Variant
from pairsmith.formulas.routine import members
from pairsmith.ir.choices import Choices
from pairsmith.ir.graph import Graph
from pairsmith.ir.interpret import run_graph
from pairsmith.ir.program import Routine
from pairsmith.prove import definitions
from pairsmith.prove.definitions import Claim, Members, Run
from pairsmith.prove.symbolic import Algebra, Symbolic

Chosen = Mapping[Routine, tuple[Mapping[str, str], Graph]]
"""The picks that won for each routine, and the graph that is emitted."""

_Statement = tuple[Routine, Field, Claim]
"""A routine, the field that its symbols are in, and what it must equal."""

_SYMBOLS = 16


def check_formulas(curve: Curve, kind: str, coordinates: str, chosen: Chosen) -> None:
    known = {routine: (over, claim) for routine, over, claim in statements(curve, kind, coordinates)}
    for routine, (picks, emitted) in chosen.items():
        if routine not in known:
            raise ProofError(f"{routine.name} has no definition to be proved against")
        check_formula(routine, picks, *known[routine], emitted)
    field = curve.twist.field
    while field.steps:
        check_formula(fields.invert(field), {}, field.below, definitions.inverse(field, field.below))
        for square, table in enumerate((PRODUCTS, SQUARES)):
            for variant in table.values():
                check_variant(variant, bool(square), field.steps[-1].degree)
        field = field.below


def check_formula(
    routine: Routine, picks: Mapping[str, str], over: Field, claim: Claim, emitted: Graph | None = None
) -> None:
    graph = routine.trace(over, Choices(picks, whole_inverses=True))
    algebra = Algebra(_SYMBOLS + sum(v.shape.degree for v in routine.inputs) // over.degree)
    if not claim(algebra, runner(routine, graph, algebra)):
        raise ProofError(f"the formula for {routine.name} does not equal its definition")
    random = Random(routine.name)
    point = [tuple(random.randrange(over.p) for _ in range(v.shape.degree)) for v in routine.inputs]
    if emitted and run_graph(emitted, point) != run_graph(graph, point):
        raise ProofError(f"the emitted {routine.name} is not the formula that was proved")


@cache
def check_variant(variant: Variant, square: bool, degree: int) -> None:
    """Over any commutative ring, for any extension that the variant claims to suit."""
    if variant.degree not in (None, degree):
        return
    polynomials, g, *symbols = ring(f"g, s:{3 * degree}", ZZ)
    a, b, tail = (symbols[at * degree : (at + 1) * degree] for at in range(3))
    b = a if square else [*b[:-1], polynomials.zero] if variant.needs == "short" else b
    tail = {"binomial": tail[:1], "minus-one": [-polynomials.one]}.get(variant.needs or "", tail)

    def value(coefficients: Iterable[object]) -> object:
        return sum((g**j * c for j, c in enumerate(coefficients)), polynomials.zero)

    result = variant.formula(*([a] if square else [a, b]), tail)
    if (variant.scale * polynomials.one * value(a) * value(b) - value(result)).rem(g**degree - value(tail)):
        raise ProofError(f"the variant {variant.formula.__name__} is not the product that it claims to be")


def runner(routine: Routine, graph: Graph, algebra: Algebra) -> Run:
    def run(*inputs: Members) -> list[list[Symbolic]]:
        padded = [
            [Symbolic(algebra, field, x.flat) for x, (_, field) in zip(given, members(v.shape), strict=True)]
            for given, v in zip(inputs, routine.inputs, strict=True)
        ]
        return [
            [Symbolic(algebra, field, flat[at : at + field.degree]) for at, field in members(v.shape)]
            for flat, v in zip(algebra.run(graph, padded), routine.outputs, strict=True)
        ]

    return run


def statements(curve: Curve, kind: str, coordinates: str) -> Iterator[_Statement]:
    gt, field, base = curve.gt_field, curve.twist.field, curve.base_field
    for level in (gt, field):
        over = level.below if level.steps else level
        yield fields.multiply(level), over, definitions.exactly(level, over, 2, mul)
        yield fields.invert(level), over, definitions.inverse(level, over)
    yield fields.copy(gt), field, definitions.exactly(gt, field, 1, lambda f: f)
    yield fields.conjugate(gt), field, definitions.exactly(gt, field, 1, definitions.conjugate)
    for power in range(1, curve.k):
        yield (
            fields.frobenius(gt, power),
            base,
            definitions.exactly(gt, base, 1, partial(definitions.frobenius, power=power)),
        )
    yield miller_square(curve), field, definitions.loop_square(curve)
    subgroup = definitions.Cyclotomic(curve)
    yield cyclotomic.square(gt), field, subgroup.square
    yield cyclotomic.compress(gt), field, subgroup.compress
    yield cyclotomic.compressed_square(gt), field, subgroup.compressed_square
    yield cyclotomic.denominator(gt), field, subgroup.norm
    yield cyclotomic.decompress(gt), field, subgroup.decompress
    for group in running_groups(kind):
        yield from _loop_statements(stepper(curve, coordinates, group, kind in WEIL), kind)


def _loop_statements(steps: Stepper, kind: str) -> Iterator[_Statement]:
    curve, group, field = steps.curve, steps.group, steps.curve.twist.field
    preparation = steps.prepare.trace(field, Choices(whole_inverses=True))
    rule = definitions.Steps(curve, group, steps.coordinates, partial(runner, steps.prepare, preparation))
    # What prepare makes is private to the steps, whose proofs run it.
    yield steps.prepare, field, lambda *_: True
    yield steps.start, field, rule.conversion(from_affine=True)
    yield steps.normalise, field, rule.conversion(from_affine=False)
    yield steps.first_double, field, rule.step(doubling=True, from_affine=True)
    yield steps.double, field, rule.step(doubling=True)
    yield steps.add, field, rule.step(doubling=False)
    yield steps.last_add, field, rule.step(doubling=False)
    for power in range(curve.k if group == "g2" else 1):
        for sign in (1, -1) if group == "g2" else (-1,):
            yield steps.image(power, sign), curve.base_field, definitions.point_map(curve, group, power, sign)
    for products in (steps.lines, lines(curve, False, group, kind in WEIL), lines(curve, False, group)):
        claim = partial(definitions.line_product, curve, group, [f for _, f in products.shape.members])
        yield products.expand, field, claim(dense=False, count=1)
        yield products.times_line, field, claim(dense=False, count=2)
        yield products.into_dense, field, claim(dense=True, count=1)
        yield products.pair_into_dense, field, claim(dense=True, count=2)
