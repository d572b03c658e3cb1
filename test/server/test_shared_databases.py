"""After quickstart, SPARQL gives the rows of plain SQL on real databases, with SQL of the same build."""

import gzip
import re
from collections import Counter

import pytest

SAMPLES = ["chinook", "northwind", "pagila"]


@pytest.fixture(scope="module")
def samples(new_module_database, shared):
    """One database with every sample as a schema and a namespace."""
    database = new_module_database()
    for path in sorted((shared / "databases").glob("*.sql*")):
        database.psql(
            stdin=(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()).decode()
        )
        database.execute("SELECT coa.quickstart(%s)", [path.name.split(".")[0]])
    database.execute("ANALYZE; SET jit = off")
    return database


def use(database, name):
    database.execute(f"SET coa.namespace = {name}; SET search_path = {name}")


def assert_same_rows(database, query, plain, *, ordered=False):
    """Returns the query's SQL, and the tables in it."""
    with database.connection.cursor() as cursor:
        cursor.execute(plain)
        expected, types = cursor.fetchall(), [column.type_code for column in cursor.description]
    names = database.column("SELECT format_type(t, -1) FROM unnest(%s::oid[]) AS t", [types])
    columns = ", ".join(f"c{i} {name}" for i, name in enumerate(names))
    got = database.rows(f"SELECT * FROM coa.sparql_rows(%s) AS t({columns})", [query])
    arranged = list if ordered else bag
    assert arranged(got) == arranged(expected), query
    sql = database.value("SELECT coa.sparql_to_sql(%s)", [query])
    return sql, re.findall(rf"(?:FROM|JOIN|,)\s+{database.value('SHOW coa.namespace')}\.(\S+)", sql)


def bag(rows):
    return Counter(tuple(str(v) if isinstance(v, list | dict) else v for v in row) for row in rows)


def check_columns(database, name):
    tables = database.rows(
        """SELECT p.class, quote_ident(p.table_name), array_agg(p.name),
             array_agg(quote_ident(column_name) || CASE WHEN data_type ~ '^character\\(' THEN '::text' ELSE '' END)
           FROM coa.properties AS p JOIN coa.columns USING (namespace, table_schema, table_name, column_name)
           WHERE p.namespace = %s AND p.kind = 'literal' GROUP BY 1, 2""",
        [name],
    )
    for class_name, table, properties, columns in tables:
        variables = " ".join(f"?v{i}" for i in range(len(properties)))
        optionals = " ".join(f"OPTIONAL {{ ?x :{p} ?v{i} }}" for i, p in enumerate(properties))
        query = f"SELECT {variables} {{ ?x a :{class_name} {optionals} }}"
        sql, read = assert_same_rows(database, query, f"SELECT {', '.join(columns)} FROM {table}")
        if name in SAMPLES:
            assert read == [table], sql
            assert "DISTINCT" not in sql, sql
    return len(tables)


def check_links(database, name):
    links = database.rows(
        """SELECT p.class, p.name, quote_ident(j.from_table), quote_ident(j.to_table), j.from_columns, j.to_columns,
             (SELECT name FROM coa.properties AS k WHERE (k.namespace, k.table_name, k.column_name, k.kind)
                                                       = (j.namespace, j.to_table, j.to_columns[1], 'literal'))
           FROM coa.joins AS j
           JOIN coa.classes AS c ON (c.namespace, c.table_name) = (j.namespace, j.to_table)
           JOIN coa.properties AS p
             ON (p.namespace, p.table_name, p.columns, p.range) = (j.namespace, j.from_table, j.from_columns, c.iri)
           JOIN coa.classes AS o ON (o.namespace, o.name, o.table_name) = (j.namespace, p.class, j.from_table)
           WHERE j.namespace = %s AND p.kind = 'link'""",
        [name],
    )
    for class_name, link, child, parent, from_columns, to_columns, key in links:
        pairs = zip(map(database.quote, from_columns), map(database.quote, to_columns), strict=True)
        on = " AND ".join(f"c.{left} = p.{right}" for left, right in pairs)
        sql, read = assert_same_rows(
            database,
            f"SELECT ?k (COUNT(*) AS ?n) {{ ?x a :{class_name} ; :{link} ?p . ?p :{key} ?k }} GROUP BY ?k",
            f"SELECT p.{database.quote(to_columns[0])}, count(*) FROM {child} c JOIN {parent} p ON {on} GROUP BY 1",
        )
        if name in SAMPLES:
            assert sorted(read) == sorted([child, parent]), sql
            assert not re.search(r"DISTINCT|UNION|\|\|", sql), sql
    return len(links)


def test_every_table_column_and_link(samples):
    names = samples.column("SELECT name FROM coa.namespaces")
    assert set(SAMPLES) <= set(names)
    for name in names:
        use(samples, name)
        assert check_columns(samples, name) == samples.value(
            "SELECT count(*) FROM coa.classes WHERE namespace = %s", [name]
        )
        assert check_links(samples, name) == samples.value(
            "SELECT count(*) FROM coa.joins WHERE namespace = %s AND status = 'approved'", [name]
        )


def test_the_suggested_queries_run(samples):
    for name in SAMPLES:
        suggestions = samples.column("SELECT detail FROM coa.quickstart(%s) WHERE step = 'try'", [name])
        assert len(suggestions) == 3
        assert all(samples.rows(suggestion) for suggestion in suggestions)


QUESTIONS = {
    "chinook: revenue by genre": (
        """SELECT ?name (SUM(?price * ?quantity) AS ?revenue)
           { ?line :unitPrice ?price ; :quantity ?quantity ; :track/:genre/:name ?name }
           GROUP BY ?name ORDER BY DESC(?revenue) ?name LIMIT 10""",
        """SELECT g.name, sum(l.unit_price * quantity) FROM invoice_line l JOIN track USING (track_id)
           JOIN genre g USING (genre_id) GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 10""",
        3,
    ),
    "chinook: managers": (
        """SELECT ?name ?boss { ?e a :Employee ; :lastName ?name OPTIONAL { ?e :reportsToRef/:lastName ?boss } }
           ORDER BY ?name""",
        """SELECT e.last_name, b.last_name FROM employee e LEFT JOIN employee b ON b.employee_id = e.reports_to
           ORDER BY 1""",
        2,
    ),
    "chinook: artists with no album": (
        "SELECT ?name { ?a a :Artist ; :name ?name FILTER NOT EXISTS { [] :artist ?a } } ORDER BY ?name",
        "SELECT name FROM artist WHERE artist_id NOT IN (SELECT artist_id FROM album) ORDER BY 1",
        3,
    ),
    "northwind: orders by year": (
        """SELECT ?year (COUNT(*) AS ?n) (COUNT(DISTINCT ?c) AS ?customers) (MAX(?freight) AS ?most)
           { ?o :orderDate ?day ; :customer ?c ; :freight ?freight } GROUP BY (YEAR(?day) AS ?year) ORDER BY ?year""",
        """SELECT extract(year FROM order_date), count(*), count(DISTINCT customer_id), max(freight) FROM orders
           GROUP BY 1 ORDER BY 1""",
        2,
    ),
    "northwind: late orders": (
        """SELECT ?id ?name { ?o :orderId ?id ; :shippedDate ?s ; :requiredDate ?r ; :shipViaRef/:companyName ?name
           FILTER(?s > ?r) } ORDER BY ?id""",
        """SELECT order_id, company_name FROM orders JOIN shippers ON shipper_id = ship_via
           WHERE shipped_date > required_date ORDER BY 1""",
        2,
    ),
    "northwind: one customer's products": (
        """SELECT ?name (SUM(?q) AS ?units) { ?d :order/:customer <customers/ALFKI> ; :quantity ?q ; :discount ?off ;
           :product/:productName ?name FILTER(?off < 0.25) } GROUP BY ?name ORDER BY ?name""",
        """SELECT product_name, sum(quantity) FROM order_details JOIN orders USING (order_id)
           JOIN products USING (product_id) WHERE customer_id = 'ALFKI' AND discount < 0.25 GROUP BY 1 ORDER BY 1""",
        4,
    ),
    "pagila: payments by month": (
        """SELECT ?month (SUM(?amount) AS ?total) { ?p a :Payment ; :amount ?amount ; :paymentDate ?at
           FILTER(?at >= "2022-03-01T00:00:00Z"^^xsd:dateTime) } GROUP BY (MONTH(?at) AS ?month) ORDER BY ?month""",
        """SELECT extract(month FROM payment_date), sum(amount) FROM payment WHERE payment_date >= '2022-03-01'
           GROUP BY 1 ORDER BY 1""",
        1,
    ),
    "pagila: busy actors": (
        """SELECT ?name (COUNT(*) AS ?n) { [] :actor ?a ; :film [ :rating "PG-13" ] . ?a :lastName ?name }
           GROUP BY ?a ?name HAVING(COUNT(*) > 9) ORDER BY DESC(?n) ?name""",
        """SELECT last_name, count(*) FROM film_actor JOIN film USING (film_id) JOIN actor a USING (actor_id)
           WHERE rating = 'PG-13' GROUP BY a.actor_id HAVING count(*) > 9 ORDER BY 2 DESC, 1""",
        3,
    ),
    "pagila: films not returned": (
        """SELECT DISTINCT ?title { ?r a :Rental ; :inventory/:film/:title ?title MINUS { ?r :returnDate [] } }
           ORDER BY ?title""",
        """SELECT DISTINCT title FROM rental JOIN inventory USING (inventory_id) JOIN film USING (film_id)
           WHERE return_date IS NULL ORDER BY 1""",
        3,
    ),
}


@pytest.mark.parametrize("question", QUESTIONS)
def test_an_analytical_question(samples, question):
    query, plain, most_tables = QUESTIONS[question]
    use(samples, question.split(":")[0])
    assert samples.rows(plain)
    sql, read = assert_same_rows(samples, query, plain, ordered=True)
    assert 0 < len(read) <= most_tables, sql
    assert not re.search(r"UNION|\|\|", sql), sql
