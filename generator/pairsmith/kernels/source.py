"""Prints routines as one assembly text that suits ELF, Mach-O and COFF, and both GNU as and clang."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from pairsmith.kernels.instructions import (
    LABEL,
    TABLE,
    Address,
    Constant,
    Instruction,
    Label,
    Operand,
    RegisterList,
    Routine,
    Shift,
    Writeback,
)

_ELF = r"""#define LOCAL(name) .L##name
.macro begin_function name
    .section .text.\name,"ax",%progbits
    .globl \name
    .hidden \name
    .type \name,%function
    .p2align {alignment}{mode}
\name:{landing}
.endm
.macro end_function name
    .size \name,.-\name
.endm
#define CONSTANTS .section .rodata"""

_MACH_O = r"""#define LOCAL(name) L##name
.subsections_via_symbols
.macro begin_function name
    .text
    .globl _\name
    .private_extern _\name
    .p2align {alignment}{mode}
_\name:{landing}
.endm
.macro end_function name
.endm
#define CONSTANTS .const"""

_COFF = r'''#define LOCAL(name) .L##name
.macro begin_function name
    .section .text$\name,"xr"
    .globl \name
    .def \name
    .scl 2
    .type 32
    .endef
    .p2align {alignment}{mode}
\name:{landing}
.endm
.macro end_function name
.endm
#define CONSTANTS .section .rdata,"dr"'''


@dataclass(frozen=True)
class Syntax:
    """How one architecture is written."""

    word_bits: int
    address: Callable[[str, int], str]
    """Writes a base register and an offset."""
    immediate_mark: str = ""
    alignment: int = 2
    """Of each function, as a power of two."""
    opening: str = ""
    closing: str = ""
    mode: str = ""
    """A directive that goes before each function's label."""
    landing: str = ""
    """What goes after it, for CPUs that check indirect calls."""
    elf_only: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    comment: Sequence[str]
    routine: Routine


def print_source(syntax: Syntax, functions: Iterable[Function]) -> str:
    constants: dict[tuple[int, ...], str] = {}
    parts = [syntax.opening, _macros(syntax)]
    parts += [_function(syntax, function, constants) for function in functions]
    if constants:
        lines = ["    CONSTANTS", "    .p2align 6"]
        for words, label in constants.items():
            lines += [f"{label}:", *_data(syntax, words)]
        parts.append("\n".join(lines))
    return "\n\n".join(part for part in (*parts, syntax.closing) if part) + "\n"


def _macros(syntax: Syntax) -> str:
    text = _ELF
    if not syntax.elf_only:
        text = f"#if defined(__ELF__)\n{_ELF}\n#elif defined(__APPLE__)\n{_MACH_O}\n#else\n{_COFF}\n#endif"
    return text.format(
        alignment=syntax.alignment,
        mode=syntax.mode and f"\n    {syntax.mode}",
        landing=syntax.landing and f"\n    {syntax.landing}",
    )


def _data(syntax: Syntax, words: Sequence[int]) -> list[str]:
    directive = ".quad" if syntax.word_bits == 64 else ".long"
    texts = [f"0x{word:0{syntax.word_bits // 4}x}" for word in words]
    return [f"    {directive} {', '.join(texts[i : i + 4])}" for i in range(0, len(texts), 4)]


def _function(syntax: Syntax, function: Function, constants: dict[tuple[int, ...], str]) -> str:
    def text(operand: Operand) -> str:
        match operand:
            case str():
                return operand
            case int():
                return syntax.immediate_mark + (str(operand) if operand < 4096 else hex(operand))
            case Address(base, offset):
                return syntax.address(base, offset)
            case Constant(words, offset):
                label = constants.setdefault(words, f"LOCAL(constant{len(constants)})")
                return syntax.address(f"rip + {label}", offset)
            case Label(name):
                return f"LOCAL({function.name}_{name})"
            case RegisterList(names):
                return "{" + ", ".join(names) + "}"
            case Writeback(base):
                return base + "!"
            case Shift(kind, bits):
                return f"{kind} {text(bits)}"
        raise AssertionError("the frame has not been laid out")

    def lines(item: Instruction) -> list[str]:
        texts = ", ".join(map(text, item.operands))
        if item.mnemonic != LABEL:
            return [f"    {item.mnemonic:7} {texts}".rstrip()]
        if item.operands != (TABLE,):
            return [f"{texts}:"]
        alignment = f"    .p2align {3 if syntax.word_bits == 64 else 2}"
        return [alignment, f"{texts}:", *_data(syntax, function.routine.table)]

    comment = ["/*", *(f" * {line}".rstrip() for line in function.comment), " */"]
    body = [line for item in function.routine.body for line in lines(item)]
    return "\n".join([*comment, f"begin_function {function.name}", *body, f"end_function {function.name}"])
