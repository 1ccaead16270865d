"""The part of a library that runs in vector lanes, and the entries that lead there."""

from collections.abc import Iterable

from pairsmith.emit.c_functions import block, declare, procedure_text, signature
from pairsmith.ir.program import Function, Procedure, Routine, Shape, Variable, calls, reachable, shape_name
from pairsmith.lanes.engine import LaneCode, LaneEngine


class Lanes:
    """What templates see as `c.lanes`. Its names exist under `#if LANES`, in functions marked LANE_CODE, and
    may be called where LANES_AVAILABLE holds."""

    def __init__(self, engine: LaneEngine) -> None:
        self.engine = engine
        self._roots: list[Function] = []
        self.scalar_only: set[str] = set()
        """Functions that compare or select, which takes stored values. Lane code converts around them."""
        self._shapes: dict[Shape, None] = {}
        self._imports: dict[Shape, None] = {}
        self._exports: dict[Shape, None] = {}

    def use(self, function: Function) -> str:
        self._roots.append(function)
        return f"lane_{function.name}"

    @property
    def functions(self) -> list[Function]:
        return reachable(self._roots, self.scalar_only)

    def type(self, shape: Shape) -> str:
        self._shapes[shape] = None
        return f"lane_{shape_name(shape)}"

    def load(self, shape: Shape) -> str:
        """The function that brings a stored value into lanes."""
        self._imports[shape] = None
        return f"{self.type(shape)}_import"

    def store(self, shape: Shape) -> str:
        self._exports[shape] = None
        return f"{self.type(shape)}_export"

    def entry(self, function: Function, name: str) -> str:
        """A function on stored values that runs in lanes if it can, and else on the scalar kernels."""
        parameters = function.outputs + function.inputs
        inputs = [v for v in parameters if v in function.inputs or _reads(function, v)]
        lines = [f"{self.load(v.shape)}(&in_lanes_{v.name}, {v.name});" for v in inputs]
        lines.append(f"{self.use(function)}({', '.join(f'&in_lanes_{v.name}' for v in parameters)});")
        lines += [f"{self.store(v.shape)}({v.name}, &in_lanes_{v.name});" for v in function.outputs]
        lines += [f"wipe(&in_lanes_{v.name}, sizeof in_lanes_{v.name});" for v in parameters]
        variables = declare((self.type(v.shape), f"in_lanes_{v.name}") for v in parameters)
        converted = block(f"NOINLINE LANE_CODE {signature(function, f'{name}_in_lanes')}", variables, lines)
        arguments = ", ".join(v.name for v in parameters)
        choice = [
            "#if LANES",
            "if (LANES_AVAILABLE) {",
            f"    {name}_in_lanes({arguments});",
            "    return;",
            "}",
        ]
        dispatch = block(
            f"MAYBE_UNUSED {signature(function, name)}",
            [],
            [*choice, "#endif", f"{function.name}({arguments});"],
        )
        return f"#if LANES\n{converted}\n#endif\n\n{dispatch}"

    def _detour(self, function: Function) -> str:
        """A function on lane values that runs on the scalar kernels."""
        parameters = function.outputs + function.inputs
        lines = [f"{self.store(v.shape)}(&stored_{v.name}, {v.name});" for v in function.inputs]
        lines.append(f"{function.name}({', '.join(f'&stored_{v.name}' for v in parameters)});")
        lines += [f"{self.load(v.shape)}({v.name}, &stored_{v.name});" for v in function.outputs]
        lines += [f"wipe(&stored_{v.name}, sizeof stored_{v.name});" for v in parameters]
        variables = declare((shape_name(v.shape), f"stored_{v.name}") for v in parameters)
        head = f"NOINLINE LANE_CODE {signature(function, f'lane_{function.name}', 'lane_')}"
        return block(head, variables, lines)

    def code(self, prefix: str) -> tuple[LaneCode, str]:
        """The engine's code, and the procedures on top of it."""
        functions = self.functions
        hook = f"{prefix.upper()}_YIELD();"
        procedures = [
            self._detour(f) if f.name in self.scalar_only else procedure_text(f, hook, "lane_", "LANE_CODE")
            for f in functions
            if isinstance(f, Procedure)
        ]
        for variable in variables_of(functions):
            self.type(variable.shape)
        routines = [f for f in functions if isinstance(f, Routine)]
        code = self.engine.code(
            prefix, routines, list(self._shapes), list(self._imports), list(self._exports)
        )
        return code, "\n\n".join(procedures)


def variables_of(functions: Iterable[Function]) -> list[Variable]:
    """A procedure's locals are among these too, as parameters of its callees."""
    return [variable for function in functions for variable in function.outputs + function.inputs]


def _reads(function: Function, output: Variable) -> bool:
    """Whether the function may read this output before writing it."""
    for call, _ in calls(function.body if isinstance(function, Procedure) else ()):
        if output in call.inputs:
            return True
        if output in call.outputs:
            return _reads(call.callee, call.callee.outputs[call.outputs.index(output)])
    return False
