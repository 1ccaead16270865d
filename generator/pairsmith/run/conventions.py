"""How Unicorn models each core, and the registers of its calling convention."""

from dataclasses import dataclass

import unicorn
from unicorn import arm64_const as a64
from unicorn import arm_const as arm
from unicorn import riscv_const as riscv
from unicorn import x86_const as x86


@dataclass(frozen=True)
class Convention:
    architecture: int
    mode: int
    model: int
    arguments: dict[str, int]
    preserved: dict[str, int]
    result: int
    sp: int
    pc: int
    link: int | None
    """None where the return address goes on the stack."""
    setup: tuple[tuple[int, int], ...] = ()


def _registers(module: object, stem: str, names: str) -> dict[str, int]:
    return {name: getattr(module, stem + name.upper()) for name in names.split()}


def _numbered(letter: str, first: int, last: int) -> str:
    return "".join(f" {letter}{number}" for number in range(first, last + 1))


def _arm(mode: int, model: int, neon: bool = False) -> Convention:
    return Convention(
        unicorn.UC_ARCH_ARM,
        mode,
        model,
        _registers(arm, "UC_ARM_REG_", _numbered("r", 0, 3)),
        _registers(arm, "UC_ARM_REG_", _numbered("r", 4, 11) + neon * _numbered("d", 8, 15)),
        arm.UC_ARM_REG_R0,
        arm.UC_ARM_REG_SP,
        arm.UC_ARM_REG_PC,
        arm.UC_ARM_REG_LR,
        setup=((arm.UC_ARM_REG_FPEXC, 0x40000000),) * neon,
    )


CONVENTIONS = {
    "x86-64": Convention(
        unicorn.UC_ARCH_X86,
        unicorn.UC_MODE_64,
        x86.UC_CPU_X86_BROADWELL,
        _registers(x86, "UC_X86_REG_", "rdi rsi rdx rcx r8 r9"),
        _registers(x86, "UC_X86_REG_", "rbx rbp r12 r13 r14 r15"),
        x86.UC_X86_REG_RAX,
        x86.UC_X86_REG_RSP,
        x86.UC_X86_REG_RIP,
        None,
    ),
    "aarch64": Convention(
        unicorn.UC_ARCH_ARM64,
        unicorn.UC_MODE_ARM,
        a64.UC_CPU_ARM64_A57,
        _registers(a64, "UC_ARM64_REG_", _numbered("x", 0, 7)),
        _registers(a64, "UC_ARM64_REG_", _numbered("x", 19, 29) + _numbered("d", 8, 15)),
        a64.UC_ARM64_REG_X0,
        a64.UC_ARM64_REG_SP,
        a64.UC_ARM64_REG_PC,
        a64.UC_ARM64_REG_LR,
    ),
    "armv7-neon": _arm(unicorn.UC_MODE_ARM, arm.UC_CPU_ARM_CORTEX_A9, neon=True),
    "armv7": _arm(unicorn.UC_MODE_ARM, arm.UC_CPU_ARM_CORTEX_A9),
    "armv5": _arm(unicorn.UC_MODE_ARM, arm.UC_CPU_ARM_926),
    "cortex-m4": _arm(unicorn.UC_MODE_THUMB, arm.UC_CPU_ARM_CORTEX_M4),
    "cortex-m0": _arm(unicorn.UC_MODE_THUMB, arm.UC_CPU_ARM_CORTEX_M0),
    "riscv32": Convention(
        unicorn.UC_ARCH_RISCV,
        unicorn.UC_MODE_RISCV32,
        riscv.UC_CPU_RISCV32_SIFIVE_E31,
        _registers(riscv, "UC_RISCV_REG_", _numbered("a", 0, 7)),
        _registers(riscv, "UC_RISCV_REG_", "gp tp" + _numbered("s", 0, 11)),
        riscv.UC_RISCV_REG_A0,
        riscv.UC_RISCV_REG_SP,
        riscv.UC_RISCV_REG_PC,
        riscv.UC_RISCV_REG_RA,
    ),
}
