"""What a product of pairings needs beyond one Miller loop: steps that share inversions, and stored lines."""

from collections.abc import Sequence
from functools import cache

from pairsmith.chains.schedule import Schedule
from pairsmith.curve.field import Element
from pairsmith.curve.maps import group_curve
from pairsmith.curve.model import Curve, Point
from pairsmith.curve.points import g2_curve
from pairsmith.formulas import steps
from pairsmith.formulas.lines import Elements, Stepper, stepper
from pairsmith.formulas.routine import routine
from pairsmith.formulas.tower import Traced, Tracer
from pairsmith.ir.program import Routine, Shape


@cache
def slope_run(affine: Stepper, doubling: bool) -> Routine:
    outputs = {"out": affine.running.members[0][1]}
    if doubling:
        summary = "out = the denominator of the tangent's slope at t"
        return routine("tangent_run", summary, outputs, {"t": affine.running}, lambda _, t: 2 * t[1])
    summary = "out = the denominator of the slope from t to q"
    inputs = dict.fromkeys("tq", affine.running)
    return routine("chord_run", summary, outputs, inputs, lambda _, t, q: steps.chord_slope(t, q)[1])


@cache
def step_with_inverse(affine: Stepper, doubling: bool) -> Routine:
    """An affine step, given the inverse of its `slope_run`."""
    equation = group_curve(affine.curve, affine.group)

    def formula(
        tracer: Tracer, t: Elements, p: Elements, inverse: Traced, *q: Elements
    ) -> Sequence[Elements]:
        a = tracer.constant(equation.field, equation.a) if any(equation.a) else None
        rise, _ = steps.chord_slope(t, q[0]) if q else steps.tangent_slope(t, a)
        point, line = steps.affine_step(t, (q[0] if q else t)[0], rise * inverse)
        return point, _evaluated(line, p)

    inputs: dict[str, Shape] = {"t": affine.running, "p": affine.prepared, "inverse": equation.field}
    inputs |= {} if doubling else {"q": affine.fixed}
    name, result = ("tangent_step", "2t") if doubling else ("chord_step", "t + q")
    outputs = {"out": affine.running, "l": affine.lines.shape}
    return routine(name, f"out = {result}, and l = its line at p", outputs, inputs, formula)


def _evaluated(line: Elements, p: Elements) -> Elements:
    return line[0] * p[0], line[1] * p[1]


@cache
def evaluate_line(curve: Curve) -> Routine:
    affine = stepper(curve, "affine")
    shape = affine.lines.shape
    inputs = {"l": shape, "p": affine.prepared}
    summary = "out = the stored line l at p"
    return routine("evaluate_line", summary, {"out": shape}, inputs, lambda _, line, p: _evaluated(line, p))


def stored_lines(curve: Curve, schedule: Schedule, q: Point) -> list[Element]:
    """For each step its line y - slope x + e, as the coefficients of the slope and then of e."""
    twist, field = g2_curve(curve), curve.twist.field.absolute
    images = {step: twist.mul(q, step[1] * pow(curve.p, step[0], curve.r)) for step in set(schedule) if step}
    points = {step: [field.native(c) for c in image] for step, image in images.items() if image}
    a, found = field.native(twist.a), []
    (x, y) = next(points[step] for step in schedule if step)
    for step in schedule[1:]:
        other_x, other_y = points[step] if step else (x, y)
        slope = (other_y - y) / (other_x - x) if step else (3 * x * x + a) / (2 * y)
        e = slope * x - y
        x = slope * slope - x - other_x
        y = e - slope * x
        found.append(field.element(slope) + field.element(e))
    return found
