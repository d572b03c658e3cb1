"""Queries an endpoint with SPARQLWrapper in each way that it knows, and prints what it understood as JSON."""

import json
import sys

import SPARQLWrapper

endpoint, user, password = sys.argv[1:]
SELECT = "SELECT ?region { <dealers/1> :region ?region }"
CONSTRUCT = "CONSTRUCT WHERE { <dealers/1> :region ?region }"


def run(query, result_format=None, method=SPARQLWrapper.GET, request_method=SPARQLWrapper.URLENCODED):
    wrapper = SPARQLWrapper.SPARQLWrapper(endpoint)
    wrapper.setCredentials(user, password)
    wrapper.setQuery(query)
    wrapper.setMethod(method)
    wrapper.setRequestMethod(request_method)
    if result_format:
        wrapper.setReturnFormat(result_format)
    return wrapper.queryAndConvert()


def region(result):
    return result["results"]["bindings"][0]["region"]["value"]


def failure(query):
    try:
        run(query)
    except SPARQLWrapper.SPARQLExceptions.SPARQLWrapperException as error:
        return type(error).__name__
    return None


understood = {
    "get": region(run(SELECT, SPARQLWrapper.JSON)),
    "form": region(run(SELECT, SPARQLWrapper.JSON, SPARQLWrapper.POST)),
    "direct": region(run(SELECT, SPARQLWrapper.JSON, SPARQLWrapper.POST, SPARQLWrapper.POSTDIRECTLY)),
    "xml": run(SELECT).getElementsByTagName("literal")[0].firstChild.data,
    "csv": run(SELECT, SPARQLWrapper.CSV).decode().split()[1],
    "tsv": run(SELECT, SPARQLWrapper.TSV).decode().split()[1].strip('"'),
    "turtle": run(CONSTRUCT, SPARQLWrapper.TURTLE).decode().split('"')[1],
    "graph": str(next(run(CONSTRUCT).objects())),
}
others = {
    "ask": run("ASK { <dealers/2> a :Dealer }", SPARQLWrapper.JSON)["boolean"],
    "bad": failure("SELECT ?x { ?x :nam 1 }"),
}
json.dump({"regions": understood, **others}, sys.stdout)
