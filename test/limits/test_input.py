"""The limits on what a caller sends, or has the server make."""

import re
from pathlib import Path

import psycopg2
import pytest

from cases import LIMITS
from statements import just_below

# Input far above one limit may pass another too, so each case names the words of its own error.
REFUSALS = dict(line.split(" | ") for line in Path(__file__).with_name("refusals.txt").read_text().splitlines())


@pytest.mark.parametrize("name", LIMITS)
def test_below(capped, name):
    limit = LIMITS[name]
    capped(limit.statement(just_below(limit.value)), limit.setup(just_below(limit.value)))


@pytest.mark.parametrize("name", LIMITS)
def test_above(capped, name):
    limit = LIMITS[name]
    size = int(limit.value * limit.far)
    with pytest.raises(psycopg2.Error) as refusal:
        capped(limit.statement(size), limit.setup(size))
    assert re.fullmatch(limit.state, refusal.value.pgcode or ""), str(refusal.value)[:300]
    assert REFUSALS[name] in str(refusal.value)
