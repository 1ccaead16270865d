"""Every public function under ASan and UBSan, on the fuzzer's seeds and on the inputs that it has found."""

import re
import subprocess

import pytest

from support.fuzzing import FOUND, SANITISERS, build_fuzzer, target_source, write_seeds
from support.libraries import generate
from support.marks import exhaustive
from support.protocols import HOST


def replay(library, files, directory, flags):
    """With the kernels in C, where the sanitisers can see them."""
    files = {name: text for name, text in files.items() if not name.endswith(".S")}
    flags = [*flags, f"-D{library.prefix.upper()}_PORTABLE"]
    fuzzer = build_fuzzer(directory, {**files, "target.c": target_source(library)}, flags)
    write_seeds(library, directory / "corpus")
    inputs = [*sorted((directory / "corpus").iterdir()), *FOUND.glob(f"{library.curve.name}.*")]
    return subprocess.run([fuzzer, *inputs], cwd=directory, capture_output=True, text=True, check=False)


def test_the_target_calls_every_public_function():
    library = generate("bls12-381", HOST)
    declared = set(re.findall(r"bls12_381_(\w+)\(", library.files["bls12_381.h"]))
    assert declared == set(re.findall(r"API\((\w+)\)\(", target_source(library)))


@pytest.mark.matrix
@pytest.mark.parametrize(
    "name",
    [
        "bls12-381",
        *(pytest.param(name, marks=exhaustive) for name in ("bn254", "alt-bn128", "sm9", "mnt6-224")),
    ],
)
def test_the_sanitisers_find_nothing(name, tmp_path):
    library = generate(name, HOST)
    result = replay(library, library.files, tmp_path, SANITISERS)
    assert result.returncode == 0, result.stderr[-3000:]


@pytest.mark.matrix
def test_a_decoder_that_reads_too_much_is_caught(tmp_path):
    library = generate("bn254", HOST)
    faulty = library.files["bn254.c"].replace("len != BN254_G1_BYTES", "len < BN254_G1_BYTES - 1")
    result = replay(
        library, {**library.files, "bn254.c": faulty}, tmp_path, ["-O0", "-fsanitize=fuzzer,address"]
    )
    assert "heap-buffer-overflow" in result.stderr
