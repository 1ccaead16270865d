"""Prints routines as calls of kernels, and procedures as loops over calls."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict

from pairsmith.curve.field import Element
from pairsmith.ir.counts import Counts
from pairsmith.ir.kernel import Kernel
from pairsmith.ir.program import Call, Function, Procedure, Statement, calls, shape_name
from pairsmith.ir.schedule import Schedule
from pairsmith.optimise.notation import PlaceNames

_COMMENT_COLUMN = 56


def signature(function: Function, name: str, type_prefix: str = "") -> str:
    parameters = [f"{type_prefix}{shape_name(v.shape)} *{v.name}" for v in function.outputs]
    parameters += [f"const {type_prefix}{shape_name(v.shape)} *{v.name}" for v in function.inputs]
    return f"static void {name}({', '.join(parameters)})"


def block(head: str, declarations: Iterable[str], statements: Iterable[str]) -> str:
    opening = list(declarations)
    lines = [*opening, *[""] * bool(opening), *statements]
    return (
        f"{head}\n{{\n" + "".join((line if line[:1] in "#" else f"    {line}") + "\n" for line in lines) + "}"
    )


def declare(variables: Iterable[tuple[str, str]]) -> list[str]:
    """One line for each type."""
    by_type: dict[str, list[str]] = {}
    for type_name, name in variables:
        by_type.setdefault(type_name, []).append(name)
    return [f"{type_name} {', '.join(names)};" for type_name, names in by_type.items()]


def counts_text(counts: Counts) -> str:
    return " + ".join(f"{n}{unit}" for unit, n in asdict(counts).items() if n) or "no arithmetic"


def routine_text(
    schedule: Schedule, kernel: Callable[[Kernel], str], constant: Callable[[Element], str]
) -> str:
    routine, names = schedule.routine, PlaceNames(schedule, constant)
    buffers = [
        ("fp" if b.degree == 1 else f"fp{b.degree}", name)
        if b.words == schedule.modulus.limbs
        else ("limb", f"{name}[WORDS({b.degree * b.words})]")
        for b, name in zip(schedule.temporaries, names.temporaries, strict=True)
    ]
    read = {place.index for step in schedule.steps for place in step.arguments if place.area == "input"}
    lines = [f"(void){v.name};" for at, v in enumerate(routine.inputs) if at not in read]
    for step, equation in zip(schedule.steps, names.equations(), strict=True):
        pointers = ", ".join(map(names.pointer, (step.out, *step.arguments)))
        call = f"{kernel(step.kernel) if step.kernel else 'fp_inv'}({pointers});"
        lines.append(f"{call:{_COMMENT_COLUMN}} /* {equation} */")
    return block(routine_head(schedule), declare(buffers), lines)


def routine_head(schedule: Schedule) -> str:
    routine, inlining = schedule.routine, "NOINLINE " if len(schedule.steps) > 1 else ""
    comment = f"/* {routine.summary}. {counts_text(schedule.counts)}. */"
    return f"{comment}\nMAYBE_UNUSED {inlining}{signature(routine, routine.name)}"


def procedure_text(procedure: Procedure, yield_hook: str, lane: str = "", attribute: str = "") -> str:
    """`lane` goes before the name of every function and type."""
    local = procedure.locals

    def statements(body: Iterable[Statement], depth: int) -> Iterator[str]:
        for statement in body:
            if isinstance(statement, Call):
                arguments = (f"{'&' * (v in local)}{v.name}" for v in statement.outputs + statement.inputs)
                yield f"{lane}{statement.callee.name}({', '.join(arguments)});"
            else:
                counter = f"turn{depth or ''}"
                yield f"for (unsigned {counter} = 0; {counter} < {statement.times}; {counter}++) {{"
                yield from (f"    {line}" for line in [*statements(statement.body, depth + 1), yield_hook])
                yield "}"

    used = {v for call, _ in calls(procedure.body) for v in call.outputs + call.inputs}
    lines = [f"(void){v.name};" for v in procedure.inputs if v not in used]
    lines += [*statements(procedure.body, 0), *(f"wipe(&{v.name}, sizeof {v.name});" for v in local)]
    head = f"/* {procedure.summary}. */\nMAYBE_UNUSED NOINLINE {attribute}{' ' * bool(attribute)}"
    head += signature(procedure, lane + procedure.name, lane)
    return block(head, declare((lane + shape_name(v.shape), v.name) for v in local), lines)
