"""Running `gen` and other programs, and output folders to run them on."""

import contextlib
import io
import subprocess
from types import SimpleNamespace

from pairsmith.cli import main
from pairsmith.emit.folder import write_folder
from pairsmith.emit.package import package
from pairsmith.run.toolchain import installed_versions
from support.libraries import ROOT, generate

TINY = str(ROOT / "tests" / "data" / "tiny.yaml")
CLANG = installed_versions("clang")[0]


def gen(*arguments):
    """Runs a command line in this process. Gives its status, out and err."""
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main.run([str(argument) for argument in arguments])
    return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())


def run(*command, **options):
    """The output of a program that must succeed."""
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, timeout=600, **options
    )
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
    return done.stdout + done.stderr


def output_folder(folder, curve, target, **options):
    """Writes what `gen --no-test` would, from the cache. Gives the paths of the files to compile."""
    library = generate(curve, target, **options)
    write_folder(folder, package(library))
    return [folder / name for name in library.manifest["sources"]]


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
