"""Imports dbt's two sample projects, and holds each metric against MetricFlow's SQL under several groupings.

Usage: make test-metricflow [T='METRIC...']
"""

import math
import os
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path

import psycopg2

from dbt_samples import load_test_model, load_tutorial
from reference import SPINES, Reference
from support import CHECKOUT, Session

# MetricFlow lists periods for as long as its table of them goes on, so both answers are cut to these years, which
# start on a Monday and end on a Sunday.
YEARS = (datetime(2018, 1, 1), datetime(2024, 1, 1))
HOURS = (datetime(2019, 12, 30), datetime(2020, 1, 10))

# Each dimension as MetricFlow and as coa name it.
TIMES = {f"metric_time__{grain}": f"metric_time:{grain}" for grain in ("hour", "day", "week", "month", "year")}
TUTORIAL = {
    "transaction__is_large": "transactions.is_large",
    "customer__customer_country": "customers.customer_country",
    "customer__country__region": "countries.region",
}
TEST_MODEL = {
    "booking__is_instant": "fct_bookings.is_instant",
    "listing__country_latest": "dim_listings_latest.country_latest",
    "user__home_state_latest": "dim_users_latest.home_state_latest",
    "account__account_type": "fct_accounts.account_type",
    "visit__referrer_id": "fct_visits.referrer_id",
}
PROJECTS = {"tutorial": (load_tutorial, TUTORIAL), "test_model": (load_test_model, TEST_MODEL)}

# These count in the periods of a calendar table that is not among the samples. Their import must say so.
OF_CUSTOM_CALENDAR = {"bookings_alien_day_over_alien_day", "bookings_offset_alien_day", "bookings_offset_one_alien_day"}


def is_known_to_differ(metric, grouping):
    """docs/conformance.md gives the reasons. These are still run, printed and counted as differing."""
    if metric.startswith("visit_buy_conversion"):
        return "visit__referrer_id" in grouping or (bool(grouping) and "monthly" in metric)
    return metric == "subdaily_offset_grain_to_date_metric" and "metric_time__hour" not in grouping


def uneven_grains(reference, metric):
    """MetricFlow moves the start of each period by an offset, which finds no period, or one twice, at these grains."""
    uneven = {"month": {"week", "year"}, "year": {"week"}}
    grains = set()
    for units in reference.offsets(metric):
        grains.update(*(uneven.get(unit, ()) for unit in units), {"week", "month", "year"} if len(units) > 1 else ())
    return {f"metric_time__{grain}" for grain in grains}


def groupings(dimensions, skipped):
    yield []
    yield from ([name] for name in TIMES | dimensions if name not in skipped)
    yield from (["metric_time__day", name] for name in dimensions)


def span_of(grouping):
    if not grouping or grouping[0] not in TIMES:
        return None
    return HOURS if grouping[0] == "metric_time__hour" else YEARS


def values_by_group(rows, span):
    """A group with no value counts as no group."""
    values = {}
    for *group, value in rows:
        if span and group[0] is not None:
            group[0] = datetime(*group[0].timetuple()[:6])
        if value is not None and (not span or (group[0] is not None and span[0] <= group[0] < span[1])):
            assert tuple(group) not in values, f"group {group} comes twice"
            values[tuple(group)] = float(value)
    return values


def differences(expected, actual):
    # MetricFlow fills an empty day once, under a null dimension, and coa for each value of the dimension.
    filled = {group: 0.0 for group in expected.keys() ^ actual.keys() if len(group) > 1}
    expected, actual = filled | expected, filled | actual
    return [
        f"{', '.join(map(str, group))}: MetricFlow {expected.get(group)}, coa {actual.get(group)}"
        for group in expected | actual
        if not math.isclose(expected.get(group, math.nan), actual.get(group, math.nan), rel_tol=1e-9, abs_tol=1e-9)
    ]


def coa_answers(session, project, metric, dimensions, span):
    """The rows from each of the two namespaces, or from one where their SQL is the same."""
    condition = span and f"metric_time >= '{span[0]}' AND metric_time < '{span[1]}'"
    call = "SELECT coa.metrics_to_sql(%s, %s::text[], %s, namespace => %s)"
    queries = {session.value(call, ([metric], dimensions, condition, name)) for name in (project, f"{project}_again")}
    return map(session.rows, queries)


def compare_metric(session, reference, project, metric, tally):
    """Whether it agrees under every grouping, both as imported and after an export and a second import."""
    names = TIMES | PROJECTS[project][1]
    before = tally.copy()
    for grouping in groupings(PROJECTS[project][1], uneven_grains(reference, metric)):
        if (sql := reference.sql([metric], grouping)) is None:
            continue
        span = span_of(grouping)
        expected = values_by_group(session.rows(sql), span)
        tally.update(queries=1, values=len(expected))
        try:
            answers = coa_answers(session, project, metric, [names[name] for name in grouping], span)
            faults = [fault for rows in answers for fault in differences(expected, values_by_group(rows, span))]
        except psycopg2.Error as error:
            faults = [error.diag.message_primary]
        if faults:
            tally.update(differing=1, failed=int(not is_known_to_differ(metric, grouping)))
            print(f"{project}: {metric} by {grouping}: {len(faults)} differ, such as {faults[0]}", flush=True)
    return tally["differing"] == before["differing"] and tally["queries"] > before["queries"]


def compare_project(session, shared, project, wanted):
    document = PROJECTS[project][0](session, shared)
    for namespace in (project, f"{project}_again"):
        session.execute("SELECT coa.quickstart(%s, namespace => %s)", (project, namespace))
    left_out = session.column(
        "SELECT name FROM coa.import_metrics(%s, namespace => %s) WHERE kind = 'metric' AND status = 'not imported'",
        (document, project),
    )
    session.execute(
        "SELECT coa.import_metrics(coa.export_metrics(namespace => %s), namespace => %s)", (project, f"{project}_again")
    )
    reference = Reference(document, project)
    metrics = [metric for metric in reference.metrics if not wanted or metric in wanted]
    tally = Counter()
    for metric in metrics:
        if metric in left_out:
            tally.update(left_out=1, failed=int(metric not in OF_CUSTOM_CALENDAR))
            print(f"{project}: {metric} is not imported")
        else:
            tally.update(agreed=int(compare_metric(session, reference, project, metric, tally)))
    return tally + Counter(metrics=len(metrics))


def main():
    shared = CHECKOUT / Path(os.environ.get("COA_SHARED") or "../shared")
    if not shared.is_dir():
        print(f"skipped: no shared data at {shared}; set COA_SHARED to its directory")
        return 0
    Session("postgres").execute("CREATE DATABASE metricflow")
    session = Session("metricflow")
    session.execute(f"CREATE EXTENSION coa; SET jit = off; {SPINES}")
    tallies = {project: compare_project(session, shared, project, sys.argv[1:]) for project in PROJECTS}

    print("\n| Project | Metrics | Agree | Not imported | Queries | Queries that differ | Values |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for project, tally in tallies.items():
        cells = (str(tally[key]) for key in ("metrics", "agreed", "left_out", "queries", "differing", "values"))
        print(f"| {project} | {' | '.join(cells)} |")
    return int(any(tally["failed"] for tally in tallies.values()))


if __name__ == "__main__":
    sys.exit(main())
