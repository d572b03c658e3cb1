import { useCallback, useState } from "preact/hooks";
import type { Json } from "../../api/json";
import { textOf } from "../../result/cells";
import { useWorkspace } from "../../shell/workspace";
import { localName } from "../../ui/format";
import { SearchBox } from "../../ui/SearchBox";
import { Loaded } from "../../ui/states";
import { useLoad } from "../../ui/useLoad";
import { type OntologyClass, type Property, propertiesOf } from "./model";

const SHOWN_ROWS = 6;

function isAmong(names: string[], { columns }: Property): boolean {
  return columns?.some((column) => names.includes(column)) ?? false;
}

function namingProperty(of: OntologyClass): Property | undefined {
  const properties = propertiesOf(of);
  const texts = properties.filter(({ range }) => range?.endsWith("string"));
  // A foreign key names another row.
  const foreign = properties.flatMap(({ target, columns }) => (target && columns) ?? []);
  const identifiers = texts.filter((text) => text.role === "identifier" && !isAmong(foreign, text));
  return (
    texts.find(({ name }) => name === "name") ??
    texts.find(({ role }) => role === "name") ??
    identifiers.find((identifier) => !isAmong(of.key_columns ?? [], identifier)) ??
    identifiers[0]
  );
}

/** A few rows that the role may read, each of which can become the subject of a question. */
export function SampleRows({ of }: { of: OntologyClass }) {
  const { client, askAbout } = useWorkspace();
  const [text, setText] = useState("");
  const naming = namingProperty(of)?.term;
  const rows = useLoad(
    useCallback(
      (signal) => {
        const named = naming ? `; ${naming} ?label` : "";
        const filter = text ? "FILTER(CONTAINS(LCASE(?label), LCASE(?text)))" : "";
        const query = `SELECT ?row ?label { ?row a ${of.term} ${named} ${filter} } LIMIT ${SHOWN_ROWS}`;
        return client.rows<{ row: string; label: Json }>("sparql", { query, params: text ? { text } : {} }, signal);
      },
      [client, of.term, naming, text],
    ),
  );

  return (
    <section class="stack tight">
      <h3>Ask about one</h3>
      {naming && <SearchBox label="Find by name" value={text} onInput={setText} />}
      <Loaded from={rows}>
        {(found) => {
          const subjects = found
            .filter(({ row }) => !row.startsWith("_:"))
            .map(({ row, label }) => ({ iri: row, label: textOf(label) || `${of.name} ${localName(row)}` }));
          const why =
            found.length > 0 ? "These rows have no key to tell them apart." : "No row that you may read was found.";
          return (
            <div class="row">
              {subjects.length === 0 && <p class="muted">{why}</p>}
              {subjects.map((subject) => (
                <button key={subject.iri} type="button" class="chip" onClick={() => askAbout(subject)}>
                  {subject.label}
                </button>
              ))}
            </div>
          );
        }}
      </Loaded>
    </section>
  );
}
