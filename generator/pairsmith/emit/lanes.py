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

    def _converting(self, function: Function, head: str, *, into_lanes: bool) -> str:
        """Converts the arguments to the other form, calls the function in that form, and converts back."""
        parameters = function.outputs + function.inputs
        inputs = [v for v in parameters if v in function.inputs or _reads(function, v)]
        there, back = (self.load, self.store) if into_lanes else (self.store, self.load)
        form, type_of = ("in_lanes", self.type) if into_lanes else ("stored", shape_name)
        callee = self.use(function) if into_lanes else function.name
        lines = [f"{there(v.shape)}(&{form}_{v.name}, {v.name});" for v in inputs]
        lines.append(f"{callee}({', '.join(f'&{form}_{v.name}' for v in parameters)});")
        lines += [f"{back(v.shape)}({v.name}, &{form}_{v.name});" for v in function.outputs]
        lines += [f"wipe(&{form}_{v.name}, sizeof {form}_{v.name});" for v in parameters]
        variables = declare((type_of(v.shape), f"{form}_{v.name}") for v in parameters)
        return block(f"NOINLINE LANE_CODE {head}", variables, lines)

    def entry(self, function: Function, name: str) -> str:
        """A function on stored values that runs in lanes if it can, and else on the scalar kernels."""
        converted = self._converting(function, signature(function, f"{name}_in_lanes"), into_lanes=True)
        arguments = ", ".join(v.name for v in function.outputs + function.inputs)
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
        head = signature(function, f"lane_{function.name}", "lane_")
        return self._converting(function, head, into_lanes=False)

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
