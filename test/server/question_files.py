"""Reads the files of questions/, and judges an answer against their SQL."""

import json
from dataclasses import dataclass
from pathlib import Path

NOW = "2025-05-14 12:00"
CLAIM_FACTS = """
    CREATE TEMP VIEW claim_facts AS
    SELECT c.*, d.name AS dealer, d.region, l.lot_number, l.status AS lot_status, l.produced_on,
      p.family_id, f.name AS family
    FROM manufacturer.warranty_claims c JOIN manufacturer.dealers d ON d.id = c.dealer_id
    JOIN manufacturer.shipments s ON s.id = c.shipment_id JOIN manufacturer.lots l ON l.id = s.lot_id
    JOIN manufacturer.products p ON p.id = l.product_id JOIN manufacturer.product_families f ON f.id = p.family_id"""


@dataclass
class Case:
    question: str
    expected: str  # "= SQL" or "! status"


def cases_of(name):
    text = (Path(__file__).parent / "questions" / f"{name}.txt").read_text(encoding="utf-8")
    for block in text.split("\n\n")[1:]:
        lines = block.strip().split("\n")
        end = next(i for i, line in enumerate(lines) if line[0] in "=!")
        yield from (Case(question, " ".join(lines[end:])) for question in lines[:end])


def plain(value):
    return float(f"{value:.6g}") if isinstance(value, int | float) else str(value)


def has_columns(rows, wanted):
    """Whether some of the columns of `rows`, in some order, are the wanted rows."""
    picked = []
    for column in zip(*wanted, strict=True):
        picked.append(next((other for other in zip(*rows, strict=True) if set(other) == set(column)), ()))
    return all(picked) and bool(wanted) and set(zip(*picked, strict=True)) == set(wanted)


def fault_of(cursor, namespace, case):
    """What is wrong with coa's answer, or None."""
    options = json.dumps({"now": NOW, "max_rows": 10000})
    cursor.execute("SELECT status, answer, reading, rows FROM coa.ask(%s, %s, %s)", [case.question, options, namespace])
    status, answer, reading, rows = cursor.fetchone()
    if case.expected.startswith("!") or status != "answered":
        return None if case.expected == f"! {status}" else f"{status}: {case.question} -> {answer} {reading}"
    cursor.execute(f"SET search_path = {namespace}; SELECT to_json(q)::text FROM ({case.expected[1:]}) AS q")
    wanted = [
        tuple(plain(value) for _, value in json.loads(row, object_pairs_hook=list)) for (row,) in cursor.fetchall()
    ]
    got = [tuple(map(plain, row.values())) for row in rows]
    return None if has_columns(got, wanted) else f"wrong: {case.question} -> {reading}"
