"""Why a figure changed, on a store whose changes are planted and on the manufacturer example."""

from datetime import date, timedelta

import psycopg2
import pytest

from ask_support import ask
from support import CHECKOUT

# Each shop sells each product once a day. Harbour was shut in September 2023, and March 2024 has 300 more kettles.
STORE = """
CREATE SCHEMA store;
SET search_path = store;
CREATE TABLE shops (id int PRIMARY KEY, name text NOT NULL UNIQUE, city text NOT NULL);
CREATE TABLE products (id int PRIMARY KEY, name text NOT NULL UNIQUE, category text NOT NULL);
CREATE TABLE tickets (
  id serial PRIMARY KEY, shop_id int NOT NULL REFERENCES shops, product_id int REFERENCES products,
  sold_at timestamptz NOT NULL, channel text NOT NULL, amount numeric NOT NULL, buyer int NOT NULL);
CREATE TABLE awards (id serial PRIMARY KEY, genre text, year int);
INSERT INTO shops VALUES (1, 'Harbour', 'Lima'), (2, 'Hill', 'Lima'), (3, 'Market', 'Cusco'), (4, 'Station', 'Cusco');
INSERT INTO products VALUES
  (1, 'Mug', 'Table'), (2, 'Plate', 'Table'), (3, 'Pan', 'Stove'), (4, 'Pot', 'Stove'), (5, 'Kettle K''9', 'Stove');
SET TimeZone = 'UTC';
INSERT INTO tickets (shop_id, product_id, sold_at, channel, amount, buyer)
SELECT s, p, d + interval '20 hours', (ARRAY['web', 'till'])[1 + (s + p) % 2], 10 * p, s
FROM generate_series(date '2023-01-01', '2024-04-11', '1 day') AS d,
  generate_series(1, 4) AS s, generate_series(1, 5) AS p
WHERE NOT (s = 1 AND date_trunc('month', d) = '2023-09-01');
INSERT INTO tickets (shop_id, product_id, sold_at, channel, amount, buyer)
SELECT 1 + n % 4, 5, date '2024-03-01' + n % 30 + interval '20 hours', (ARRAY['web', 'till'])[1 + n / 4 % 2], 50, n
FROM generate_series(1, 300) AS n;
INSERT INTO awards (genre, year)
SELECT g, y FROM unnest('{jazz,folk,rock}'::text[]) AS g, generate_series(2010, 2015) AS y
UNION ALL SELECT 'folk', 2015 FROM generate_series(1, 20);
CREATE ROLE harbour LOGIN;
CREATE ROLE outsider LOGIN;
GRANT USAGE ON SCHEMA store TO PUBLIC;
GRANT SELECT ON tickets, shops TO harbour;
ALTER TABLE tickets ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON tickets USING (shop_id = 1);
ANALYZE;
SELECT coa.quickstart('store');
SELECT coa.annotate('tickets', synonyms => '{판매}'), coa.annotate('products', synonyms => '{상품}');
SELECT coa.create_metric('revenue', 'sum(tickets.amount)', 'tickets.sold_at', synonyms => '{매출}');
SELECT coa.create_metric('basket', 'round(revenue / count(tickets.*), 6)', 'tickets.sold_at');
SELECT coa.create_metric('typical_sale', 'median(tickets.amount)', 'tickets.sold_at');
SELECT coa.create_metric('reach', 'count(DISTINCT tickets.shop_id)', 'tickets.sold_at');
SELECT coa.grant_access('harbour', 'reader'), coa.grant_access('outsider', 'reader');
SELECT coa.add_document('promotions.md', 'The Kettle K''9 was on the cover of a magazine. Mugs were not.');
"""
KETTLE = "Kettle K'9"
FEBRUARY, MARCH = "2024-02-01 to 2024-02-29", "2024-03-01 to 2024-03-31"


@pytest.fixture(scope="module")
def store(new_module_database):
    database = new_module_database()
    database.execute(STORE)
    return database


def why(session, question, **options):
    return ask(session, question, **{"now": "2024-04-11 12:00", "time_zone": "UTC"} | options)


def test_names_the_value_with_its_figures_and_its_document(store):
    answer = why(store, "Why did revenue rise?")

    assert (answer.status, answer.tier, answer.partial) == ("answered", 3, False)
    assert answer.values[0] == ("product", KETTLE, 5800, 21200, 15400, 15400, 0.9506)
    assert sum(row["contribution"] for row in answer.rows) == 33600 - 17400
    assert f"rose from 17400 ({FEBRUARY}) to 33600 ({MARCH})" in answer.answer
    assert "not proof of its cause" in answer.answer
    assert [citation["document"] for citation in answer.citations] == ["promotions.md"]
    assert "cover of a magazine" in answer.answer
    assert answer.graph["entities"][0]["iri"] == "https://coa.example/store/products/5"
    assert answer.chart["encoding"]["x"]["field"] == "contribution"
    assert [(row[1], int(row[5])) for row in store.rows(answer.sql)] == [(row[1], row[5]) for row in answer.values]


@pytest.mark.parametrize(
    "question",
    [
        "What caused the increase in revenue?",
        "why has revenue been going up so sharply",
        "Why did revenue jump by 90% in March?",
        "Explain the March rise in revenue",
        "Why is revenue higher in March than in February?",
        "Why were there more tickets last month?",
        "Why did the number of tickets grow from February to March?",
        "Which product drove the rise in revenue?",
        "Why did the revenue in Lima increase month over month?",
        "매출이 왜 늘었나?",
        "지난달 매출이 전월 대비 증가한 이유는?",
        "2월보다 3월에 판매 건수가 왜 많아졌어요?",
        "매출 증가에 가장 크게 기여한 상품은?",
    ],
)
def test_wordings(store, question):
    answer = why(store, question)

    assert answer.rows[0]["value"] == KETTLE, answer.answer
    assert ("원인의 증명은 아닙니다" in answer.answer) != question.isascii()


@pytest.mark.parametrize(
    ("words", "earlier", "later"),
    [
        ("this month", "2024-03-01 to 2024-03-10", "2024-04-01 to 2024-04-10"),
        ("this year", "2023-01-01 to 2023-04-11", "2024-01-01 to 2024-04-10"),
        ("last quarter", "2023-10-01 to 2023-12-31", "2024-01-01 to 2024-03-31"),
        ("last week", "2024-03-25 to 2024-03-31", "2024-04-01 to 2024-04-07"),
        ("in March compared to last year", "2023-03-01 to 2023-03-31", MARCH),
        ("in March compared with the previous month", FEBRUARY, MARCH),
        ("year over year", "2023-03-01 to 2023-03-31", MARCH),
        ("since January", "2024-01-01 to 2024-01-31", MARCH),
        ("from December to March", "2023-12-01 to 2023-12-31", MARCH),
        ("between February and March 2023", "2023-02-01 to 2023-02-28", "2023-03-01 to 2023-03-31"),
        ("in February compared to March", MARCH, FEBRUARY),
    ],
)
def test_periods(store, words, earlier, later):
    answer = why(store, f"Why did revenue change {words}?")

    assert f"{later} against {earlier}" in answer.reading
    assert ("is not over" in answer.answer) == words.startswith("this")


def test_default_periods_follow_rows_that_ended_long_ago(store):
    answer = why(store, "Why did revenue change?", now="2031-01-05")
    by_year = why(store, "Why did the number of awards rise?")

    assert f"{MARCH} against {FEBRUARY}" in answer.reading
    assert "The rows end on 2024-04-11" in answer.answer
    assert by_year.values[0][1:4] == ("folk", 1, 21)


def test_periods_are_in_the_time_zone(store):
    answer = why(store, "Why did the number of tickets rise in October 2023?", time_zone="+09:00")

    # There, 30 September's sales fall on 1 October, and 31 August's on 1 September.
    assert answer.values[0][1:4] == ("Harbour", 5, 150)


def test_a_false_premise_is_corrected(store):
    answer = why(store, "Why did revenue rise in September 2023?")

    assert answer.answer.startswith("It did not rise. Revenue fell from 18600")
    assert answer.values[0][:5] == ("shop", "Harbour", 4650, 0, -4650)
    assert "did not change" in why(store, "Why did revenue fall in August 2023?").answer


def test_a_change_in_step_with_size_names_no_value(store):
    answer = why(store, "Why did revenue fall in June 2023?")

    assert "No value stands out" in answer.answer
    assert "The periods have 31 and 30 days" in answer.answer
    assert answer.citations == []


@pytest.mark.parametrize("figure", ["basket", "the average amount of tickets"])
def test_a_mean_that_moves_only_by_its_mix(store, figure):
    answer = why(store, f"Why did {figure} rise?")

    change = 33600 / 920 - 30
    assert answer.values[0][1:5] == (KETTLE, 50, 50, 0)
    assert sum(row["contribution"] for row in answer.rows) == pytest.approx(change)
    assert answer.rows[0]["contribution"] == pytest.approx((424 / 920 - 0.2) * (50 - 30 - change / 2))
    assert "weight going from 20% to 46%" in answer.answer


def test_what_does_not_add_up_is_not_split(store):
    median = why(store, "Why did the typical sale rise?")
    distinct = why(store, "Why did reach fall in September 2023?")

    assert median.values == [(None, None, 30, 40, 10, 10, 1)]
    assert "cannot be split" in median.answer
    assert distinct.values[0][:5] == ("shop", "Harbour", 1, 0, -1)
    assert "cannot be split by product" in why(store, "Why did reach fall in September 2023 by product?").answer


def test_a_column_of_documents_or_bytes_is_no_dimension(db):
    db.execute("""
        CREATE TABLE calls (id serial PRIMARY KEY, made_on date NOT NULL, desk text NOT NULL,
                            payload jsonb, request json, reply xml, tags text[], sound bytea);
        INSERT INTO calls (made_on, desk, payload, request, reply, tags, sound)
        SELECT day, (ARRAY['east', 'west'])[1 + n % 2], to_jsonb(n > 4), to_json(n > 4), xmlelement(name a, n > 4),
               ARRAY[n > 4], int4send(n / 5)
        FROM (VALUES (date '2024-02-05', 4), ('2024-03-05', 9)) AS m (day, calls), generate_series(1, calls) AS n;
        SELECT coa.quickstart('public')""")

    answer = why(db, "Why did calls rise?")
    splits = [step["detail"] for step in answer.trace if step["step"] == "change.split"]
    assert (splits, answer.partial) == (["compared 1 dimension (call desk); 0 do not add up, and 0 were left"], False)


def test_filters_hold_and_follow_ups_keep_the_rest(store):
    first = "Why did revenue in Lima rise?"
    in_a_shop = [
        why(store, "Why did the revenue of Hill rise?"),
        why(store, "Why did revenue rise?", dimensions={"shops.name": "Hill"}),
        why(store, "and for Hill?", history=["Why did the revenue of Market rise?"]),
        why(store, "Why did it rise?", history=["revenue of Hill last month"]),
    ]

    assert why(store, first).values[0][2:4] == (2900, 10600)
    assert [answer.values[0][2:4] for answer in in_a_shop] == [(1450, 5300)] * 4


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("Why did revenue rise on Mars?", '"Mars"'),
        ("Why did it rise?", "does not say what changed"),
        ("Why did the number of shops rise?", "no date"),
        ("Why did revenue rise in 2030?", "has not begun"),
        ("Why did revenue rise in 2015?", "no value in either period"),
        ("Why did revenue rise in March 2024 compared to 2024?", "overlap"),
        ("Why did the top 2 products by revenue change?", "no ranking"),
    ],
)
def test_declines_with_the_reason(store, question, reason):
    answer = why(store, question)

    assert (answer.status, answer.rows) == ("no_answer", None)
    assert reason in answer.answer


def test_runs_as_the_caller_and_writes_nothing(store):
    harbour = store.connect("harbour")
    harbour.execute("SET default_transaction_read_only = on")

    answer = why(harbour, "Why did revenue rise?")

    assert "from 4350" in answer.answer
    assert "Kettle" not in repr(vars(answer))
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        why(store.connect("outsider"), "Why did revenue rise?")


def test_a_slow_dimension_makes_the_answer_partial(store):
    store.execute("""
        BEGIN;
        GRANT SELECT ON products TO harbour;
        ALTER TABLE products ENABLE ROW LEVEL SECURITY;
        CREATE POLICY slow ON products USING ((SELECT pg_sleep(60)) IS NOT NULL);
        SET LOCAL ROLE harbour""")
    try:
        answer = why(store, "Why did revenue change?", budget_ms=1000, tier=3)
    finally:
        store.execute("ROLLBACK")

    assert answer.partial
    assert "time" in answer.answer.lower() or "not compared" in answer.answer


def test_a_category_counts_where_it_is_all_the_text_that_a_parent_has(db):
    db.execute("""
        CREATE SCHEMA mill; SET search_path = mill;
        CREATE TABLE machines (id int PRIMARY KEY, kind text);
        CREATE TABLE stops (id int PRIMARY KEY, machine_id int REFERENCES machines, stopped_on date, minutes int);
        INSERT INTO machines SELECT n, ('{press,lathe,drill}'::text[])[1 + n % 3] FROM generate_series(0, 29) AS n;
        INSERT INTO stops SELECT n, n % 30, date '2024-02-01' + n / 30,
          CASE WHEN n % 3 = 0 AND n > 870 THEN 50 ELSE 10 END
        FROM generate_series(0, 1799) AS n;
        SELECT coa.quickstart('mill'), coa.create_metric('downtime', 'sum(stops.minutes)', 'stops.stopped_on')""")
    largest = why(db, "Why did downtime rise in March 2024?").rows[0]

    assert (largest["dimension"], largest["value"]) == ("machine kind", "press")


def test_without_execute_it_gives_the_totals_query(store):
    answer = why(store, "Why did revenue rise?", execute=False)

    assert answer.rows is None
    assert store.rows(answer.sql)[0][2:4] == (17400, 33600)


@pytest.mark.parametrize("today", [date(2024, 3, 1), date(2025, 1, 31)])
def test_the_manufacturer_story(db, today):
    example = CHECKOUT / "examples/manufacturer"
    files = [argument for name in ["load", "semantics", "bulletins"] for argument in ["-f", example / f"{name}.sql"]]
    db.psql("-v", f"today={today}", *files)
    end = today.replace(day=1)
    claims = db.value(
        "SELECT count(*) FROM manufacturer.warranty_claims AS c JOIN manufacturer.shipments AS s ON s.id = shipment_id "
        "JOIN manufacturer.lots AS l ON l.id = lot_id WHERE lot_number = 'L-2231' AND c.dealer_id = 1 "
        "AND claimed_on >= %s AND claimed_on < %s",
        [(end - timedelta(1)).replace(day=1), end],
    )

    for role in ["demo_headquarters", "demo_dealer_a"]:
        db.execute(f"SET ROLE {role}")
        answer = ask(db, "A딜러 클레임이 왜 늘었나?", now=str(today))
        assert (answer.rows[0]["value"], answer.rows[0]["after"], answer.partial) == ("L-2231", claims, False)
        assert [citation["document"] for citation in answer.citations] == ["QB-107.ko.md"]
        assert "윤활유" in answer.answer
    db.execute("SET ROLE demo_dealer_b")
    assert "L-2231" not in repr(vars(ask(db, "A딜러 클레임이 왜 늘었나?", now=str(today))))
