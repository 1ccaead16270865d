"""The algorithm level: procedures that call traced routines in loops of public length.

Everything is passed whole and by pointer, so the layout of a shape is each back end's own affair.
Any output may alias any input of the same shape.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass

from pairsmith.curve.field import Field
from pairsmith.ir.choices import Choices
from pairsmith.ir.graph import Graph


@dataclass(frozen=True)
class Record:
    name: str
    members: tuple[tuple[str, Field], ...]

    @property
    def degree(self) -> int:
        return sum(field.degree for _, field in self.members)


Shape = Field | Record
"""Either way a flat list of `degree` coefficients in Fp."""


def shape_name(shape: Shape) -> str:
    if isinstance(shape, Record):
        return shape.name
    return "fp" if shape.degree == 1 else f"fp{shape.degree}"


def named_parts(shape: Shape) -> list[tuple[str, Field]]:
    """The C name and the field of each part. Fp has none."""
    if isinstance(shape, Record):
        return list(shape.members)
    return [(f"c[{j}]", shape.below) for j in range(shape.steps[-1].degree)] if shape.steps else []


@dataclass(frozen=True)
class Variable:
    name: str
    shape: Shape


@dataclass(frozen=True, eq=False)
class Routine:
    """A straight-line formula. For one curve, the name identifies it."""

    name: str
    summary: str
    outputs: tuple[Variable, ...]
    inputs: tuple[Variable, ...]
    trace: Callable[[Field, Choices], Graph]
    """Makes the graph for a unit field and a choice of variants."""


@dataclass(frozen=True)
class Call:
    callee: Function
    outputs: tuple[Variable, ...]
    inputs: tuple[Variable, ...]


@dataclass(frozen=True)
class Repeat:
    times: int
    body: tuple[Statement, ...]


Statement = Call | Repeat


@dataclass(frozen=True, eq=False)
class Procedure:
    """Its outputs may be read as well as written. Any variable that is not a parameter is a local."""

    name: str
    summary: str
    outputs: tuple[Variable, ...]
    inputs: tuple[Variable, ...]
    body: tuple[Statement, ...]

    @property
    def locals(self) -> list[Variable]:
        used = (v for call, _ in calls(self.body) for v in call.outputs + call.inputs)
        return [v for v in dict.fromkeys(used) if v not in self.outputs + self.inputs]


Function = Routine | Procedure


def call(callee: Function, *arguments: Variable) -> Call:
    """A call with the outputs first, as in C."""
    parameters = callee.outputs + callee.inputs
    if [a.shape for a in arguments] != [p.shape for p in parameters]:
        raise TypeError(f"wrong arguments for {callee.name}")
    return Call(callee, arguments[: len(callee.outputs)], arguments[len(callee.outputs) :])


def repeat(times: int, *body: Statement) -> list[Statement]:
    return [Repeat(times, body)] if times > 1 else list(body) * times


def calls(body: Iterable[Statement], times: int = 1) -> Iterator[tuple[Call, int]]:
    """Each call in a body, and how often it runs."""
    for statement in body:
        if isinstance(statement, Call):
            yield statement, times
        else:
            yield from calls(statement.body, times * statement.times)


def reachable(roots: Iterable[Function], opaque: Container[str] = ()) -> list[Function]:
    """The roots and all that they call, callees first. The bodies of `opaque` functions are not entered."""
    found: dict[str, Function] = {}

    def visit(function: Function) -> None:
        if function.name not in found:
            if isinstance(function, Procedure) and function.name not in opaque:
                for inner, _ in calls(function.body):
                    visit(inner.callee)
            found[function.name] = function

    for root in roots:
        visit(root)
    return list(found.values())


def local_coefficients(function: Function) -> int:
    """The most coefficients that procedures' locals hold at once during a call."""
    if isinstance(function, Routine):
        return 0
    inner = (local_coefficients(callee) for callee in {call.callee for call, _ in calls(function.body)})
    return sum(v.shape.degree for v in function.locals) + max(inner, default=0)


def routine_calls(function: Function) -> Counter[Routine]:
    """How often one call of the function runs each routine."""
    if isinstance(function, Routine):
        return Counter({function: 1})
    direct: Counter[Function] = Counter()
    for inner, times in calls(function.body):
        direct[inner.callee] += times
    total: Counter[Routine] = Counter()
    for callee, times in direct.items():
        total.update({routine: times * n for routine, n in routine_calls(callee).items()})
    return total
