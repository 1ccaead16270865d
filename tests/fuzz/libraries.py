"""Fuzzes generated libraries with libFuzzer, each beside a peer where one has the curve.

python tests/fuzz/libraries.py SECONDS [CURVE ...]; the seconds are for each curve.
"""

import subprocess
import sys

from bench.contenders import PEER_CURVES, PEERS, crates
from support.fuzzing import FOUND, SANITISERS, SOURCES, build_fuzzer, target_source, write_seeds
from support.libraries import ROOT, generate

PEER_OF = {"bls12-381": "blst", "alt-bn128": "mcl", "bn254": "mcl", "sm9": None}


def peer_arguments(peer):
    headers = (
        crates()["blst"] / "blst" / "bindings" if peer == "blst" else crates()["mcl_rust"] / "mcl" / "include"
    )
    return [SOURCES / f"{peer}.c", f"-I{headers}", PEERS / "rust" / "target" / "release" / "libpeers.a"]


def fuzz(curve, seconds):
    library, peer, directory = generate(curve, "x86-64"), PEER_OF.get(curve), ROOT / "build" / "fuzz" / curve
    files = {**library.files, "target.c": target_source(library, peer, peer and PEER_CURVES[peer][curve])}
    fuzzer = build_fuzzer(directory, files, [*SANITISERS, *(peer_arguments(peer) if peer else ())])
    write_seeds(library, directory / "corpus")
    FOUND.mkdir(exist_ok=True)
    flags = [f"-max_total_time={seconds}", "-max_len=1200", f"-artifact_prefix={FOUND}/{curve}."]
    return subprocess.run([fuzzer, directory / "corpus", *flags], check=False).returncode


if __name__ == "__main__":
    sys.exit(any(fuzz(curve, int(sys.argv[1])) for curve in sys.argv[2:] or PEER_OF))
