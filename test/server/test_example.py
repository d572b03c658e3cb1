"""The demo's SPARQL and question on the manufacturer example, against each role's own SQL."""

import re

import pytest

from support import CHECKOUT

DEMO = CHECKOUT / "examples/demo.sql"
CLAIMS_ON_RECALLED_LOTS = """
    SELECT d.name, count(*), sum(c.amount)
    FROM warranty_claims c JOIN dealers d ON d.id = c.dealer_id JOIN shipments s ON s.id = c.shipment_id
    JOIN lots l ON l.id = s.lot_id
    WHERE l.status = 'R' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5"""


@pytest.fixture(scope="module")
def example(new_module_database):
    database = new_module_database(extension=False)
    database.psql("-v", "claims=3000", "-f", DEMO)
    database.execute("SET search_path = manufacturer")
    return database


def test_one_session_answers_each_role_from_its_own_rows(example):
    (query,) = re.findall(r"\$\$(SELECT .*?)\$\$", DEMO.read_text(encoding="utf-8"), re.DOTALL)
    seen = set()
    for role in ["demo_headquarters", "demo_dealer_a", "demo_dealer_b"] * 2:
        example.execute(f"SET ROLE {role}")
        rows = example.rows("SELECT * FROM coa.sparql_rows(%s) AS t(dealer text, n bigint, total numeric)", [query])
        assert rows == example.rows(CLAIMS_ON_RECALLED_LOTS) != []
        assert rows == example.rows(example.value("SELECT coa.sparql_to_sql(%s)", [query]))
        (answer,) = example.value("SELECT rows FROM coa.ask('총 클레임 건수는?')")
        assert list(answer.values()) == example.column("SELECT count(*) FROM warranty_claims")
        seen.add(tuple(rows))
    assert len(seen) == 3
