"""The SQL of BI tools on a metric view, against the same numbers computed from the tables."""

import pytest

from metric_view_support import add_reader, by_hand, comparable, on_view, refusal, shop_in

TOP_TWO = "(SELECT country, {revenue} AS total FROM {v} GROUP BY 1 ORDER BY 2 DESC LIMIT 2)"
TOP_CHANNEL = "(SELECT channel FROM {v} GROUP BY 1 ORDER BY {per_buyer} DESC LIMIT 2)"

GROUPINGS = [
    "SELECT {buyers}, {per_buyer}, {revenue}, {mean_order} FROM {v}",
    "SELECT country, date_trunc('month', ordered_on), {buyers} FROM {v} WHERE segment = 'trade' GROUP BY 1, 2",
    "SELECT date_trunc('week', paid_at)::date, {per_buyer} FROM {v} GROUP BY 1",
    "SELECT date_trunc('hour', paid_at), paid_at::date, {buyers} FROM {v} GROUP BY 1, 2",
    "SELECT trunc(extract(year FROM ordered_on))::int, extract(month FROM ordered_on), {buyers} FROM {v} GROUP BY 1, 2",
    "SELECT extract(month FROM ordered_on), {buyers} FROM {v} GROUP BY 1",
    "SELECT extract(dow FROM ordered_on), to_char(ordered_on, 'YYYY-MM'), {buyers} FROM {v} GROUP BY 1, 2",
    "SELECT CASE country WHEN 'KR' THEN 'home' ELSE 'away' END, {per_buyer} FROM {v} GROUP BY 1",
    "SELECT lower(country) || '$1' || channel, {buyers} FROM {v} GROUP BY country, channel",
    "SELECT 'all' AS label, 7, {buyers} FROM {v} GROUP BY 1, 2",
    'SELECT country COLLATE "C", {buyers} FROM {v} WHERE segment COLLATE "C" > \'Z\' GROUP BY 1',
    "SELECT {buyers} FROM {v} WHERE country = 'O''Z\\land' OR country IS NULL",
    "SELECT {buyers} FROM {v} WHERE channel IN ('web', 'phone') AND upper(segment) LIKE 'R%'",
    "SELECT {buyers} FROM {v} WHERE ordered_on >= now() - interval '50 years' AND extract(day FROM ordered_on) < 9",
    "SELECT {buyers} FROM {v} WHERE ordered_on = (SELECT max(ordered_on) FROM {v})",
    "SELECT country, {per_buyer} FROM {v} WHERE country = 'nowhere' GROUP BY 1",
    "SELECT country, {revenue} FROM {v} WHERE 1 = 0 GROUP BY 1",
    "SELECT country FROM {v} GROUP BY 1 HAVING {buyers} > 6 ORDER BY {per_buyer} LIMIT 2",
    "SELECT country, channel, {buyers}, grouping(country, channel) FROM {v} GROUP BY CUBE (country, channel)",
    "SELECT date_trunc('year', ordered_on), {per_buyer} FROM {v} GROUP BY ROLLUP (1)",
    "SELECT country, rank() OVER (ORDER BY {buyers}), {revenue} / sum({revenue}) OVER () FROM {v} GROUP BY 1",
    "SELECT max(n) FROM (SELECT country, {buyers} AS n FROM {v} GROUP BY 1) AS each_country",
    "SELECT c, {buyers} FROM (SELECT upper(country) AS c, * FROM {v} WHERE segment = 'trade') AS s GROUP BY 1",
    "WITH s AS (SELECT * FROM {v}) SELECT segment, {per_buyer} FROM s GROUP BY 1",
    "SELECT region, (SELECT {buyers} FROM {v} AS s WHERE s.country = r.country) FROM regions AS r",
    "SELECT channel::text, {buyers} FROM {v} GROUP BY 1 UNION ALL SELECT 'all', {buyers} FROM {v}",
    "SELECT {buyers} FROM {v} HAVING count(1) > 0",
    "SELECT segment, min(ordered_on), count(DISTINCT country), {buyers} FROM {v} GROUP BY 1",
    "SELECT DISTINCT country FROM {v}",
    "SELECT min(ordered_on), max(ordered_on), count(DISTINCT channel) FROM {v} WHERE country = 'KR'",
]

JOINS = [
    "SELECT s.country, {buyers} FROM {v} AS s JOIN " + TOP_TWO + " AS t ON s.country IS NOT DISTINCT FROM t.country "
    "GROUP BY 1",
    "SELECT date_trunc('year', ordered_on), {per_buyer} FROM {v} AS s JOIN " + TOP_TWO + " AS t "
    "ON s.country = t.country OR (s.country IS NULL AND t.country IS NULL) GROUP BY 1",
    "SELECT t.country, min(t.total), {buyers} FROM {v} AS s JOIN " + TOP_TWO + " AS t USING (country) GROUP BY 1",
    "SELECT CASE WHEN t.total IS NULL THEN 'other' ELSE s.country END, {buyers} FROM {v} AS s "
    "LEFT JOIN " + TOP_TWO + " AS t USING (country) GROUP BY 1",
    "SELECT {buyers} FROM {v} JOIN " + TOP_TWO + " AS t USING (country) JOIN " + TOP_CHANNEL + " AS u USING (channel) "
    "HAVING count(*) > 0",
    "SELECT {buyers} FROM {v} WHERE (country, channel) IN (VALUES ('KR', 'web'::channel), ('US', 'store'))",
    "SELECT region, {per_buyer} FROM {v} AS s JOIN regions AS r ON s.country IS NOT DISTINCT FROM r.country GROUP BY 1",
    "SELECT region, {buyers} FROM {v} JOIN regions USING (country) GROUP BY ROLLUP (region)",
    "SELECT segment, {per_buyer} FROM {v} WHERE country IN (SELECT country FROM regions) GROUP BY 1",
    "SELECT {buyers} FROM {v} WHERE country NOT IN (SELECT country FROM regions WHERE region = 'far')",
    "SELECT {buyers} FROM {v} AS s WHERE NOT EXISTS (SELECT FROM regions AS r WHERE r.country = s.country)",
    "SELECT segment, {buyers} FROM {v} WHERE country IN (SELECT country FROM regions WHERE region = 'no') GROUP BY 1",
    "SELECT (SELECT region FROM regions AS r WHERE r.country = s.country), {buyers} FROM {v} AS s GROUP BY 1",
    "SELECT country, {buyers} / max(n) FROM {v}, (SELECT {buyers}::numeric AS n FROM {v}) AS whole GROUP BY 1",
    "SELECT r.region, (SELECT {buyers} FROM {v} JOIN regions AS q USING (country) WHERE q.region = r.region) "
    "FROM regions AS r",
]

# In the style of each tool's own SQL.
TABLEAU = [
    """SELECT CAST(s.country AS TEXT), DATE_TRUNC('MONTH', CAST(s.ordered_on AS TIMESTAMP WITHOUT TIME ZONE)), {buyers}
    FROM {v} s WHERE CAST(TRUNC(EXTRACT(YEAR FROM s.ordered_on)) AS INTEGER) = 2024
      AND (CASE WHEN CAST(s.country AS TEXT) IN ('KR', 'US') THEN FALSE ELSE TRUE END) GROUP BY 1, 2""",
    """SELECT CAST(DATE_TRUNC('DAY', CAST(ordered_on AS DATE))
      + (-EXTRACT(DOW FROM ordered_on) * INTERVAL '1 DAY') AS DATE),
      CASE WHEN {buyers} = 0 THEN NULL ELSE CAST({revenue} AS DOUBLE PRECISION) / {buyers} END
    FROM {v} WHERE ordered_on >= (TIMESTAMP '2024-03-01 00:00:00.000') AND ordered_on <= (DATE '2024-05-17')
      GROUP BY 1""",
    """SELECT CAST(s.segment AS TEXT), {per_buyer} FROM {v} s INNER JOIN (
      SELECT CAST(country AS TEXT) AS country, {buyers} AS "$__alias__0" FROM {v} GROUP BY 1
      ORDER BY 2 DESC NULLS LAST, 1 ASC NULLS FIRST LIMIT 3) t0
      ON (CAST(s.country AS TEXT) IS NOT DISTINCT FROM t0.country)
    GROUP BY 1""",
    """SELECT s.channel, {buyers} FROM {v} s INNER JOIN (
      SELECT DATE_TRUNC('MONTH', CAST(ordered_on AS TIMESTAMP)) AS m FROM {v} GROUP BY 1 HAVING {revenue} >= 4600) t0
    ON DATE_TRUNC('MONTH', CAST(s.ordered_on AS TIMESTAMP)) IS NOT DISTINCT FROM t0.m GROUP BY 1""",
    """SELECT t0.country, t0.n, t1.n FROM (SELECT country, {buyers} AS n FROM {v} GROUP BY 1) t0
    CROSS JOIN (SELECT {buyers} AS n FROM {v} HAVING (COUNT(1) > 0)) t1""",
    "SELECT {buyers} FROM {v} WHERE country = 'nowhere' HAVING (COUNT(1) > 0)",
    "SELECT 1 AS one, {per_buyer} FROM {v} GROUP BY 1.1000000000000001::float8",
]
POWER_BI = [
    """select "_"."country", "_"."a0" from (
      select "rows"."country", {per_buyer} as "a0" from (select "_".* from {v} "_"
        where "_"."paid_at" < timestamp '2024-03-01 00:00:00' and "_"."segment" in ('trade')) "rows"
      group by "country") "_"
    where not "_"."a0" is null order by "_"."a0" desc, "_"."country" limit 1001""",
    """select "rows"."region", {buyers} from (
      select "OTBL".*, "ITBL"."region" from {v} "OTBL" left outer join regions "ITBL"
      on ("OTBL"."country" = "ITBL"."country")
    ) "rows" group by "region" limit 1000001""",
    """select "rows"."k", {per_buyer} from (
      select "OTBL".*, case when "OTBL"."country" is null then '' else "OTBL"."country" end as "k" from {v} "OTBL"
      inner join (select "country" from (select "country", {revenue} as "a0" from {v} group by "country") "_"
                  order by "a0" desc limit 2) "ITBL"
      on ("OTBL"."country" = "ITBL"."country"
      or "OTBL"."country" is null and "ITBL"."country" is null)) "rows" group by 1""",
    """select count(distinct("rows"."country")) + max(case when "rows"."country" is null then 1 else 0 end), {buyers}
    from {v} "rows" """,
]
METABASE = [
    """SELECT CAST(DATE_TRUNC('week', (ordered_on + INTERVAL '1 day')) + INTERVAL '-1 day' AS date), {buyers} FROM {v}
    WHERE ordered_on >= DATE_TRUNC('month', (NOW() + INTERVAL '-900 month')) AND paid_at < DATE_TRUNC('day', NOW())
    GROUP BY 1 ORDER BY 1 ASC""",
    """SELECT source.m, SUM(source.n) OVER (ORDER BY source.m ASC ROWS UNBOUNDED PRECEDING)
    FROM (SELECT DATE_TRUNC('month', paid_at) AS m, {revenue} AS n FROM {v} GROUP BY 1 ORDER BY 1 ASC) AS source""",
    "SELECT CAST(extract(quarter from ordered_on) AS integer), CAST({revenue} AS float) / NULLIF({buyers}, 0) FROM {v} "
    "WHERE (LOWER(country) LIKE '%k%' OR country <> 'US' OR country IS NULL) GROUP BY 1",
    "SELECT country FROM {v} GROUP BY country ORDER BY country ASC LIMIT 1000",
    "SELECT TRUE AS _ FROM {v} WHERE 1 <> 1 LIMIT 0",
]
SUPERSET = [
    """SELECT DATE_TRUNC('month', ordered_on) AS ordered_on, country, channel, {buyers} AS n FROM {v} JOIN (
      SELECT country AS country__, channel AS channel__, {revenue} AS mme_inner__ FROM {v}
      WHERE ordered_on >= TO_DATE('2024-01-01', 'YYYY-MM-DD')
      GROUP BY country, channel ORDER BY mme_inner__ DESC LIMIT 5
    ) AS series_limit ON country = country__ AND channel = channel__
    WHERE paid_at >= TO_TIMESTAMP('2024-02-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US')
    GROUP BY DATE_TRUNC('month', ordered_on), country, channel ORDER BY n DESC LIMIT 10000""",
    "SELECT segment, {per_buyer} FROM (SELECT * FROM {v}) AS virtual_table WHERE country IN ('KR') AND (true) "
    "GROUP BY segment ORDER BY {buyers} DESC LIMIT 100",
]

LOST_GROUPINGS = [
    "SELECT sum(per_buyer) FROM (SELECT * FROM sales LIMIT 1000) AS s",
    "SELECT coa.measure(per_buyer) FROM (SELECT * FROM sales OFFSET 0) AS s",
    "WITH s AS MATERIALIZED (SELECT * FROM sales) SELECT country, sum(per_buyer) FROM s GROUP BY 1",
    "WITH s AS MATERIALIZED (SELECT * FROM sales) SELECT (SELECT sum(per_buyer) FROM s)",
    "SELECT country, sum(per_buyer) FROM barrier GROUP BY 1",
    "SELECT sum(per_buyer) OVER (PARTITION BY country) FROM sales",
    "SELECT sum(per_buyer) FROM (SELECT *, row_number() OVER () AS n FROM sales) AS s WHERE n > 0",
    "SELECT sum(x) FROM (SELECT per_buyer * 2 AS x FROM sales UNION ALL SELECT 1) AS s",
    "SELECT sum(per_buyer) FROM (SELECT DISTINCT country, per_buyer FROM sales) AS s",
    "SELECT sum(x) FROM sales, LATERAL (VALUES (per_buyer), (buyers)) AS unpivoted(x)",
    "SELECT sum(x) FROM unnest(ARRAY(SELECT per_buyer FROM sales)) AS x",
    "SELECT sum((to_jsonb(s) ->> 'per_buyer')::numeric) FROM sales AS s",
    "SELECT region, sum(per_buyer) FROM regions LEFT JOIN sales USING (country) GROUP BY 1",
    "SELECT sum(a.per_buyer), sum(b.per_buyer) FROM sales AS a JOIN sales AS b USING (ordered_on)",
    "SELECT sum(s.buyers), sum(b.per_buyer) FROM sales AS s JOIN barrier AS b USING (paid_at)",
    "SELECT n, sum(per_buyer) FROM sales, generate_series(1, 2) AS n GROUP BY 1",
    "SELECT count(*), sum(per_buyer) FROM sales, generate_series(1, 2)",
    "SELECT sum(per_buyer) FROM sales WHERE buyers > 0",
    "SELECT sum(per_buyer) FROM sales WHERE random() < 2",
    "SELECT sum(per_buyer * buyers) FROM sales",
    "SELECT sum(DISTINCT per_buyer) FROM sales",
    "SELECT avg(per_buyer) FROM sales",
    "SELECT max(buyers) FROM sales",
    "SELECT count(buyers) FROM sales",
    "SELECT coa.measure(amount) FROM orders",
]


@pytest.fixture(scope="module")
def shop(new_module_database):
    database = shop_in(new_module_database())
    database.execute("CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM sales")
    return database


@pytest.mark.parametrize("template", GROUPINGS + JOINS + TABLEAU + POWER_BI + METABASE + SUPERSET)
def test_gives_the_true_value(shop, template):
    expected = comparable(shop.rows(by_hand(template)))
    assert comparable(shop.rows(on_view(template))) == expected
    assert comparable(shop.rows(on_view(template, "coa.measure"))) == expected


def test_a_column_means_what_its_entry_means_in_a_query(shop):
    shop.execute("""
        SELECT coa.create_metric('revenue as booked', '2 * revenue'), coa.create_metric('revenue:net', 'revenue / 2'),
          coa.create_metric('items', 'sum(orders.items)');
        SELECT coa.create_metric_view('public.entries', '{revenue as booked, revenue:net, items, buyers}',
          '{7 + orders.ordered_on AS due, orders.paid_at:hourly, items AS size}')""")
    buyers = "count(DISTINCT customer_id)"
    for on_entries, on_flat in {
        'sum("revenue as booked"), sum("revenue:net") FROM {}': "2 * sum(amount), sum(amount) / 2 FROM {}",
        "due::date - 7, sum(buyers) FROM {} GROUP BY due": f"ordered_on, {buyers} FROM {{}} GROUP BY 1",
        "to_char(due, 'YYYY-MM'), sum(buyers) FROM {} GROUP BY 1": (
            f"to_char(ordered_on + 7, 'YYYY-MM'), {buyers} FROM {{}} GROUP BY 1"
        ),
        "paid_at::date, sum(buyers) FROM {} GROUP BY 1": f"paid_at::date, {buyers} FROM {{}} GROUP BY 1",
        "sum(items) FROM {} WHERE size > 3": "sum(items) FROM {} WHERE items > 3",
    }.items():
        expected = comparable(shop.rows("SELECT " + on_flat.format("flat")))
        assert comparable(shop.rows("SELECT " + on_entries.format("entries"))) == expected, on_entries


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("sum(buyers::float8)", "count(DISTINCT customer_id)"),
        ("sum(100 * revenue - coalesce(buyers, 0))", "100 * sum(amount) - count(DISTINCT customer_id)"),
        ("sum(buyers) FILTER (WHERE channel = 'web')", "count(DISTINCT customer_id) FILTER (WHERE channel = 'web')"),
        ("sum(CASE country WHEN 'KR' THEN revenue END)", "sum(amount) FILTER (WHERE country = 'KR')"),
        (
            "sum(CASE WHEN country = 'KR' THEN buyers ELSE 0 END)",
            "count(DISTINCT customer_id) FILTER (WHERE country = 'KR')",
        ),
        ("avg(mean_order), max(largest)", "avg(amount), max(amount)"),
    ],
)
def test_other_spellings_of_a_measure(shop, measure, expected):
    assert comparable(shop.rows(f"SELECT country, {measure} FROM sales GROUP BY 1")) == comparable(
        shop.rows(f"SELECT country, {expected} FROM flat GROUP BY 1")
    )


@pytest.mark.parametrize("query", LOST_GROUPINGS)
def test_refuses_what_would_add_up_ratios(shop, query):
    error = refusal(shop, query)
    assert error.pgcode == "0A000"
    assert error.diag.message_hint


def test_rows_are_at_the_grain_of_all_dimensions(shop):
    shop.execute("SELECT coa.create_metric_view('few', '{buyers}', '{customers.country, orders.channel}')")
    expected = shop.rows("SELECT country, channel, count(DISTINCT customer_id) FROM flat GROUP BY 1, 2")
    assert comparable(shop.rows("SELECT * FROM few")) == comparable(expected)
    assert shop.value("SELECT count(*) FROM few") == len(expected)
    assert shop.rows("SELECT count(*), sum(buyers) FROM few") == [(len(expected), 40)]
    assert shop.value("SELECT count(s.*) FROM (SELECT * FROM few LIMIT 5) AS s") == 5
    assert len(shop.value("SELECT jsonb_agg(few) FROM few WHERE buyers > 6")) == sum(n > 6 for _, _, n in expected)


def test_metrics_of_two_facts(shop):
    shop.execute("SELECT coa.create_metric_view('both_facts', '{revenue, ticket_count}', '{customers.country}')")
    assert "NZ" in shop.column("SELECT DISTINCT country FROM both_facts")
    assert shop.rows("SELECT sum(revenue), sum(ticket_count) FROM both_facts") == shop.rows(
        "SELECT sum(amount), 90 FROM orders"
    )


@pytest.mark.parametrize("dimension", ["orders.ordered_on", "orders.ordered_on:month"])
@pytest.mark.parametrize("keys", ["date_trunc('quarter', ordered_on)", "to_char(ordered_on, 'YYYY-Q')"])
def test_a_date_filter_does_not_starve_a_cumulative_metric(shop, dimension, keys):
    shop.execute("SELECT coa.create_metric_view('growth', '{running}', %s)", ([dimension + " AS ordered_on"],))
    assert shop.column(
        f"SELECT sum(running) FROM growth WHERE ordered_on >= '2024-04-01' AND ordered_on < '2024-10-01' "
        f"GROUP BY {keys} ORDER BY {keys}"
    ) == [
        shop.value("SELECT sum(amount) FROM orders WHERE ordered_on < %s", (d,)) for d in ("2024-07-01", "2024-10-01")
    ]


def test_windows_over_a_timestamp(shop):
    shop.execute("""
        SELECT coa.create_metric('paid', 'sum(orders.amount)', 'orders.paid_at');
        SELECT coa.create_metric('before', $$previous(paid, '1 month')$$);
        SELECT coa.create_metric_view('payments', '{before, cumulative(paid) AS so_far}',
                                      '{orders.channel, orders.paid_at}')""")
    january = shop.value("SELECT sum(amount) FROM orders WHERE paid_at < '2024-02-01'")
    by_month = "SELECT sum(before), sum(so_far) FROM payments WHERE {} GROUP BY date_trunc('month', paid_at) ORDER BY 2"
    rows = shop.rows(by_month.format("paid_at < '2024-03-01'"))
    assert (rows[0], rows[1][0]) == ((None, january), january)
    assert refusal(shop, by_month.format("paid_at > '2024-03-01' OR channel = 'web'")).pgcode == "0A000"
    assert len(shop.rows("SELECT DISTINCT channel FROM payments")) == 3


@pytest.mark.parametrize("mode", ["force_generic_plan", "force_custom_plan"])
def test_prepared_statements(shop, mode):
    session = shop.connect()
    session.execute(f"SET plan_cache_mode = {mode}; SET DateStyle = 'ISO, DMY'")
    template = (
        "SELECT $2, date_trunc($1, ordered_on), {per_buyer} FROM {v} "
        "WHERE (segment = $2 OR $2 IS NULL) AND country = ANY ($3) AND $4 GROUP BY 1, 2"
    )
    session.execute(f"PREPARE actual(text, text, text[], bool) AS {on_view(template)}")
    session.execute(f"PREPARE expected(text, text, text[], bool) AS {by_hand(template)}")
    for arguments in ("'month', 'trade', '{KR}', true", "'year', NULL, '{US,DE}', true", "'day', NULL, '{US}', false"):
        assert comparable(session.rows(f"EXECUTE actual({arguments})")) == comparable(
            session.rows(f"EXECUTE expected({arguments})")
        )


def test_first_statement_of_a_read_only_session_with_parallel_plans(shop):
    session = shop.connect()
    session.execute(
        "SET default_transaction_read_only = on; SET parallel_setup_cost = 0; SET parallel_tuple_cost = 0; "
        "SET min_parallel_table_scan_size = 0"
    )
    template = "SELECT region, {buyers}, (SELECT count(*) FROM orders) FROM {v} JOIN regions USING (country) GROUP BY 1"
    assert comparable(session.rows(on_view(template))) == comparable(session.rows(by_hand(template)))


def test_a_cursor_and_explain(shop):
    session = shop.connect()
    session.execute("BEGIN; DECLARE c SCROLL CURSOR FOR SELECT segment, sum(buyers) FROM sales GROUP BY 1")
    first = session.rows("FETCH ALL c")
    assert session.rows("FETCH BACKWARD ALL c") == first[::-1]
    session.execute("COMMIT")
    assert "count(DISTINCT" in "\n".join(session.column("EXPLAIN (VERBOSE) SELECT sum(buyers) FROM sales"))
    assert session.column("EXPLAIN (ANALYZE, VERBOSE) " + on_view(JOINS[2]))


def test_the_readers_own_rights_and_policies(db):
    shop_in(db)
    reader = add_reader(db, "analyst")
    reader.execute("PREPARE total AS SELECT sum(buyers) FROM sales")
    assert reader.value("EXECUTE total") == 40

    db.execute("ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON orders USING (customer_id < 8)")
    assert reader.value("EXECUTE total") == 7
    assert db.value("SELECT sum(buyers) FROM sales") == 40

    db.execute("REVOKE SELECT ON orders FROM analyst; GRANT SELECT (customer_id, channel) ON orders TO analyst")
    assert reader.value("EXECUTE total") == 7
    assert len(reader.rows("SELECT DISTINCT channel FROM sales")) == 3
    assert refusal(reader, "SELECT sum(revenue) FROM sales").pgcode == "42501"
    db.execute("SELECT coa.revoke_access('analyst')")
    assert refusal(reader, "EXECUTE total").pgcode == "42501"


def test_listing_replacing_and_dropping(db):
    shop_in(db)
    add_reader(db, "analyst")
    assert db.rows("SELECT table_schema, table_name, metrics[1], dimensions[1] FROM coa.metric_views") == [
        ("public", "sales", "revenue", "customers.country")
    ]
    db.execute("SELECT coa.create_metric('revenue', 'sum(orders.amount * 2)', 'orders.ordered_on')")
    assert db.value("SELECT sum(revenue) FROM sales") == db.value("SELECT 2 * sum(amount) FROM orders")

    db.execute("SELECT coa.create_metric('buyers', 'avg(orders.items)', 'orders.ordered_on')")
    assert refusal(db, "SELECT sum(buyers) FROM sales").pgcode == "55000"
    db.execute("SELECT coa.create_metric_view('public.sales', '{buyers}', '{orders.channel}')")
    assert db.value("SELECT sum(buyers) FROM sales") == 3
    db.execute("GRANT SELECT ON sales TO analyst")
    db.execute("SELECT coa.create_metric_view('public.sales', '{buyers, revenue}', '{orders.channel}')")
    assert db.value("SELECT has_table_privilege('analyst', 'sales', 'SELECT')")

    assert refusal(db, "SELECT coa.create_metric_view('public.flat', '{buyers}', '{}')").pgcode == "42P07"
    assert refusal(db, "SELECT coa.create_metric_view('v', '{byers}', '{}')").pgcode == "42704"
    assert refusal(db, """SELECT coa.create_metric_view('v', '{buyers}', '{}', '{"limit": 1}')""").pgcode == "22023"
    assert refusal(db, "SELECT coa.drop_metric_view('flat')").pgcode == "42809"
    db.execute("SELECT coa.drop_metric_view('sales')")
    assert db.value("SELECT count(*) FROM pg_foreign_table") == 0


def test_a_scan_leaves_it_out_and_drift_names_it(db):
    shop_in(db).execute(
        "SELECT coa.create_metric_view('shop.inside', '{largest}', '{orders.items}'); SELECT coa.scan()"
    )
    assert "inside" not in db.column("SELECT table_name FROM coa.tables")
    db.execute("ALTER TABLE orders DROP COLUMN items CASCADE")
    assert db.rows("SELECT column_name, views FROM coa.drift()") == [("items", ["shop.inside"])]


def test_survives_a_dump(shop, new_database):
    restored = new_database(extension=False)
    restored.psql(stdin=shop.dump())
    query = on_view(GROUPINGS[1])
    assert comparable(restored.rows(query)) == comparable(shop.rows(query))
    assert "sales" in restored.column("SELECT table_name FROM coa.metric_views")
