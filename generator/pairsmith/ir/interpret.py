"""Runs routines and procedures on known field elements."""

from collections.abc import Callable, Iterable, Sequence

from pairsmith.curve.field import Element
from pairsmith.ir.graph import Graph, evaluate
from pairsmith.ir.program import Call, Function, Routine, Statement, Variable


def run_graph(graph: Graph, inputs: Sequence[Element]) -> list[Element]:
    """The flat coefficients of each output parameter."""
    outputs: dict[int, Element] = {}
    for slot, value in sorted(
        evaluate(graph, inputs).items(), key=lambda item: (item[0].param, item[0].offset)
    ):
        outputs[slot.param] = outputs.get(slot.param, ()) + value
    return list(outputs.values())


def run_function(
    function: Function,
    inputs: Sequence[Element],
    run_routine: Callable[[Routine, Sequence[Element]], list[Element]],
) -> list[Element]:
    def enter(callee: Function, arguments: Sequence[Element], initial: Sequence[Element]) -> list[Element]:
        if isinstance(callee, Routine):
            return run_routine(callee, arguments)
        scope = dict(zip(callee.outputs + callee.inputs, [*initial, *arguments], strict=True))
        execute(callee.body, scope)
        return [scope[v] for v in callee.outputs]

    def execute(body: Iterable[Statement], scope: dict[Variable, Element]) -> None:
        for statement in body:
            if isinstance(statement, Call):
                initial = [scope.get(v, ()) for v in statement.outputs]
                results = enter(statement.callee, [scope[v] for v in statement.inputs], initial)
                scope.update(zip(statement.outputs, results, strict=True))
            else:
                execute(statement.body * statement.times, scope)

    return enter(function, inputs, [()] * len(function.outputs))
