"""Scores the reader on the shared question sets, and times it. Run it through `make bench-questions`.

The arguments are steps: load, score and time. With `developed` among them, the unread databases are left alone.
"""

import importlib
import os
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import psycopg2

SHARED = Path(os.environ.get("COA_SHARED") or "../shared").resolve()
SETS = ["spider_dev", "sql_eval", "unanswerable/sql_eval"]
# The grammar was developed on the questions of these alone.
DEVELOPED_ON = {"car_1", "concert_singer", "network_1", "pets_1", "voter_1", "academic", "broker", "restaurants"}
SCALE_QUESTIONS = [
    "How many parcels are there?",
    "average weight of parcels per depot",
    "Which depot has the most parcels?",
    "names of depots with no parcels heavier than 10",
]
REPEATS = 5


def load(cursor: Any, names: set[str]) -> None:
    cursor.execute("CREATE EXTENSION IF NOT EXISTS coa")
    for name in sorted(names):
        subprocess.run(["psql", "-qf", SHARED / "databases" / f"{name}.sql"], check=True, stdout=subprocess.DEVNULL)
        cursor.execute("ANALYZE; SELECT coa.quickstart(%s)", [name])


def load_scale(cursor: Any, tables: int) -> None:
    """Two tables that the questions are about, in a tree of others with the same columns."""
    cursor.execute(f"""
        CREATE SCHEMA scale{tables}; SET search_path = scale{tables};
        CREATE TABLE depots (id int PRIMARY KEY, name text);
        CREATE TABLE parcels (id int PRIMARY KEY, depot_id int REFERENCES depots, weight numeric)""")
    names = ["depots"]
    for i in range(tables - 2):
        names.append("thing_" + "".join("bcdfghjklm"[int(digit)] for digit in f"{i:03}"))
        columns = f"id int PRIMARY KEY, name text, weight numeric, parent_id int REFERENCES {names[i // 3]}"
        cursor.execute(f"CREATE TABLE {names[-1]} ({columns})")
    cursor.execute("SELECT coa.quickstart(%s, '{\"profile\": false}')", [f"scale{tables}"])


def reading_time(cursor: Any, question: str, namespace: str) -> float | None:
    """Milliseconds to read and compile, look-ups apart. None for a question that is not answered."""
    times = []
    for _ in range(REPEATS):
        cursor.execute("SELECT status, trace FROM coa.ask(%s, %s, %s)", [question, '{"execute": false}', namespace])
        status, trace = cursor.fetchone()
        if status != "answered":
            return None
        times.append(sum(step["duration_ms"] for step in trace if step["step"] in {"read", "compile"}))
    return statistics.median(times)


def planning_time(cursor: Any, question: dict[str, Any]) -> float:
    cursor.execute("SELECT set_config('search_path', %s, false)", [question["db"]])
    times = []
    for _ in range(REPEATS):
        cursor.execute("EXPLAIN (SUMMARY, FORMAT JSON) " + question["sql"])
        times.append(cursor.fetchone()[0][0]["Planning Time"])
    return statistics.median(times)


def report_times(cursor: Any, questions: list[dict[str, Any]]) -> None:
    pairs = [
        (ours, planning_time(cursor, q)) for q in questions if (ours := reading_time(cursor, q["question"], q["db"]))
    ]
    ours, planning = (statistics.median(times) for times in zip(*pairs, strict=True))
    ratio = statistics.median(a / b for a, b in pairs)
    print(f"{len(pairs)} answered: reading {ours:.2f} ms, planning {planning:.3f} ms, median ratio {ratio:.1f}")
    small, large = (sum(reading_time(cursor, q, f"scale{n}") for q in SCALE_QUESTIONS) for n in (10, 1000))
    print(f"scale: {small:.2f} ms at 10 tables, {large:.2f} at 1,000, ratio {large / small:.1f}")


def main() -> None:
    if not SHARED.is_dir():
        print(f"skipped: no shared data at {SHARED}")
        return
    sys.path.insert(0, str(SHARED))
    score = importlib.import_module("score")
    sets = {name: score.load(SHARED / "questions" / f"{name}.jsonl") for name in SETS}
    connection = psycopg2.connect("", options="-c TimeZone=UTC")
    connection.autocommit = True
    cursor = connection.cursor()
    steps = sys.argv[1:]
    if set(steps) <= {"developed"}:
        steps += ["load", "score", "time"]
    halves = {"developed on": True, "unread": False}
    if "developed" in steps:
        del halves["unread"]
        sets = {name: [q for q in questions if q["db"] in DEVELOPED_ON] for name, questions in sets.items()}
    if "load" in steps:
        load(cursor, {q["db"] for questions in sets.values() for q in questions})
    if "load" in steps and "time" in steps:
        load_scale(cursor, 10)
        load_scale(cursor, 1000)
    for name, questions in sets.items() if "score" in steps else ():
        for half, is_own in halves.items():
            tally = Counter(score.judge(cursor, q) for q in questions if (q["db"] in DEVELOPED_ON) == is_own)
            print(f"{name}, {half}: {score.summary(tally)}")
    if "time" in steps:
        report_times(cursor, sets["spider_dev"] + sets["sql_eval"])


if __name__ == "__main__":
    main()
