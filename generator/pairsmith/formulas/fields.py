"""The routines of one field. Each is made once, so that callers share it."""

from functools import cache

from pairsmith.curve.field import Field
from pairsmith.curve.model import Matrix
from pairsmith.formulas.routine import Formula, routine
from pairsmith.ir.program import Routine, Shape, shape_name


def _operation(shape: Shape, name: str, result: str, operands: str, formula: Formula) -> Routine:
    inputs = dict.fromkeys(operands, shape)
    return routine(f"{shape_name(shape)}_{name}", f"out = {result}", {"out": shape}, inputs, formula)


@cache
def copy(shape: Shape) -> Routine:
    return _operation(shape, "copy", "a", "a", lambda _, a: a)


@cache
def add(field: Field) -> Routine:
    return _operation(field, "add", "a + b", "ab", lambda _, a, b: a + b)


@cache
def subtract(field: Field) -> Routine:
    return _operation(field, "sub", "a - b", "ab", lambda _, a, b: a - b)


@cache
def negate(field: Field) -> Routine:
    return _operation(field, "neg", "-a", "a", lambda _, a: -a)


@cache
def multiply(field: Field) -> Routine:
    return _operation(field, "mul", "a b", "ab", lambda _, a, b: a * b)


@cache
def square(field: Field) -> Routine:
    return _operation(field, "sqr", "a^2", "a", lambda _, a: a * a)


@cache
def invert(field: Field) -> Routine:
    name = "inv" if field.steps else "invert"  # fp_inv is the runtime's
    return _operation(field, name, "1/a, or 0 if a is 0", "a", lambda _, a: a.inverse())


@cache
def conjugate(field: Field) -> Routine:
    return _operation(field, "conj", "the conjugate of a", "a", lambda _, a: a.conjugate())


@cache
def frobenius(field: Field, power: int) -> Routine:
    return _operation(field, f"frobenius{power}", f"a^(p^{power})", "a", lambda _, a: a.frobenius(power))


@cache
def change_basis(field: Field, name: str, rows: Matrix) -> Routine:
    return _operation(
        field, name, f"a, changed {name.replace('_', ' ')} basis", "a", lambda _, a: a.transformed(rows)
    )
