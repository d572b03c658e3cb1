"""Times metric queries against an expert's SQL, and a rollup against the tables. Run it with `make bench-metrics`."""

import os
import statistics
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import psycopg2
from psycopg2.extensions import cursor as Cursor  # noqa: N812

HERE = Path(__file__).parent
ROWS = int(os.environ.get("ROWS", "10000000"))
ROUNDS = int(os.environ.get("ROUNDS", "3"))
ROUTES = ("function", "view")
ROLLUP = (
    "SELECT coa.create_rollup('monthly', '{revenue, units}', "
    "'{stores.country, products.category, sales.sold_on:month}')"
)
# A quick query is repeated for this long, so that one slow run of it counts for little.
SHORTEST_SAMPLE_SECONDS = 0.3

Rows = list[tuple[object, ...]]


def timed(cursor: Cursor, query: str) -> tuple[float, Rows]:
    """Milliseconds for one run, and the rows in one order with numbers rounded alike."""
    runs, start = 0, time.perf_counter()
    while runs == 0 or time.perf_counter() - start < SHORTEST_SAMPLE_SECONDS:
        cursor.execute(query)
        runs += 1
    milliseconds = (time.perf_counter() - start) * 1000 / runs
    rows = [tuple(round(float(v), 6) if hasattr(v, "as_integer_ratio") else v for v in row) for row in cursor]
    return milliseconds, sorted(rows)


def medians(cursor: Cursor, queries: dict[str, str], expected: Rows) -> dict[str, float]:
    """Rounds are interleaved, so that a slow spell of the machine falls on every query alike."""
    samples: dict[str, list[float]] = {route: [] for route in queries}
    for _ in range(ROUNDS):
        for route, query in queries.items():
            milliseconds, rows = timed(cursor, query)
            if not rows or rows != expected:
                sys.exit(f"bench: this differs from the expert's SQL: {query}")
            samples[route].append(milliseconds)
    return {route: statistics.median(times) for route, times in samples.items()}


def load(cursor: Cursor) -> None:
    cursor.execute("SELECT to_regnamespace('star')")
    if cursor.fetchone() == (None,):
        print(f"Loading {ROWS} sales", file=sys.stderr)
        command = ["psql", "-q", "-v", "ON_ERROR_STOP=1", "-v", f"rows={ROWS}", "-f", str(HERE / "load.sql")]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    cursor.execute("SET search_path = star")


def main() -> None:
    if "COA_CLUSTER" not in os.environ:
        sys.exit("bench: run this with make bench-metrics")
    cases = tomllib.loads((HERE / "cases.toml").read_text())
    cases = {name: cases[name] for name in sys.argv[1:] or cases}
    connection = psycopg2.connect("")
    connection.autocommit = True
    cursor = connection.cursor()
    load(cursor)

    print("| query | SQL ms | metric_rows ms | ratio | view ms | ratio |\n|---|--:|--:|--:|--:|--:|")
    answers, times = {}, {}
    for name, case in cases.items():
        answers[name] = timed(cursor, case["expert"])[1]
        queries = {route: case[route] for route in ("expert", *ROUTES) if route in case}
        ms = times[name] = medians(cursor, queries, answers[name])
        cells = [f"{ms[route]:.1f} | {ms[route] / ms['expert']:.2f}" if route in ms else " | " for route in ROUTES]
        print(f"| {name} | {ms['expert']:.1f} | {' | '.join(cells)} |", flush=True)
    means = [[ms[route] / ms["expert"] for ms in times.values() if route in ms] for route in ROUTES]
    print(
        "| geometric mean | | " + " | ".join(f"| {statistics.geometric_mean(m):.2f}" if m else "|" for m in means), "|"
    )

    cursor.execute(ROLLUP)
    print("\n| query, with a rollup | metric_rows ms | times faster | view ms | times faster |\n|---|--:|--:|--:|--:|")
    for name, case in cases.items():
        if case.get("rollup"):
            ms = medians(cursor, {route: case[route] for route in ROUTES}, answers[name])
            print(f"| {name} |", *(f"{ms[route]:.1f} | {times[name][route] / ms[route]:.0f} |" for route in ROUTES))
    cursor.execute("SELECT coa.drop_rollup('monthly'); SHOW server_version")
    print(f"\n{ROWS} sales, median of {ROUNDS} rounds, PostgreSQL {cursor.fetchall()[0][0]}, {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
