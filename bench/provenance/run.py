"""Times provenance at two sizes, and templates and limits beside plain SPARQL. Run it with `make bench-provenance`."""

import json
import os
import statistics
import sys
import time

import psycopg2
from psycopg2.extensions import cursor as Cursor  # noqa: N812

TABLES = int(os.environ.get("TABLES", "300"))
ROUNDS = int(os.environ.get("ROUNDS", "3"))
COLUMNS = 10
ASSERTIONS_PER_TABLE = 3
LOOKUP = "SELECT ?value { ?row a :T1 ; :id $id ; :c1 ?value }"
PROVENANCE_QUERIES = {
    "`get_primary_sources`": """SELECT * FROM coa.run_template('get_primary_sources', '{"entity": ":T1"}')""",
    "`get_unvalidated_results`": """SELECT * FROM coa.run_template('get_unvalidated_results', '{"run": "run 1"}')""",
    "`trace_revision`": """SELECT * FROM coa.run_template('trace_revision', '{"entity": ":T1"}')""",
    "`lineage`": "SELECT * FROM coa.lineage('total')",
    "`record_assertion`": """SELECT coa.record_assertion('Noted.', '{"row": "t1/1"}')""",
}


def milliseconds(cursor: Cursor, query: str, runs: int) -> float:
    start = time.perf_counter()
    for _ in range(runs):
        cursor.execute(query)
    if cursor.rowcount < 1:
        sys.exit(f"bench: this returns nothing: {query}")
    return (time.perf_counter() - start) * 1000 / runs


def load(cursor: Cursor, tables: int) -> None:
    """A namespace in which every column has a comment and every table a join, left open as its reader."""
    schema = f"size_{tables}"
    cursor.execute(f"RESET ROLE; CREATE SCHEMA {schema}; SET coa.namespace = {schema}")
    for table in range(1, tables + 1):
        name = f"{schema}.t{table}"
        columns = ", ".join(f"c{column} integer DEFAULT {column}" for column in range(1, COLUMNS - 1))
        comments = "".join(f"COMMENT ON COLUMN {name}.c{column} IS 'About it';" for column in range(1, COLUMNS - 1))
        cursor.execute(f"""
            CREATE TABLE {name} (id integer PRIMARY KEY, t1_id integer REFERENCES {schema}.t1, {columns});
            INSERT INTO {name} VALUES (1, 1); {comments}""")
    cursor.execute(f"""
        SELECT coa.quickstart('{schema}');
        SELECT coa.create_metric('total', 'sum(t1.c1)'), coa.grant_access('agent', 'reader');
        GRANT USAGE ON SCHEMA {schema} TO agent; GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO agent;
        SELECT coa.record_assertion('Finding ' || n, jsonb_build_object('column', format('t%s.c1', n % {tables} + 1)),
                                    'run ' || n / 10)
        FROM generate_series(1, {tables * ASSERTIONS_PER_TABLE}) AS n;
        ANALYZE; SET ROLE agent""")


def compare_sizes(cursor: Cursor) -> None:
    times: dict[str, list[float]] = {name: [] for name in PROVENANCE_QUERIES}
    for tables in (TABLES // 10, TABLES):
        load(cursor, tables)
        for name, query in PROVENANCE_QUERIES.items():
            times[name].append(statistics.median(milliseconds(cursor, query, 1) for _ in range(ROUNDS)))
    print(f"| ms | {TABLES // 10} tables | {TABLES} tables | Ratio |\n|---|--:|--:|--:|")
    for name, (small, large) in times.items():
        print(f"| {name} | {small:.0f} | {large:.0f} | {large / small:.1f} |")


def compare_routes(cursor: Cursor) -> None:
    cursor.execute("RESET ROLE; CREATE ROLE limited IN ROLE agent")
    limits = {"predicates": ["a", ":id", ":c1"], "max_rows": 10, "max_cost": 1000, "timeout_ms": 10000}
    cursor.execute("SELECT coa.limit_role('limited', %s)", [json.dumps(limits)])
    for name, options in (("as_caller", {}), ("as_owner", {"run_as": "owner", "roles": ["agent"]})):
        cursor.execute(
            """SELECT coa.create_template(%s, %s, '{"id": "integer"}', options => %s)""",
            [name, LOOKUP, json.dumps(options)],
        )
    plain = f"""SELECT * FROM coa.sparql('{LOOKUP}', '{{"id": 1}}')"""
    routes = {
        "`coa.sparql`": ("agent", plain),
        "the same, with a list and three caps": ("limited", plain),
        "a template": ("agent", """SELECT * FROM coa.run_template('as_caller', '{"id": 1}')"""),
        "a template that runs as its owner": ("agent", """SELECT * FROM coa.run_template('as_owner', '{"id": 1}')"""),
    }
    samples: dict[str, list[float]] = {route: [] for route in routes}
    for _ in range(ROUNDS * 3):
        for route, (role, query) in routes.items():
            cursor.execute(f"SET ROLE {role}")
            samples[route].append(milliseconds(cursor, query, 200))
    baseline = statistics.median(samples["`coa.sparql`"])
    print("\n| One row by its key | ms | Ratio |\n|---|--:|--:|")
    for route, times in samples.items():
        print(f"| {route} | {statistics.median(times):.2f} | {statistics.median(times) / baseline:.2f} |")


def main() -> None:
    connection = psycopg2.connect("")
    connection.autocommit = True
    with connection.cursor() as cursor:
        cursor.execute("CREATE EXTENSION coa; CREATE ROLE agent")
        compare_sizes(cursor)
        compare_routes(cursor)


if __name__ == "__main__":
    main()
