"""Where the templates, specs and C runtime are: inside the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1]

TEMPLATES = _ROOT / "templates"
SPECS = _ROOT / "specs"
RUNTIME = _ROOT / "runtime"
