import type { Client } from "../../api/client";
import { send } from "../../api/http";
import { type Json, numeric } from "../../api/json";
import type { EntityGraph, Row, Table } from "../../api/types";
import { textOf } from "../../result/cells";
import { localName, shortIri } from "../../ui/format";

interface Term {
  type: string;
  value: string;
  datatype?: string;
}

interface Results {
  head: { vars?: string[] };
  results?: { bindings: Record<string, Term | undefined>[] };
  boolean?: boolean;
}

export interface Outcome {
  table: Table;
  graph?: EntityGraph;
  sql?: string;
}

const NUMBER_TYPE = /XMLSchema#(integer|int|long|short|decimal|double|float)$/;
const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const TRIPLE = ["subject", "predicate", "object"];

function cellOf(term?: Term): Json {
  if (!term) {
    return null;
  }
  const { type, value, datatype = "" } = term;
  return type === "bnode"
    ? `_:${value}`
    : NUMBER_TYPE.test(datatype) && JSON_NUMBER.test(value)
      ? numeric(value)
      : value;
}

function tableOf(names: string[], rows: Row[]): Table {
  return { columns: names.map((name) => ({ name, type: "" })), rows };
}

function makesTriples(query: string): boolean {
  const form = /(?<![\w:])(SELECT|ASK|CONSTRUCT|DESCRIBE)(?![\w:])/i.exec(query.replace(/<[^<>\s]*>|#.*/g, " "));
  return /^[CD]/i.test(form?.[0] ?? "");
}

/** Rows are drawn under their keys, and literals are left to the table. */
function graphOf(triples: Row[], base: string): EntityGraph {
  const all = triples.map(({ subject, predicate, object }) => ({
    subject: textOf(subject),
    label: localName(textOf(predicate)),
    object: textOf(object),
  }));
  const subjects = new Set(all.map(({ subject }) => subject));
  const relationships = all.filter(({ object }) => subjects.has(object) || /^(https?:\/\/|urn:|_:)\S+$/.test(object));
  const entities = [...new Set(relationships.flatMap(({ subject, object }) => [subject, object]))].map((iri) => ({
    iri,
    label: iri.startsWith(base) ? shortIri(iri, base) : localName(iri),
  }));
  return { entities, relationships, truncated: false };
}

async function solutions(client: Client, query: string, signal: AbortSignal): Promise<Outcome> {
  const response = await send("POST", `/sparql/${encodeURIComponent(client.namespace)}`, {
    body: new URLSearchParams({ query }),
    accept: "application/sparql-results+json",
    signal,
  });
  const { head, results, boolean } = (await response.json()) as Results;
  const names = head.vars ?? [];
  const rows = results?.bindings.map((binding) =>
    Object.fromEntries(names.map((name) => [name, cellOf(binding[name])])),
  );
  return { table: rows ? tableOf(names, rows) : tableOf(["answer"], [{ answer: boolean ?? null }]) };
}

async function triples(client: Client, query: string, base: string, signal: AbortSignal): Promise<Outcome> {
  const rows = await client.rows<Row>("sparql", { query }, signal);
  return { table: tableOf(TRIPLE, rows), graph: graphOf(rows, base) };
}

export async function runSparql(client: Client, query: string, base: string, signal: AbortSignal): Promise<Outcome> {
  const [outcome, sql] = await Promise.all([
    makesTriples(query) ? triples(client, query, base, signal) : solutions(client, query, signal),
    // Some queries that run, such as those with SERVICE, have no SQL that stands alone.
    client.call<string>("sparql_to_sql", { query }, signal).catch(() => undefined),
  ]);
  return { ...outcome, sql };
}
