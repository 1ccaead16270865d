"""Marks that several test files share."""

import os

import pytest

EVERY_BUILD = pytest.mark.skipif(
    not os.environ.get("PAIRSMITH_EVERY_BUILD"), reason="set PAIRSMITH_EVERY_BUILD"
)
