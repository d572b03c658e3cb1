"""A few seconds of `make test-soak`."""

import soak


def test_answers_hold_while_everything_changes(db):
    soak.load(db)
    assert soak.Soak(db).run(connections=8, seconds=3).total() > 0
