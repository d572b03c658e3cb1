"""Connections of several roles check their answers while others change what the answers rest on."""

import itertools
import random
import threading
from collections import Counter
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from psycopg2 import errors

from support import Session

TENANTS = 4
DENIED = "denied"


def load(db):
    db.execute(Path(__file__).with_name("soak.sql").read_text() + revised_ledgers(0))


def revised_ledgers(edition):
    return f"""
        SELECT coa.add_document(role, 'Ledger {edition} of ' || role, jsonb_build_object('roles', ARRAY[role]))
        FROM generate_series(0, {TENANTS - 1}) AS n, concat('tenant_', n) AS role"""


def sparql(query):
    return f"SELECT n FROM coa.sparql_rows($${query}$$) AS (n numeric)"


def metric(formula, dimensions=""):
    return f"SELECT sum((r->>'n')::numeric) FROM coa.query_metrics('{{{formula} AS n}}', '{{{dimensions}}}') AS r"


def ask(question):
    return f"SELECT (SELECT value::numeric FROM jsonb_each_text(rows->0)) FROM coa.ask('{question}')"


def counting(noun):
    """The ways to count a table's rows, by door."""
    return {
        "sparql": sparql(f"SELECT (COUNT(*) AS ?n) {{ ?row a :{noun.title()} }}"),
        "metrics": metric(f"count({noun}s.id)"),
        "ask": ask(f"How many {noun}s are there?"),
    }


class Changes:
    """An endless series of changes. A query must see all that ended before it, and none that began after it."""

    def __init__(self, statement, expected, queries):
        self.statement = statement  # Of change n, counted from 1.
        self.expected = expected  # The answer to a tenant after n changes.
        self.queries = queries
        self.begun = self.ended = 0

    def make_next(self, session):
        self.begun += 1
        session.execute(self.statement(self.begun))
        self.ended += 1

    def check(self, session, tenant, door):
        first = self.ended
        try:
            answer = session.value(self.queries[door])
        except errors.InsufficientPrivilege:
            answer = DENIED
        allowed = {self.expected(tenant, n) for n in range(first, self.begun + 1)}
        assert answer in allowed, (
            f"tenant {tenant} got {answer}, not {allowed}, after change {first}: {self.queries[door]}"
        )


def versions():
    def statement(n):
        return f"""
            ALTER TABLE soak.regions {"ADD note text" if n % 2 else "DROP note"}; COMMIT;
            SELECT coa.scan(); SELECT coa.approve_all(); SELECT coa.accept(coa.induce());
            SELECT coa.set_filter('ticks', 'id <= {n}')"""

    queries = counting("tick") | {"metric view": "SELECT sum(tick_count) FROM tick_counts"}
    return Changes(statement, lambda _, n: n, queries)


def policies():
    return Changes(lambda n: f"ALTER POLICY counted ON soak.tocks USING (id <= {n})", lambda _, n: n, counting("tock"))


def grants():
    everyone = ", ".join(f"tenant_{n}" for n in range(TENANTS))
    cycle = [
        f"GRANT confidants TO {everyone}",
        "REVOKE SELECT ON soak.secrets FROM confidants",
        "GRANT SELECT ON soak.secrets TO confidants",
        f"REVOKE confidants FROM {everyone}",
    ]
    queries = counting("secret") | {"metric view": "SELECT sum(secret_count) FROM secret_counts"}
    return Changes(lambda n: cycle[n % len(cycle)], lambda _, n: DENIED if n % 2 else 1, queries)


def documents():
    queries = {"search": "SELECT string_agg(text, ', ') FROM coa.search('ledger')"}
    return Changes(revised_ledgers, lambda tenant, n: f"Ledger {n} of tenant_{tenant}", queries)


def alterations():
    """None of these changes an answer, unless a plan outlives the type or the table that it was made for."""
    cycle = [
        "ALTER TABLE soak.sales ADD PRIMARY KEY (id), ALTER amount SET NOT NULL",
        "ALTER TABLE soak.sales ALTER amount TYPE numeric",
        "ALTER TABLE soak.sales ADD filler float8 DEFAULT random(); ALTER TABLE soak.sales DROP filler",
        "CREATE TABLE was AS TABLE soak.sales; TRUNCATE soak.sales; INSERT INTO soak.sales TABLE was; DROP TABLE was",
        "ALTER TABLE soak.sales ALTER amount TYPE bigint",
        "ALTER TABLE soak.sales DROP CONSTRAINT sales_pkey, ALTER amount DROP NOT NULL",
    ]
    queries = {
        "sparql": sparql("SELECT (SUM(?a) AS ?n) { ?sale :amount ?a ; :region [ :name ?name ] }"),
        "metrics": metric("revenue", "regions.name"),
        "metric view": "SELECT sum(n) FROM (SELECT sum(revenue) AS n FROM revenues GROUP BY name) AS by_region",
        "ask": ask("What is the total revenue?"),
    }
    return Changes(lambda n: cycle[n % len(cycle)], lambda tenant, _: 10 * 1000**tenant, queries)


class Soak:
    def __init__(self, db):
        self.db = db
        self.series = {each.__name__: each() for each in (versions, policies, grants, documents, alterations)}
        self.over = threading.Event()

    def query(self, number):
        tenant, choose, tally = number % TENANTS, random.Random(number), Counter()
        checks = [(changes, door) for changes in self.series.values() for door in changes.queries]
        while not self.over.is_set():
            # Half of the connections last, and the others start again with cold caches.
            turns = itertools.count() if number // TENANTS % 2 else range(200)
            with closing(Session(self.db.name, f"tenant_{tenant}")) as session:
                for _ in itertools.takewhile(lambda _: not self.over.wait(choose.random() / 10), turns):
                    changes, door = choose.choice(checks)
                    try:
                        changes.check(session, tenant, door)
                        tally[door] += 1
                    except errors.QueryCanceled:
                        tally["cancelled"] += 1
        return tally

    def change(self, name):
        session = self.db.connect()
        while not self.over.wait(0.4):
            self.series[name].make_next(session)
        return Counter({name: self.series[name].ended})

    def cancel(self):
        session = self.db.connect()
        while not self.over.wait(0.05):
            session.execute("""
                SELECT pg_cancel_backend(pid) FROM (
                  SELECT pid FROM pg_stat_activity
                  WHERE datname = current_database() AND usename LIKE 'tenant%' AND state = 'active'
                  ORDER BY random() LIMIT 1) AS chosen""")
        return Counter()

    def run(self, connections, seconds):
        """Returns how often each thing happened. Any error but a denial or a cancellation ends the run."""
        with ThreadPoolExecutor(connections + len(self.series) + 1) as pool:
            work = [pool.submit(self.query, number) for number in range(connections)]
            work += [pool.submit(self.change, name) for name in self.series] + [pool.submit(self.cancel)]
            try:
                wait(work, seconds, FIRST_EXCEPTION)
            finally:
                self.over.set()
            if hung := wait(work, 300).not_done:
                stuck = self.db.rows("""
                    SELECT wait_event, query, pg_terminate_backend(pid) FROM pg_stat_activity
                    WHERE datname = current_database() AND state = 'active' AND pid <> pg_backend_pid()""")
                raise AssertionError(f"{len(hung)} connections hang: {stuck}")
        return sum((each.result() for each in work), Counter())
