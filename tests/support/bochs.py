"""A machine that runs an x86-64 image on a CPU emulated by Bochs, which unlike QEMU has AVX-512 IFMA.

Each call boots a ROM that enters long mode, calls the function, prints its buffers and powers off.
"""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

from pairsmith.run.machine import ARENA_OFFSET, Machine

_VGA_ROM = Path("/usr/share/vgabios/vgabios.bin")
HAS_BOCHS = bool(shutil.which("bochs")) and _VGA_ROM.exists()

ALL_STATE, NO_512_BIT_STATE = 0xE7, 0x07
"""Values of XCR0: the registers that the operating system says it saves."""

_PAGE = 1 << 21
_TABLES, _IMAGE, _ARENA, _STACK = (n * _PAGE for n in (1, 2, 4, 5))

_ROM = """
.code16
start:
    lgdtl %cs:descriptor - start
    movl $0x40620, %eax; movl %eax, %cr4
    movl ${tables}, %eax; movl %eax, %cr3
    movl $0xc0000080, %ecx; rdmsr; orl $0x100, %eax; wrmsr
    movl $0x80000023, %eax; movl %eax, %cr0
    ljmpl $8, $0xf0000 + long - start
.code64
long:
    # Bochs 2.7 maps a RAM image rightly only if its blocks are first touched in order.
    movl ${tables}, %esi
1:  movb (%rsi), %al; addl $0x1000, %esi; cmpl ${end}, %esi; jne 1b
    xorl %ecx, %ecx; xorl %edx, %edx; movl ${state}, %eax; xsetbv
    movabsq ${stack}, %rsp
    {arguments}
    movabsq ${function}, %rax; callq *%rax
    movabsq ${arena}, %rsi; movl %eax, {size}(%rsi); movl ${size} + 4, %ecx
    movb $'<', %al; outb %al, $0xe9
1:  movb (%rsi), %al; shrb $4, %al; addb $'a', %al; outb %al, $0xe9
    lodsb; andb $15, %al; addb $'a', %al; outb %al, $0xe9
    loop 1b
    movb $'>', %al; outb %al, $0xe9
    movw $0x8900, %dx; leaq off(%rip), %rsi; movl $8, %ecx; rep outsb
off: .ascii "Shutdown"
segments: .quad 0, 0x00209b0000000000
descriptor: .word 15; .long 0xf0000 + segments - start
.org 0xfff0
.code16
    ljmp $0xf000, $0
.org 0x10000
"""

_SETTINGS = """
megs: 32
cpu: model={cpu}, reset_on_triple_fault=0
romimage: file=rom.bin
vgaromimage: file={vga}
optramimage1: file=ram.bin, address={tables:#x}
display_library: term
port_e9_hack: enabled=1
sound: driver=dummy
plugin_ctrl: speaker=0
log: log.txt
"""


class Bochs(Machine):
    def __init__(self, image, directory, cpu="corei7_icelake_u", state=ALL_STATE):
        super().__init__(image)
        self.description = f"on Bochs's {cpu}"
        self._directory, self._state = directory, state
        (directory / "bochsrc").write_text(_SETTINGS.format(cpu=cpu, vga=_VGA_ROM, tables=_TABLES))
        (directory / "commands").write_text("continue\nquit\n")

    def _memory(self, arena):
        """From the page tables on."""
        image, memory = self.image, bytearray(_STACK - _TABLES)
        top, middle, low, high = (_TABLES + 0x1000 * n for n in range(4))
        entries = {top: middle | 3, middle: low | 3, middle + 8 * (image.base >> 30): high | 3}
        entries |= {low + 8 * n: n * _PAGE | 0x83 for n in range(_STACK // _PAGE)}
        pages = {0: _IMAGE, _PAGE: _IMAGE + _PAGE, ARENA_OFFSET: _ARENA, ARENA_OFFSET + _PAGE: _STACK}
        entries |= {high + 8 * (offset // _PAGE): page | 0x83 for offset, page in pages.items()}
        parts = {at: struct.pack("<Q", entry) for at, entry in entries.items()}
        parts |= {_IMAGE: image.code, _IMAGE + image.data_address - image.base: image.data, _ARENA: arena}
        for at, content in parts.items():
            memory[at - _TABLES : at - _TABLES + len(content)] = content
        return memory

    def _run(self, *command, check=True):
        return subprocess.run(
            command,
            cwd=self._directory,
            env=os.environ | {"TERM": "vt100"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=check,
            timeout=300,
        ).stdout

    def _execute(self, function, words, arena):
        registers = ("rdi", "rsi", "rdx", "rcx", "r8", "r9")[: len(words)]
        rom = _ROM.format(
            tables=_TABLES,
            end=_STACK,
            state=self._state,
            stack=self.arena_address + 2 * _PAGE,
            arguments="; ".join(f"movabsq ${x}, %{r}" for x, r in zip(words, registers, strict=True)),
            function=self.image.address(function),
            arena=self.arena_address,
            size=len(arena),
        )
        (self._directory / "rom.s").write_text(rom)
        (self._directory / "ram.bin").write_bytes(self._memory(arena))
        self._run("as", "rom.s", "-o", "rom.o")
        self._run("objcopy", "-O", "binary", "-j", ".text", "rom.o", "rom.bin")
        printed = re.search(
            rb"<([a-p]+)>", self._run("bochs", "-q", "-f", "bochsrc", "-rc", "commands", check=False)
        )
        assert printed, f"{function} crashed:\n{(self._directory / 'log.txt').read_text()[-2000:]}"
        after = bytes.fromhex(
            printed[1].translate(bytes.maketrans(b"abcdefghijklmnop", b"0123456789abcdef")).decode()
        )
        return int.from_bytes(after[-4:], "little"), after[:-4]
