"""Marks that several test files share."""

import os

import pytest

EVERY_BUILD = bool(os.environ.get("PAIRSMITH_EVERY_BUILD"))
exhaustive = pytest.mark.skipif(not EVERY_BUILD, reason="runs in `make test-every-build`")
