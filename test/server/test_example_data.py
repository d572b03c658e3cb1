"""The manufacturer example's rows and policies, which the demo, the benchmark and other tests rely on."""

import pytest

from support import CHECKOUT

LOAD = CHECKOUT / "examples/manufacturer/load.sql"


def load(new_database, *, claims, today):
    database = new_database(extension=False)
    database.psql("-v", f"claims={claims}", "-v", f"today={today}", "-f", LOAD)
    database.execute("SET search_path = manufacturer")
    return database


def test_same_inputs_give_same_rows(new_database):
    first, second = (load(new_database, claims=2000, today="2026-06-15") for _ in range(2))
    for table in first.column("SELECT tablename FROM pg_tables WHERE schemaname = 'manufacturer'"):
        query = f"SELECT * FROM {table} ORDER BY 1, 2"
        assert first.rows(query) == second.rows(query) != []


@pytest.mark.parametrize("today", ["2026-03-01", "2026-08-31"])
def test_claims_are_consistent_and_the_faulty_lot_leads_last_month(new_database, today):
    database = load(new_database, claims=10000, today=today)
    claims = "warranty_claims c JOIN shipments s ON s.id = c.shipment_id JOIN lots l ON l.id = s.lot_id"

    assert database.rows(
        f"""SELECT count(*), max(claimed_on)::text, bool_and(claimed_on >= shipped_on AND c.dealer_id = s.dealer_id)
            FROM {claims}"""
    ) == [(10000, today, True)]
    assert database.rows(
        f"""SELECT lot_number, l.status FROM {claims}
            WHERE c.dealer_id = 1
              AND date_trunc('month', claimed_on) = date_trunc('month', %s::date - interval '1 month')
            GROUP BY l.id ORDER BY count(*) DESC LIMIT 1""",
        [today],
    ) == [("L-2231", "R")]


def test_a_dealer_sees_its_own_rows_and_headquarters_all(new_database):
    database = load(new_database, claims=2000, today="2026-06-15")
    visible_dealers = """SELECT id FROM dealers UNION SELECT dealer_id FROM shipments
                         UNION SELECT dealer_id FROM warranty_claims ORDER BY 1"""
    expected = {"demo_headquarters": list(range(1, 27)), "demo_dealer_a": [1], "demo_dealer_b": [2], "demo_dealers": []}

    for role, dealers in expected.items():
        database.execute(f"SET ROLE {role}")
        assert database.column(visible_dealers) == dealers
