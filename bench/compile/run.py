"""Times the compiling of metric queries: against MetricFlow on its test model, and at 50 and 5,000 metrics.

Usage: make bench-compile [T='metricflow|scale']
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from dbt_samples import load_test_model
from support import CHECKOUT, Session

ROUNDS = int(os.environ.get("ROUNDS", "3"))
SIZES = (50, 5000)
FACTS = 10
QUERIES = 50


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def compile_query(session: Session, namespace: str, metrics: list[str], dimensions: list[str]) -> str:
    return session.value("SELECT coa.metrics_to_sql(%s, %s, namespace => %s)", (metrics, dimensions, namespace))


def against_metricflow(database: str) -> None:
    from reference import Reference

    shared = CHECKOUT / Path(os.environ.get("COA_SHARED") or "../shared")
    if not shared.is_dir():
        print(f"skipped: no shared data at {shared}; set COA_SHARED to its directory")
        return
    session = Session(database)
    document = load_test_model(session, shared)
    session.execute("SELECT coa.quickstart('test_model')")
    session.execute("SELECT coa.import_metrics(%s, namespace => 'test_model')", (document,))
    imported = set(session.column("SELECT name FROM coa.metrics WHERE namespace = 'test_model'"))
    reference = Reference(document, "test_model")

    # A first pass finds the finest grain that MetricFlow allows for each metric, and warms both up.
    grains = {}
    for metric in sorted(imported & set(reference.metrics)):
        grains[metric] = next(grain for grain in ("day", "month") if reference.sql([metric], [f"metric_time__{grain}"]))
        compile_query(session, "test_model", [metric], [f"metric_time:{grains[metric]}"])
    theirs, new, repeated = [], [], []
    for metric, grain in grains.items():
        with_metricflow = partial(reference.sql, [metric], [f"metric_time__{grain}"])
        # A connection keeps the SQL of a query, so another alias is what makes it compile again.
        aliased = ([f"metric_time:{grain} AS time_{number}"] for number in range(ROUNDS))
        with_coa = [partial(compile_query, session, "test_model", [metric], dimensions) for dimensions in aliased]
        theirs.append(statistics.median(milliseconds(with_metricflow) for _ in range(ROUNDS)))
        new.append(statistics.median(map(milliseconds, with_coa)))
        repeated.append(statistics.median(milliseconds(with_coa[-1]) for _ in range(ROUNDS)))
    print(f"| {len(theirs)} queries | MetricFlow ms | coa ms | MetricFlow / coa | Lowest | Highest |")
    print("|---|--:|--:|--:|--:|--:|")
    for case, ours in (("new to coa", new), ("repeated", repeated)):
        ratios = [slow / fast for slow, fast in zip(theirs, ours, strict=True)]
        means = (statistics.geometric_mean(figures) for figures in (theirs, ours, ratios))
        print("| {} | {:.1f} | {:.3f} | {:.0f} | {:.0f} | {:.0f} |".format(case, *means, min(ratios), max(ratios)))
    print()


def expression_of(number: int) -> str:
    """Three in five are aggregates, one is a ratio and one a rolling window."""
    fact = f"fact_{number // 5 % FACTS}"
    kinds = (
        f"SUM({fact}.amount * {number + 1})",
        f"COUNT(DISTINCT {fact}.shop_id)",
        f"SUM({fact}.amount) FILTER (WHERE {fact}.amount > {number})",
        f"metric_{number - 3} / metric_{number - 2}",
        f"rolling(metric_{number - 4}, '7 days')",
    )
    return kinds[number % len(kinds)]


def model_of(size: int) -> str:
    day = {"name": "day", "expression": "day", "dimension": {"is_time": True}}
    datasets = [{"name": f"fact_{fact}", "source": f"scale.fact_{fact}", "fields": [day]} for fact in range(FACTS)]
    metrics = [{"name": f"metric_{number}", "expression": expression_of(number)} for number in range(size)]
    return json.dumps({"semantic_model": [{"name": "scale", "datasets": datasets, "metrics": metrics}]})


def at_two_sizes(database: str) -> None:
    session = Session(database)
    session.execute("CREATE SCHEMA scale; CREATE TABLE scale.shop (id integer PRIMARY KEY, region text)")
    for fact in range(FACTS):
        session.execute(
            f"CREATE TABLE scale.fact_{fact}"
            " (id integer PRIMARY KEY, shop_id integer REFERENCES scale.shop, day date, amount numeric)"
        )
    times: dict[str, dict[int, list[float]]] = {
        case: {size: [] for size in SIZES} for case in ("import", "first query of a connection", "new", "repeated")
    }
    for size in SIZES:
        session.execute("SELECT coa.quickstart('scale', namespace => %s)", (f"of_{size}",))
        arguments = (model_of(size), f"of_{size}")
        load = partial(session.execute, "SELECT count(*) FROM coa.import_metrics(%s, namespace => %s)", arguments)
        times["import"][size].append(milliseconds(load))
    for _ in range(ROUNDS * 3):
        for size in SIZES:
            fresh = Session(database)
            queries = [
                partial(compile_query, fresh, f"of_{size}", [f"metric_{number}"], ["metric_time:month", "shop.region"])
                for number in range(QUERIES)
            ]
            times["first query of a connection"][size].append(milliseconds(queries[0]))
            times["new"][size].append(statistics.mean(map(milliseconds, queries[1:])))
            times["repeated"][size].append(statistics.mean(map(milliseconds, queries[1:])))
            fresh.close()
    print(f"| Case | {SIZES[0]} metrics, ms | {SIZES[1]} metrics, ms | Ratio |\n|---|--:|--:|--:|")
    for case, by_size in times.items():
        few, many = (statistics.median(by_size[size]) for size in SIZES)
        print(f"| {case} | {few:.3f} | {many:.3f} | {many / few:.2f} |")


def main() -> None:
    Session("postgres").execute("CREATE DATABASE compile")
    Session("compile").execute("CREATE EXTENSION coa")
    benchmarks = {"metricflow": against_metricflow, "scale": at_two_sizes}
    for name in sys.argv[1:] or benchmarks:
        benchmarks[name]("compile")


if __name__ == "__main__":
    main()
