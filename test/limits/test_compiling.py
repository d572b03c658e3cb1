"""The limits past which compiled queries are not kept, or a mapping's query is not taken apart."""

import pytest

from capped import both_sides
from statements import KB, MB, call, each, just_below, mapping

# Only the names of its results tell one of these from another.
QUERIES = {
    "plans": "coa.sparql(format('SELECT ?a%1$s_%2$s {{ ?s :name ?a%1$s_%2$s }}', n, '{}'))",
    "metric SQL": "coa.query_metrics(ARRAY[format('count(items.name || ''{}'') AS a%s', n)])",
}


def hits_of_second_round(capped, cache, count, text=""):
    one_round = f"SELECT count(*) FROM generate_series(1, {count}) AS n, {QUERIES[cache].format(text)}"
    capped(one_round)
    capped(one_round)
    return capped.session.value("SELECT hits FROM coa.statistics WHERE (kind, name) = ('cache', %s)", [cache])


@pytest.mark.parametrize("cache", QUERIES)
@both_sides(256, far=3)
def test_queries_that_are_kept(capped, cache, size, fits):
    """More would pass the limit on bytes too. The soak test runs 100,000."""
    assert hits_of_second_round(capped, cache, size) == (size if fits else 0)


@pytest.mark.parametrize("cache", QUERIES)
@pytest.mark.parametrize(("size", "fits"), [(just_below(MB), True), (MB + 100 * KB, False), (20 * MB, False)])
def test_bytes_that_are_kept(capped, cache, size, fits):
    """The text stands twice in what is kept of a query. There are never too many queries."""
    count = size // (100 * KB)
    assert hits_of_second_round(capped, cache, count, "x" * (50 * KB)) == (count if fits else 0)


@both_sides(20000, far=5)
def test_nodes_of_a_mappings_query(capped, size, fits):
    """The text of a larger one would pass the guard's limit."""
    query = f"SELECT DISTINCT id FROM s.items WHERE id IN ({each('@@', size, ',')})"
    capped(call("import_mapping", mapping(f'rr:sqlQuery "{query}"')))
    assert capped(call("sparql", "SELECT ?a { ?a a :Thing }")) == [(1,)]
    sql = capped.value("SELECT coa.sparql_to_sql('SELECT ?a { ?a a :Thing }')")
    assert ("DISTINCT" not in sql) == fits
