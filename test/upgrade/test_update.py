"""A database filled by the commit FROM equals a fresh one after ALTER EXTENSION coa UPDATE."""

import os
import re
import runpy
from contextlib import closing

from definitions import definitions
from support import CHECKOUT, Database, run


def install(checkout):
    jobs = os.environ.get("JOBS", "1")
    run("make", "-C", checkout, f"-j{jobs}", "install", f"DESTDIR={os.environ['COA_CLUSTER']}/install")


def without_random_names(lines):
    return [re.sub(r"_[0-9a-f]{8,}", "", str(line)) for line in lines]


def test_an_updated_database_equals_a_fresh_one(new_database):
    commit = run("git", "-C", CHECKOUT, "rev-parse", "--verify", f"{os.environ.get('FROM', 'HEAD')}^{{commit}}").strip()
    older = CHECKOUT / "build/older" / commit
    if not older.exists():
        run("git", "clone", "--no-checkout", CHECKOUT, older)
    run("git", "-C", older, "checkout", "--detach", commit)
    # Only the older commit knows which features it had.
    in_use = runpy.run_path(str(older / "test/server/in_use.py"))

    install(older)
    filled = new_database()
    in_use["fill"](filled)
    before = in_use["answers"](filled)
    stored = {name: len(rows) for name, rows in in_use["catalog"](filled).items()}

    install(CHECKOUT)
    with closing(Database(filled.name)) as updated:
        updated.execute("ALTER EXTENSION coa UPDATE")
        assert in_use["answers"](updated) == before
        after = in_use["catalog"](updated)
        assert {name: count for name, count in stored.items() if len(after[name]) < count} == {}

        fresh = new_database()
        in_use["fill"](fresh)
        assert in_use["answers"](fresh) == before
        assert without_random_names(definitions(updated)) == without_random_names(definitions(fresh))
