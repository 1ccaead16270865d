"""Compilers are found, in the promised order, and refused with advice when they cannot serve."""

import shutil

import pytest

from pairsmith.errors import InputError
from pairsmith.run import toolchain
from pairsmith.run.api import Api
from pairsmith.run.build import compile_library
from pairsmith.run.cores import CORES
from pairsmith.run.emulator import Emulator
from support.toy import CORE_NAMES, TOY

find_toolchain = toolchain.find_toolchain.__wrapped__


def builds_working_code(found, directory):
    built = compile_library(TOY, found, directory)
    return Api(built, Emulator(built.image)).call("weigh", *range(1, 11)) == 385


@pytest.mark.parametrize("core", CORE_NAMES)
def test_zig_serves_when_the_path_is_empty(core, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", "")
    found = find_toolchain(CORES[core])
    assert found.description.startswith("ziglang")
    assert builds_working_code(found, tmp_path)


@pytest.mark.parametrize("core", CORE_NAMES)
def test_gcc_serves_when_named(core, tmp_path):
    found = find_toolchain(CORES[core], CORES[core].gcc)
    assert "(GCC" in found.description
    assert builds_working_code(found, tmp_path)


def test_takes_the_newest_clang_that_works(monkeypatch, tmp_path):
    for name in ("clang-9", "clang-30"):
        (tmp_path / name).symlink_to(toolchain.installed_versions("clang")[0])
    (tmp_path / "clang").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_toolchain(CORES["armv7"]).description.startswith("clang-30")


@pytest.mark.parametrize(
    ("cc", "message"),
    [
        ("no-such-compiler", "was not found"),
        ("", "was not found"),
        ("'", "was not found"),
        ("true", "neither GCC nor clang"),
        ("aarch64-linux-gnu-gcc", "(?s)cannot build for cortex-m4.*arm-none-eabi-gcc"),
    ],
)
def test_refuses_a_compiler_that_cannot_serve(cc, message):
    with pytest.raises(InputError, match=message):
        find_toolchain(CORES["cortex-m4"], cc)


def test_says_what_to_do_without_any_compiler(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(toolchain, "_zig", lambda: None)
    with pytest.raises(InputError, match="--no-test"):
        find_toolchain(CORES["armv7"])
