"""Checks the emitted point formulas against the chord and tangent rule.

SymPy proves those in Jacobian coordinates. Going into another model and back makes polynomials too large for
that, so those formulas, and the endomorphisms, are compared with the rule at random points.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from random import Random

from pairsmith.chains.groups.endomorphism import PointGroup
from pairsmith.curve.field import Element
from pairsmith.curve.model import Point
from pairsmith.errors import ProofError
from pairsmith.formulas.groups.routines import ModelRoutines, models, point_routines
from pairsmith.ir.choices import Choices
from pairsmith.ir.interpret import run_graph
from pairsmith.ir.program import Routine
from pairsmith.prove.definitions import Claim, Members, Run
from pairsmith.prove.formulas import Chosen, check_formula, runner
from pairsmith.prove.symbolic import Algebra, Symbolic

_Pair = tuple[Symbolic, Symbolic]


def check_point_formulas(group: PointGroup, chosen: Chosen) -> None:
    """Of those routines that belong to the group."""
    for routine, claim in _Rule(group, chosen).statements():
        if routine in chosen:
            picks, emitted = chosen[routine]
            check_formula(routine, picks, group.equation.field, claim, emitted)
    samples = _Samples(group, chosen)
    others = (model for model in models(group).values() if not model.is_weierstrass)
    for routine, holds in [*samples.endomorphisms(), *(x for m in others for x in samples.model(m))]:
        if routine in chosen and not holds():
            raise ProofError(f"{routine.name}, or a formula that goes with it, does not equal its definition")


class _Rule:
    def __init__(self, group: PointGroup, chosen: Chosen) -> None:
        self._equation, self._points, self._chosen = group.equation, point_routines(group), chosen

    def statements(self) -> Iterator[tuple[Routine, Claim]]:
        points, base = self._points, self._points.base
        for routine in (
            base.double,
            points.tangent,
            base.add,
            base.add_mixed,
            points.chord,
            points.mixed_chord,
        ):
            yield routine, partial(self._sum, routine, (1,))
        yield points.mixed_plus_minus, partial(self._sum, points.mixed_plus_minus, (1, -1))
        yield points.along, self._along
        for routine, sign in ((base.lift, 1), (base.normalise, 1), (base.negate, -1), (points.negate, -1)):
            yield routine, partial(self._same, routine, sign)

    def _point(self, algebra: Algebra) -> _Pair:
        """No formula uses b, so x and y are free. Two points need not even share a curve."""
        return algebra.symbol(self._equation.field), algebra.symbol(self._equation.field)

    def _given(self, algebra: Algebra, routine: Routine, at: int, point: _Pair) -> Members:
        if routine.inputs[at].shape == self._points.affine:
            return point
        z = algebra.symbol(self._equation.field)
        return point[0] * z**2, point[1] * z**3, z

    @staticmethod
    def _is(algebra: Algebra, point: Members, x: Symbolic, y: Symbolic) -> bool:
        z = point[2] if len(point) == 3 else algebra.constant(x.field, 1)
        errors = point[0] - x * z**2, point[1] - y * z**3
        return all(map(algebra.is_zero, errors)) and not algebra.is_zero(z)

    def _same(self, routine: Routine, sign: int, algebra: Algebra, run: Run) -> bool:
        x, y = self._point(algebra)
        given = self._given(algebra, routine, 0, (x, y))
        over_z = [[algebra.inverse(given[2])]] if len(routine.inputs) > 1 else []
        return self._is(algebra, run(given, *over_z)[0], x, sign * y)

    def _sum(self, routine: Routine, signs: Sequence[int], algebra: Algebra, run: Run) -> bool:
        """A secant is judged by what `along` makes of it."""
        field, along = self._equation.field, self._points.along
        operands = [self._point(algebra) for _ in routine.inputs]
        results = run(*(self._given(algebra, routine, at, point) for at, point in enumerate(operands)))
        if routine.outputs[0].shape == self._points.secant:
            picks = self._chosen[along][0] if along in self._chosen else {}
            results = runner(along, along.trace(field, Choices(picks)), algebra)(*results)
        (x, y), (x2, y2) = operands[0], operands[-1]
        doubling = len(operands) == 1
        over_span = algebra.inverse(2 * y if doubling else x2 - x)
        for sign, result in zip(signs, results, strict=True):
            rise = 3 * x * x + algebra.constant(field, self._equation.a) if doubling else sign * y2 - y
            x3 = (rise * over_span) ** 2 - x - x2
            if not self._is(algebra, result, x3, rise * over_span * (x - x3) - y):
                return False
        return True

    def _along(self, algebra: Algebra, run: Run) -> bool:
        (x, y), (z, span), (slope, both) = (self._point(algebra) for _ in range(3))
        x3 = slope * slope - both
        [result] = run((x * z**2, y * z**3, z, span, slope * span * z, both * z**2))
        return self._is(algebra, result, x3, slope * (x - x3) - y)


_Check = tuple[Routine, Callable[[], bool]]
"""A check, and the routine whose presence calls for it."""


class _Samples:
    def __init__(self, group: PointGroup, chosen: Chosen) -> None:
        self._group, self._chosen, self._random = group, chosen, Random(group.name)
        self._equation, self._field = group.equation, group.equation.field
        self._sample = cache(self._draw)

    def _element(self) -> Element:
        return tuple(self._random.randrange(self._field.p) for _ in range(self._field.degree))

    def _draw(self, _: int) -> Point:
        while not (point := self._equation.lift(self._element())):
            pass
        return point

    def _run(self, routine: Routine, *inputs: Element) -> Element:
        emitted = self._chosen.get(routine)
        return run_graph(emitted[1] if emitted else routine.trace(self._field, Choices()), inputs)[0]

    def _scaled(self, point: Point) -> Element:
        field, z = self._field, self._element()
        return field.mul(point[0], field.pow(z, 2)) + field.mul(point[1], field.pow(z, 3)) + z

    def _affine(self, flat: Element) -> Point:
        field, size = self._field, self._field.degree
        z = flat[2 * size :] or field.embed(1)
        return field.div(flat[:size], field.pow(z, 2)), field.div(flat[size : 2 * size], field.pow(z, 3))

    def endomorphisms(self) -> Iterator[_Check]:
        group, points, base = self._group, point_routines(self._group), self._group.generator

        @cache
        def image(power: int) -> Point | None:
            return self._equation.mul(base, pow(group.action.eigenvalue, power, group.action.r))

        def holds(routine: Routine, power: int) -> bool:
            given = base[0] + base[1] if routine.inputs[0].shape == points.affine else self._scaled(base)
            return self._affine(self._run(routine, given)) == image(power)

        for power in range(1, group.action.dimension):
            for shape in (points.affine, points.jacobian):
                routine = points.endomorphism(shape, power)
                yield routine, partial(holds, routine, power)

    def model(self, model: ModelRoutines) -> Iterator[_Check]:
        run, equation = self._run, self._equation

        def addend(at: int) -> Element:
            entered = run(model.enter, self._scaled(self._sample(at)))
            return run(model.normalise, entered, self._field.inv(entered[-self._field.degree :]))

        def holds() -> bool:
            """4 (2 (2p + q + q) - q), in the order in which a multiplication calls the formulas."""
            total, q = run(model.double, run(model.lift, addend(0))), addend(1)
            total = run(model.add_mixed_to_double, run(model.add_mixed, total, q), q)
            total = run(model.add_mixed_to_double, run(model.double, total), run(model.negate, q))
            total = run(model.double, run(model.double_to_double, total))
            expected = equation.add(equation.mul(self._sample(0), 16), equation.mul(self._sample(1), 12))
            return self._affine(run(model.leave, total)) == expected

        yield model.double, holds
