"""The W3C evaluation tests of SPARQL 1.0 and 1.1. COA_CASES=text runs only those with that text in their name."""

import os

import psycopg2
import pytest

from w3c_sparql import known_failures, loading
from w3c_sparql.comparison import Query, difference
from w3c_sparql.manifest import read_cases
from w3c_sparql.results import READERS

pytestmark = pytest.mark.filterwarnings("ignore:Parsing weird boolean")


@pytest.fixture(scope="module")
def cases(shared):
    manifests = [
        "sparql10/manifest.ttl",
        "sparql10/sort/extended-manifest.ttl",
        "sparql11/manifest-sparql11-query.ttl",
        "sparql11/manifest-sparql11-results.ttl",
    ]
    return list(read_cases(shared / "suites/sparql", *manifests))


class Runner:
    """Gives each distinct dataset a namespace, which `load` fills."""

    def __init__(self, db, load):
        self.db = db
        self.load = load
        self.namespaces = {}
        db.execute("SET statement_timeout = '60s'")

    def namespace_for(self, dataset):
        if dataset not in self.namespaces:
            name = self.db.value("SELECT 'data_' || count(*) FROM coa.namespaces")
            self.db.execute("SELECT coa.create_namespace(%s)", (name,))
            self.load(self.db, name, dataset)
            self.namespaces[dataset] = name
        return self.namespaces[dataset]

    def failure(self, case):
        """What went wrong, or None."""
        text = f"BASE <{case.query.iri}> {case.query.text()}"
        query = Query(text)
        expected = READERS[case.result.suffix](case.result.text(), case.result.iri)
        if query.gives_graph:
            formats = ["nt", "ttl"]
        else:
            formats = [case.result.suffix if case.result.suffix in ("srx", "csv", "tsv") else "srj"]
        for name in formats:
            try:
                arguments = (text, name, self.namespace_for(case.dataset))
                answer = self.db.value("SELECT coa.sparql_text(%s, %s, namespace => %s)", arguments)
            except psycopg2.Error as error:
                return f"{error.pgcode} {error.diag.message_primary}"
            actual = READERS[name](answer, case.result.iri)
            if found := difference(query, expected, actual, lax_cardinality=case.lax_cardinality):
                return found
        return None


def check(title, runner, cases, known, capsys):
    assert set(known) <= {case.name for case in cases}, "a known failure names no case"
    cases = [case for case in cases if os.environ.get("COA_CASES", "") in case.name]
    failures = {case.name: runner.failure(case) for case in cases}
    counts = []
    for label, approved in (("approved", True), ("other", False)):
        passed = [failures[case.name] is None for case in cases if case.approved == approved]
        counts += [f"{sum(passed)} of {len(passed)} {label}"] if passed else []
    with capsys.disabled():
        print(f"\n{title}: {' and '.join(counts)} tests pass")

    surprises = [
        f"{name}: {failure or 'passes, but is listed as a known failure'}"
        for name, failure in failures.items()
        if (failure is None) == (name in known)
    ]
    if surprises:
        pytest.fail("\n".join(surprises), pytrace=False)


def test_evaluation_on_stored_graphs(db, cases, capsys):
    check("SPARQL on stored graphs", Runner(db, loading.store), cases, known_failures.STORED, capsys)


def test_evaluation_on_mapped_tables(db, cases, capsys):
    check("SPARQL on mapped tables", Runner(db, loading.map_tables), cases, known_failures.MAPPED, capsys)


def test_entailment(db, shared, capsys):
    entailment = list(read_cases(shared / "suites/sparql", "sparql11/entailment/manifest.ttl"))
    check("SPARQL entailment", Runner(db, loading.store_and_reason), entailment, known_failures.ENTAILMENT, capsys)
