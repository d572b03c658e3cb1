"""The cases that fail, each with its reason. One that is listed and passes fails the run."""

DATE_WITH_TIME = "coa orders a date against a dateTime, an extension that SPARQL allows; the test expects an error"

STORED = {
    "sparql10/open-world/date-1": "coa takes a date with no zone to be in UTC, so it equals one that says so",
    "sparql10/open-world/date-3": DATE_WITH_TIME,
    "sparql10/open-world/open-cmp-01": DATE_WITH_TIME,
    "sparql10/open-world/open-cmp-02": DATE_WITH_TIME,
    "sparql10/sort/dawg-sort-11": 'it sorts "a" apart from "a"^^xsd:string, which RDF 1.1 made one term',
    "sparql11/cast/cast-decimal": "its expected result respells the data: 0E1 as 0.0",
}

MAPPED = STORED
