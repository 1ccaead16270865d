"""The Miller loop for a vector (c0, c1, ...) with sum(ci p^i) = 0 mod r, after Vercauteren.

The running point collects each [ci p^i]Q in turn and ends at infinity, and f collects the lines on the way.
Vertical lines lie in a subfield and are left out, so a negative ci just means starting from -Q.
"""

from collections.abc import Sequence
from itertools import groupby

from pairsmith.chains.digits import digit_forms
from pairsmith.curve.model import Curve
from pairsmith.formulas import fields
from pairsmith.formulas.lines import Lines, Stepper, lines, miller_square, twist_map
from pairsmith.formulas.points import affine_point
from pairsmith.ir.choices import Choices
from pairsmith.ir.program import Procedure, Statement, Variable, call, repeat

_MOST_REPEATED_ADDITIONS = 4
"""A larger coefficient gets a loop of its own."""


def miller_loop(steps: Stepper, vector: Sequence[int], choices: Choices) -> Procedure:
    return _Builder(steps, choices).build(vector)


class _Builder:
    def __init__(self, steps: Stepper, choices: Choices) -> None:
        self.steps, self.choices = steps, choices
        self.curve: Curve = steps.curve
        gt = self.curve.gt_field
        self.f, self.g = Variable("f", gt), Variable("g", gt)
        self.t, self.q = Variable("t", steps.running), Variable("q", steps.fixed)
        self.p = Variable("at", steps.prepared)
        self.line, self.second_line = (Variable(name, steps.lines.shape) for name in ("l", "l2"))
        self.pairing_of_lines = choices.pick("lines", ("one by one", "in pairs", "in fused pairs"))
        self.special_ends = choices.pick("first and last steps", ("special", "plain")) == "special"
        self.double_step = self._double_step()
        self.add_step = self._add_step()

    def _double_step(self) -> Procedure:
        f, t, line = self.f, self.t, self.line
        body = (
            call(self.steps.double, t, line, t, self.p),
            call(miller_square(self.curve), f, f),
            call(self.steps.lines.into_dense, f, f, line),
        )
        return Procedure("miller_double", "t = 2t, and f = f^2 times the tangent", (f, t), (self.p,), body)

    def _add_step(self) -> Procedure:
        f, t = self.f, self.t
        body = (
            call(self.steps.double, t, self.line, t, self.p),
            call(self.steps.add, t, self.second_line, t, self.q, self.p),
            call(miller_square(self.curve), f, f),
            *self._times_lines(self.steps.lines, [self.line, self.second_line]),
        )
        summary = "t = 2t + q, and f = f^2 times both lines"
        return Procedure("miller_double_add", summary, (f, t), (self.q, self.p), body)

    def _times_lines(self, products: Lines, factors: Sequence[Variable]) -> list[Statement]:
        f = self.f
        if len(factors) == 2 and self.pairing_of_lines == "in pairs":
            return [
                call(products.times_line, self.g, *factors),
                call(fields.multiply(self.curve.gt_field), f, f, self.g),
            ]
        if len(factors) == 2 and self.pairing_of_lines == "in fused pairs":
            return [call(products.pair_into_dense, f, f, *factors)]
        return [call(products.into_dense, f, f, line) for line in factors]

    def _image(self, name: str, point: Variable, power: int, sign: int) -> tuple[Variable, list[Statement]]:
        if (power, sign) == (0, 1):
            return point, []
        image = Variable(name, point.shape)
        return image, [call(twist_map(self.curve, power, sign), image, point)]

    def _loop(self, coefficient: int, power: int) -> list[Statement]:
        """Leaves t = [coefficient p^power]Q, and its Miller function in f."""
        forms = {f"{sum(map(abs, d))} of {len(d)} nonzero": d for d in digit_forms(abs(coefficient))}
        digits = list(forms[self.choices.pick(f"digits of c{power}", forms)][1:])
        sign = 1 if coefficient > 0 else -1
        plus, body = self._image("q1", self.q, power, sign)
        points = {1: plus}
        if -1 in digits:
            points[-1], negation = self._image("q2", self.q, power, -sign)
            body += negation
        body += self._opening(digits, points)
        for digit, run in groupby(digits):
            step, addend = (self.add_step, [points[digit]]) if digit else (self.double_step, [])
            body += repeat(len(list(run)), call(step, self.f, self.t, *addend, self.p))
        return body

    def _opening(self, digits: list[int], points: dict[int, Variable]) -> list[Statement]:
        """Consumes the first digits, while f is still 1 or a single line."""
        steps, products = self.steps, self.steps.lines
        f, t, p, line, second = self.f, self.t, self.p, self.line, self.second_line
        body: list[Statement] = (
            [call(steps.first_double, t, line, points[1], p)]
            if self.special_ends
            else [call(steps.start, t, points[1]), call(steps.double, t, line, t, p)]
        )
        sparse = self.pairing_of_lines != "one by one"
        if digit := digits.pop(0):
            body.append(call(steps.add, t, second, t, points[digit], p))
            if sparse:
                return [*body, call(products.times_line, f, line, second)]
            return [*body, call(products.expand, f, line), call(products.into_dense, f, f, second)]
        if not sparse or not digits:
            return [*body, call(products.expand, f, line)]
        body += [call(products.times_line, f, line, line), call(steps.double, t, line, t, p)]
        if digit := digits.pop(0):
            body.append(call(steps.add, t, second, t, points[digit], p))
        return body + self._times_lines(products, [line, second] if digit else [line])

    def _additions(self, addends: Sequence[tuple[Variable, list[Statement]]]) -> list[Statement]:
        """Adds each point to t, after the statements that make it."""
        steps, body = self.steps, []
        pending: list[Variable] = []
        for at, (point, making) in enumerate(addends, 1):
            body += making
            line = self.second_line if pending else self.line
            if at < len(addends) or not self.special_ends:
                body.append(call(steps.add, self.t, line, self.t, point, self.p))
                pending.append(line)
            elif steps.last_add.outputs[0].shape == line.shape:
                body.append(call(steps.last_add, line, self.t, point, self.p))
                pending.append(line)
            else:
                general = lines(self.curve, monic=False)
                last = Variable("last", general.shape)
                body += [
                    call(steps.last_add, last, self.t, point, self.p),
                    *self._times_lines(general, [last]),
                ]
            if len(pending) == 2 or at == len(addends):
                body += self._times_lines(steps.lines, pending)
                pending = []
        return body

    def build(self, vector: Sequence[int]) -> Procedure:
        gt = self.curve.gt_field
        p = Variable("p", affine_point("g1", self.curve.base_field))
        body: list[Statement] = [call(self.steps.prepare, self.p, p)]
        addends: list[tuple[Variable, list[Statement]]] = []
        saved: list[Variable] = []
        for power, c in list(enumerate(vector))[1:]:
            if abs(c) > _MOST_REPEATED_ADDITIONS:
                point, value = Variable(f"t{power}", self.steps.fixed), Variable(f"f{power}", gt)
                body += self._loop(c, power)
                body += [call(self.steps.normalise, point, self.t), call(fields.copy(gt), value, self.f)]
                addends.append((point, []))
                saved.append(value)
            elif c:
                point, making = self._image("q1", self.q, power, 1 if c > 0 else -1)
                addends += [(point, making)] + [(point, [])] * (abs(c) - 1)
        body += self._loop(vector[0], 0)
        body += [call(fields.multiply(gt), self.f, self.f, value) for value in saved]
        # The last addition reaches infinity along a vertical line.
        body += self._additions(addends[:-1])
        summary = "f = the Miller function of q at p, up to a subfield factor. Neither point is infinity"
        return Procedure("miller_loop", summary, (self.f,), (p, self.q), tuple(body))
