"""The routines of a Miller loop on the twist, in one coordinate system."""

from collections.abc import Sequence
from functools import cache, cached_property

from pairsmith.curve.model import Curve
from pairsmith.formulas import steps
from pairsmith.formulas.points import affine_point, twist_frobenius
from pairsmith.formulas.routine import Formula, routine
from pairsmith.formulas.tower import Traced, Tracer
from pairsmith.ir.program import Record, Routine, Shape, shape_name

COORDINATES = ("projective", "affine", "jacobian")

Elements = Sequence[Traced]


class Lines:
    """Products with lines of one shape. Each may be off by a factor that the final exponentiation removes."""

    def __init__(self, curve: Curve, monic: bool) -> None:
        self._curve, self._monic = curve, monic
        names = ("cx", "c0") if monic else ("cy", "cx", "c0")
        self.shape = Record("monic_line" if monic else "line", tuple((n, curve.twist.field) for n in names))

    def placed(self, tracer: Tracer, line: Elements) -> Traced:
        """The line as an element of Fp^k."""
        twist = self._curve.twist
        coefficients = [tracer.constant(twist.field, 1), *line] if self._monic else line
        positions = {"as is": (0, 1, 3)} if twist.type == "D" else {"as is": (3, 2, 0), "times w": (4, 3, 1)}
        powers = positions[tracer.choices.pick("line", positions)]
        return tracer.polynomial(self._curve.gt_field, dict(zip(powers, coefficients, strict=True)))

    def _routine(self, name: str, result: str, dense: bool, lines: Sequence[str]) -> Routine:
        def product(tracer: Tracer, *operands: Traced | Elements) -> Traced:
            *others, result = [x if isinstance(x, Traced) else self.placed(tracer, x) for x in operands]
            for other in reversed(others):
                result = other.times(result, up_to_scale=True)
            return result

        gt = self._curve.gt_field
        inputs: dict[str, Shape] = {"f": gt} if dense else {}
        inputs |= dict.fromkeys(lines, self.shape)
        return routine(name, f"out = {result}, up to a subfield factor", {"out": gt}, inputs, product)

    @cached_property
    def expand(self) -> Routine:
        return self._routine(f"{self.shape.name}_expand", "l", False, ["l"])

    @cached_property
    def times_line(self) -> Routine:
        return self._routine(f"{self.shape.name}_mul", "l1 l2", False, ["l1", "l2"])

    @cached_property
    def into_dense(self) -> Routine:
        return self._routine(f"{shape_name(self._curve.gt_field)}_mul_{self.shape.name}", "f l", True, ["l"])

    @cached_property
    def pair_into_dense(self) -> Routine:
        name = f"{shape_name(self._curve.gt_field)}_mul_{self.shape.name}s"
        return self._routine(name, "f l1 l2", True, ["l1", "l2"])


@cache
def lines(curve: Curve, monic: bool) -> Lines:
    return Lines(curve, monic)


@cache
def miller_square(curve: Curve) -> Routine:
    gt = curve.gt_field
    summary = "out = f^2, up to a factor in Fp"
    return routine("miller_sqr", summary, {"out": gt}, {"f": gt}, lambda _, f: f.times(f, up_to_scale=True))


@cache
def twist_map(curve: Curve, power: int, sign: int) -> Routine:
    """A point of G2 times sign * p^power."""

    def formula(tracer: Tracer, q: Elements) -> Elements:
        x, y = twist_frobenius(tracer, curve, q, power)
        return x, y * sign

    shape = affine_point("g2", curve.twist.field)
    name = "g2" + ("_minus" if sign < 0 else "") + (f"_frobenius{power}" if power else "_point")
    summary = f"out = {'-' if sign < 0 else ''}{f'[p^{power}] ' if power else ''}q"
    return routine(name, summary, {"out": shape}, {"q": shape}, formula)


class Stepper:
    """The doublings and additions of the running point t, each with its line evaluated at p."""

    def __init__(self, curve: Curve, coordinates: str) -> None:
        self.curve, self.coordinates = curve, coordinates
        field, affine = curve.twist.field, coordinates == "affine"
        self.fixed = affine_point("g2", field)
        self.running = self.fixed if affine else Record(f"g2_{coordinates}", tuple((n, field) for n in "xyz"))
        names = ("minus_x_over_y", "one_over_y") if affine else ("x", "triple_x", "minus_y")
        self.prepared = Record(
            "g1_scaled" if affine else "g1_prepared", tuple((n, curve.base_field) for n in names)
        )
        self.lines = lines(curve, monic=affine)

    def _a(self, tracer: Tracer) -> Traced | None:
        twist = self.curve.twist
        return tracer.constant(twist.field, twist.a) if any(twist.a) else None

    def _lift(self, tracer: Tracer, q: Elements) -> Elements:
        return q if self.coordinates == "affine" else (*q, tracer.constant(self.curve.twist.field, 1))

    def _affine(
        self, t: Elements, x: Traced, slope: tuple[Traced, Traced], p: Elements
    ) -> tuple[Elements, Elements]:
        point, (m, e) = steps.affine_step(t, x, slope[0] * slope[1].inverse())
        return point, (m * p[0], e * p[1])

    def doubled(self, tracer: Tracer, t: Elements, p: Elements) -> tuple[Elements, Elements]:
        a = self._a(tracer)
        if self.coordinates == "affine":
            return self._affine(t, t[0], steps.tangent_slope(t, a), p)

        def twice(product: str) -> steps.TwiceProduct:
            return steps.TWICE_PRODUCTS[tracer.choices.pick(product, steps.TWICE_PRODUCTS)]

        xyz = (t[0], t[1], t[2])
        if self.coordinates == "jacobian":
            point, line = steps.jacobian_double(xyz, a, twice("2XY^2"), twice("2YZ"))
        elif a is None:
            b = tracer.constant(self.curve.twist.field, self.curve.twist.b)
            point, line = steps.projective_double(xyz, b, twice("2XY"), twice("2YZ"))
        else:
            point, line = steps.projective_double_any(xyz, a, twice("2YZ"))
        return point, (line[0] * p[2], line[1] * (p[1] if a is None else p[0]), line[2])

    def added(self, t: Elements, q: Elements, p: Elements) -> tuple[Elements, Elements]:
        if self.coordinates == "affine":
            return self._affine(t, q[0], steps.chord_slope(t, q), p)
        formula = steps.jacobian_add if self.coordinates == "jacobian" else steps.projective_add
        point, line = formula((t[0], t[1], t[2]), q)
        return point, (line[0] * p[2], line[1] * p[0], line[2])

    def _step(self, name: str, summary: str, points: dict[str, Shape], formula: Formula) -> Routine:
        outputs: dict[str, Shape] = {"out": self.running, "l": self.lines.shape}
        return routine(f"{self.coordinates}_{name}", summary, outputs, points | {"p": self.prepared}, formula)

    @cached_property
    def prepare(self) -> Routine:
        def formula(_: Tracer, p: Elements) -> Elements:
            if self.coordinates != "affine":
                return p[0], 3 * p[0], -p[1]
            over_y = p[1].inverse()
            return -(p[0] * over_y), over_y

        summary = "out = the multiples of p's coordinates that the lines need"
        point = affine_point("g1", self.curve.base_field)
        return routine(f"{self.coordinates}_prepare", summary, {"out": self.prepared}, {"p": point}, formula)

    @cached_property
    def start(self) -> Routine:
        return routine(
            f"{self.coordinates}_start", "out = q", {"out": self.running}, {"q": self.fixed}, self._lift
        )

    @cached_property
    def normalise(self) -> Routine:
        def formula(_: Tracer, t: Elements) -> Elements:
            if self.coordinates == "affine":
                return t
            z = t[2].inverse()
            return (
                (t[0] * z, t[1] * z)
                if self.coordinates == "projective"
                else (t[0] * (z * z), t[1] * (z * z * z))
            )

        name = f"{self.coordinates}_normalise"
        return routine(name, "out = t", {"out": self.fixed}, {"t": self.running}, formula)

    @cached_property
    def double(self) -> Routine:
        return self._step("double", "out = 2t, and l = the tangent at t", {"t": self.running}, self.doubled)

    @cached_property
    def first_double(self) -> Routine:
        if self.coordinates == "affine":
            return self.double

        def formula(tracer: Tracer, q: Elements, p: Elements) -> tuple[Elements, Elements]:
            return self.doubled(tracer, self._lift(tracer, q), p)

        return self._step("first_double", "out = 2q, and l = the tangent at q", {"q": self.fixed}, formula)

    @cached_property
    def add(self) -> Routine:
        summary = "out = t + q, and l = the line through t and q"
        return self._step(
            "add", summary, {"t": self.running, "q": self.fixed}, lambda _, t, q, p: self.added(t, q, p)
        )

    @cached_property
    def last_add(self) -> Routine:
        """With no point to find there is nothing to divide by, so its line is never monic."""

        def formula(_: Tracer, t: Elements, q: Elements, p: Elements) -> Elements:
            if self.coordinates != "affine":
                return self.added(t, q, p)[1]
            rise, run = steps.chord_slope(t, q)
            return run, rise * p[0], (rise * q[0] - run * q[1]) * p[1]

        inputs: dict[str, Shape] = {"t": self.running, "q": self.fixed, "p": self.prepared}
        line = lines(self.curve, monic=False).shape
        return routine(
            f"{self.coordinates}_last_add", "l = the line through t and q", {"l": line}, inputs, formula
        )


@cache
def stepper(curve: Curve, coordinates: str) -> Stepper:
    return Stepper(curve, coordinates)
