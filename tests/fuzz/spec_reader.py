"""Fuzzes the spec reader with Atheris: any bytes give a curve that completes to itself, or an InputError.

python tests/fuzz/spec_reader.py CORPUS_FOLDER -max_total_time=600
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["pairsmith"]):
    from pairsmith.curve.load import canonical_yaml, curve_from_text, load_curve
    from pairsmith.errors import InputError

SEEDS = (
    "family: bn\nu: 32871\nb: 3\ntower: [i^2 = -1, v^3 = 6 + i, w^2 = v]\ntwist: D-type\ng1: {x: 1, y: 2}\n",
    "p: (u^4 - 2u^3 + 2u^2 + 2u + 1)/4\nr: \\frac{u^{2} + 1}{2}\nu: \u221216_777_229\nnote: 'a'\n",
    "prime: 36x\u2074 + 36x**3 + 24x^2 + 6x + 1\norder: 36x^4 + 36x^3 + 18x^2 + 6x + 1\nseed: 0x8067\n",
    "name: a-b\nfamily: BLS-12\nu: 4273\npairing: tate\nencodings: [zcash]\nsecurity_bits: 9\nformat: 1\n",
    "characteristic: 3\nfield_polynomial: x^163 + x^80 - 1\nb: 1\norder: (3^163 - 3^82 + 1)/7\n",
)


def read(data, path):
    path.write_bytes(data)
    try:
        curve = load_curve(str(path))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert curve_from_text(canonical_yaml(curve.spec), "again.yaml").spec == curve.spec


def main():
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for at, text in enumerate(SEEDS):
        (corpus / f"seed{at}").write_text(text, "utf-8")
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-max_len=600", "-timeout=60", f"-artifact_prefix={corpus}-"]
        atheris.Setup([*sys.argv, *flags], lambda data: read(data, Path(folder) / "fuzzed.yaml"))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
