"""Times a decision against its own precondition queries plus one insert, with a small audit and with a large one.

Usage: make bench-actions [ENTRIES=1000000]
"""

import json
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

from support import CHECKOUT, Database

ENTRIES = int(os.environ.get("ENTRIES", "1000000"))
ROUNDS = 20
CALLS = 25
PRECONDITIONS = [
    'ASK { ?target :status "N" }',
    "ASK { ?shipment :lot ?target }",
    "ASK { FILTER NOT EXISTS { ?claim :shipment/:lot ?target ; :amount ?amount FILTER (?amount > 1000) } }",
]
READS = {
    "the inbox": "SELECT run FROM coa.action_runs WHERE status IN ('awaiting_approval', 'held') AND can_review",
    "the latest 20 runs": "SELECT * FROM coa.action_runs ORDER BY run DESC LIMIT 20",
    "the latest 20 entries": "SELECT * FROM coa.audit ORDER BY id DESC LIMIT 20",
    "the audit of one run": "SELECT * FROM coa.audit WHERE run = 5",
    "replay_action": "SELECT * FROM coa.replay_action(5)",
}
# Copies of a real run and its entry, chained as a commit would chain them.
GROW = """
WITH
  run AS (SELECT * FROM coa_internal.action_runs ORDER BY id DESC LIMIT 1),
  runs AS (
    INSERT INTO coa_internal.action_runs (namespace_id, revision_id, source, targets, arguments, proposed_by,
      proposer_id, identities, proposed_at, tier, mode, decision, status, reasons, tables)
    SELECT namespace_id, revision_id, source, targets, arguments, proposed_by, proposer_id, identities, proposed_at,
      tier, mode, decision, status, reasons, tables FROM run, generate_series(1, %s) RETURNING id)
INSERT INTO coa_internal.audit_entries (namespace_id, action, run_id, step, role_name, session_role, login_role, detail)
SELECT e.namespace_id, action, runs.id, step, role_name, session_role, login_role, detail
FROM coa_internal.audit_entries AS e JOIN run ON e.run_id = run.id, runs;

WITH RECURSIVE chain AS (
  (SELECT * FROM coa_internal.audit_links ORDER BY position DESC LIMIT 1)
  UNION ALL
  SELECT c.namespace_id, c.position + 1, e.id, coa_internal.audit_hash(c.hash, e)
  FROM chain AS c JOIN coa_internal.audit_entries AS e ON e.id = c.entry_id + 1)
INSERT INTO coa_internal.audit_links SELECT * FROM chain OFFSET 1"""


def set_up(db: Database) -> None:
    db.execute("CREATE EXTENSION coa")
    for script in ("load", "semantics", "actions"):
        db.psql("-f", str(CHECKOUT / f"examples/manufacturer/{script}.sql"))
    db.execute("""
        CREATE TABLE public.decisions (id bigserial PRIMARY KEY, target text, verdict text);
        GRANT ALL ON public.decisions, public.decisions_id_seq TO demo_headquarters""")
    for count in (1, 3):
        action = {
            "name": f"check_{count}",
            "target": "Lot",
            "preconditions": PRECONDITIONS[:count],
            "execute": {"function": "manufacturer_ops.hold_lot"},
            "rollback": {"function": "manufacturer_ops.release_lot"},
        }
        db.execute("SELECT coa.define_action(%s)", [json.dumps(action)])


def timings(db: Database, *tasks: Callable[[str], None]) -> list[tuple[float, float]]:
    """Each task's elapsed time and its backend's CPU time for one call, in milliseconds.

    The tasks take turns by rounds and not by calls, which would let each empty the processor's caches for the other.
    The quickest round counts, since other work on the machine interrupts the longer task more often.
    """
    counters = Path(f"/proc/{db.connection.get_backend_pid()}/schedstat")

    def cpu_time() -> float:
        return int(counters.read_text().split()[0]) / 1e6

    elapsed: list[list[float]] = [[] for _ in tasks]
    used: list[list[float]] = [[] for _ in tasks]
    for _ in range(ROUNDS):
        for place, task in enumerate(tasks):
            before, calls = cpu_time(), []
            for call in range(CALLS):
                start = time.perf_counter()
                task(f"https://coa.example/manufacturer/lots/{1 + call}")
                calls.append((time.perf_counter() - start) * 1e3)
            elapsed[place].append(statistics.median(calls))
            used[place].append((cpu_time() - before) / CALLS)
    return [(min(wall), min(cpu)) for wall, cpu in zip(elapsed, used, strict=True)]


def measure(db: Database, count: int, commit: str) -> list[tuple[float, float]]:
    """Each side is one round trip and one transaction."""
    asks = "SELECT * FROM coa.sparql(%s, %s); " * count

    def by_hand(target: str) -> None:
        params = json.dumps({"target": {"type": "uri", "value": target}})
        values = [value for query in PRECONDITIONS[:count] for value in (query, params)]
        db.execute(asks + "INSERT INTO public.decisions (target, verdict) VALUES (%s, 'approval')", [*values, target])

    def decide(target: str) -> None:
        db.execute("SELECT * FROM coa.propose_action(%s, %s)", [f"check_{count}", [target]])

    db.execute(f"SET ROLE demo_headquarters; SET synchronous_commit = {commit}")
    result = timings(db, by_hand, decide)
    db.execute("RESET ROLE")
    return result


def report(db: Database) -> None:
    entries = db.value("SELECT count(*) FROM coa_internal.audit_entries")
    for commit in ("on", "off"):
        for count in (1, 3):
            pairs = zip(*measure(db, count, commit), strict=True)
            cells = " | ".join(
                f"{by_hand:.2f} | {decision:.2f} | {decision / by_hand:.1f}" for by_hand, decision in pairs
            )
            print(f"| {entries:,} | {commit} | {count} | {cells} |")


def main() -> None:
    db = Database(os.environ["PGDATABASE"])
    set_up(db)
    print("| Entries | Flush | Preconditions | By hand, ms | Decision, ms | Ratio | CPU by hand | CPU | Ratio |")
    print("|---:|---|---:|---:|---:|---:|---:|---:|---:|")
    report(db)
    db.execute(GROW, [ENTRIES])
    db.execute("VACUUM ANALYZE")
    db.execute("CHECKPOINT")
    report(db)
    for what, query in READS.items():
        start = time.perf_counter()
        db.rows(query)
        print(f"{what}: {(time.perf_counter() - start) * 1e3:.0f} ms")
    start = time.perf_counter()
    ((valid, entries),) = db.rows("SELECT valid, entries FROM coa.verify_audit()")
    print(
        f"verify_audit: {'valid' if valid else 'INVALID'}, {entries:,} entries in {time.perf_counter() - start:.1f} s"
    )


if __name__ == "__main__":
    main()
