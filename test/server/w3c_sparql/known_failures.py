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

ENTAILMENT = {
    f"sparql11/entailment/{name}": reason
    for reason, names in {
        "the query holds an OWL class expression": (
            "paper-sparqldl-Q2 paper-sparqldl-Q3 parent3 parent4 parent5 parent6 parent7 parent8 parent9 parent10 "
            "simple1 simple2 simple3 simple4 simple5 simple6 simple7 simple8"
        ),
        "it asks for entailed facts about classes and properties, such as each class being its own subclass": (
            "paper-sparqldl-Q1 paper-sparqldl-Q1-rdfs paper-sparqldl-Q4 rdf01 rdfs05 rdfs11 "
            "sparqldl-02 sparqldl-03 sparqldl-11 sparqldl-12"
        ),
        "it needs RIF rules": "rif01 rif03 rif04 rif06",
        "it needs owl:sameAs": "sparqldl-10 sparqldl-13",
        "coa lets a variable that is not selected stand for an individual that only an axiom implies": "parent2",
    }.items()
    for name in names.split()
}
