"""The limits past which compiled queries are not kept, or a mapping's query is not taken apart."""

import pytest

from capped import both_sides
from statements import KB, MB, call, each, mapping

# Only the names of its results tell one of these from another.
QUERIES = {
    "plans": "coa.sparql(format('SELECT ?a%s {{ ?s :name ?a%1$s FILTER(?a%1$s != \"{}\") }}', n))",
    "metric SQL": "coa.query_metrics(ARRAY[format('count(items.name || ''{}'') AS a%s', n)])",
}


def hits_of_second_round(capped, cache, count, text=""):
    one_round = f"SELECT count(*) FROM generate_series(1, {count}) AS n, {QUERIES[cache].format(text)}"
    capped(one_round)
    capped(one_round)
    return capped.session.value("SELECT hits FROM coa.statistics WHERE (kind, name) = ('cache', %s)", [cache])


@pytest.mark.parametrize("cache", QUERIES)
@both_sides(256, far=20)
def test_queries_that_are_kept(capped, cache, size, fits):
    assert hits_of_second_round(capped, cache, size) == (size if fits else 0)


@pytest.mark.parametrize("cache", QUERIES)
@both_sides(MB)
def test_bytes_that_are_kept(capped, cache, size, fits):
    count = size // (20 * KB)
    assert hits_of_second_round(capped, cache, count, "x" * (10 * KB)) == (count if fits else 0)


@both_sides(20000, far=5)
def test_nodes_of_a_mappings_query(capped, size, fits):
    """The text of a larger one would pass the guard's limit."""
    query = f"SELECT DISTINCT id FROM s.items WHERE id IN ({each('@@', size, ',')})"
    capped(call("import_mapping", mapping(f'rr:sqlQuery "{query}"')))
    assert capped(call("sparql", "SELECT ?a { ?a a :Thing }")) == [(1,)]
    sql = capped.value("SELECT coa.sparql_to_sql('SELECT ?a { ?a a :Thing }')")
    assert ("DISTINCT" not in sql) == fits
