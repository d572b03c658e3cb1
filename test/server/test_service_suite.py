"""The W3C tests of SERVICE. Each endpoint that they name is replaced by a path of a server on loopback."""

import re
from collections import Counter, defaultdict
from xml.etree import ElementTree

import psycopg2

from loopback import namespace_endpoint, serving

KNOWN_FAILURES = {"service5": "its endpoints come from data, and coa must know them before it runs the query"}

BASE = "http://suite.example/"
CASES = """
    PREFIX mf: <http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#>
    PREFIX qt: <http://www.w3.org/2001/sw/DataAccess/tests/test-query#>
    SELECT ?case ?query ?result ?endpoint ?data {
      ?case mf:action ?action ; mf:result ?result . ?action qt:query ?query
      OPTIONAL { { ?action qt:data ?data } UNION { ?action qt:serviceData [ qt:endpoint ?endpoint ; qt:data ?data ] } }
    }"""
ENDPOINT = re.compile(r"http://([\w.]+)/sparql\b")


def solutions_in(document):
    rows = ElementTree.fromstring(document.encode()).iterfind(".//{*}result")
    return Counter(frozenset((b.get("name"), b[0].tag, b[0].text, *b[0].attrib.items()) for b in row) for row in rows)


class Suite:
    def __init__(self, db, server, directory):
        self.db = db
        self.server = server
        self.directory = directory

    def text(self, iri):
        return ENDPOINT.sub(self.server.url(r"/\1"), (self.directory / iri.removeprefix(BASE)).read_text())

    def load(self, namespace, iri):
        self.db.execute("SELECT coa.create_namespace(%s)", [namespace])
        document = self.text(iri) if iri else ""
        self.db.execute("SELECT coa.load_graph(%s, base => %s, namespace => %s)", [document, BASE, namespace])

    def cases(self):
        """For each (name, query, result): the data of each endpoint's host, and under None the local data."""
        self.db.execute("SELECT coa.create_namespace('manifest')")
        self.db.execute("SELECT coa.load_graph(%s, base => %s)", [(self.directory / "manifest.ttl").read_text(), BASE])
        cases = defaultdict(lambda: {None: None})
        for row in self.db.column("SELECT coa.sparql(%s)", [CASES]):
            host = row["endpoint"] and ENDPOINT.fullmatch(row["endpoint"])[1]
            cases[row["case"].rpartition("#")[2], row["query"], row["result"]][host] = row["data"]
        return cases

    def failure(self, name, query, result, datasets):
        self.server.routes = {f"/{host}": namespace_endpoint(self.db, f"{name} {host}") for host in datasets if host}
        for host, data in datasets.items():
            self.load(f"{name} {host}", data)
        # An endpoint that is meant to be unreachable is listed too, and answers 404.
        for url in re.findall(re.escape(self.server.url("/")) + r"[\w.]+", self.text(query)):
            self.db.execute("SELECT coa.add_endpoint(%s)", [url])
        try:
            got = self.db.value(
                "SELECT coa.sparql_text(%s, 'xml', namespace => %s)", [self.text(query), f"{name} None"]
            )
        except psycopg2.Error as error:
            return str(error)
        return None if solutions_in(got) == solutions_in(self.text(result)) else got


def test_w3c_service_suite(db, shared):
    with serving() as server:
        suite = Suite(db, server, shared / "suites/sparql/sparql11/service")
        outcomes = {case[0]: suite.failure(*case, datasets) for case, datasets in suite.cases().items()}
    failures = {name: failure for name, failure in outcomes.items() if failure}
    assert len(outcomes) >= 7
    assert failures.keys() == KNOWN_FAILURES.keys(), failures
