"""Text from a spec, and the spec's file name, stay text in everything that is generated."""

import json
import re
from html.parser import HTMLParser

import pytest
import yaml

from pairsmith.cli.main import run

CURVE = "family: bn\nu: -2^15 + 2^13 + 2^9 + 2\n"
HOSTILE = (
    'PLANTED */ PLANTED /* "PLANTED" ]] ]=] ${PLANTED} $(PLANTED) `PLANTED` {{ 6 * 7007 }} --> '
    "<script>PLANTED</script> &lt;\n#error PLANTED\r.err PLANTED\u2028PLANTED \u202e *\\\n/ PLANTED ??/"
)
DATA = {"README.md", "manifest.json", "spec.yaml", "library.json"}


@pytest.fixture
def spec(tmp_path):
    path = tmp_path / "$(run) '..; <b>#error.yaml"
    path.write_text(CURVE + f"note: {json.dumps(HOSTILE)}\nsource: {json.dumps(HOSTILE)}\n")
    return path


def outside_comments(name, text):
    comment = r"/\*.*?\*/" if name.endswith((".c", ".h", ".S", ".ld")) else r"#[^\n]*"
    return re.sub(comment, "", text, flags=re.DOTALL)


@pytest.mark.parametrize("target", ["x86-64", pytest.param("cortex-m4", marks=pytest.mark.matrix)])
def test_in_a_generated_folder(spec, target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run(["--curve", str(spec), "--target", target, "--no-test"]) == 0
    (folder,) = (tmp_path / "generated").iterdir()
    files = {str(p.relative_to(folder)): p.read_text("utf-8") for p in folder.rglob("*") if p.is_file()}
    assert "PLANTED" in files["README.md"]
    for name, text in files.items():
        assert re.fullmatch(r"[\w./-]+", f"{folder.name}/{name}", re.ASCII)
        assert not re.search("42042|<script|\u202e|\\?\\?/", text), name
        assert name in DATA or "PLANTED" not in outside_comments(name, text), name
    assert json.loads(files["manifest.json"])["spec"] == yaml.safe_load(files["spec.yaml"])
    assert json.loads(files["library.json"])


def test_in_the_html_report(spec, tmp_path):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert "PLANTED" not in repr((tag, attributes))

        def handle_data(self, data):
            assert "PLANTED" not in data or self.cdata_elem is None

    report = tmp_path / "report.html"
    assert run(["count", "--curve", str(spec), "--html", str(report)]) == 0
    assert "run-b-error" in report.read_text("utf-8")
    Reader().feed(report.read_text("utf-8"))
