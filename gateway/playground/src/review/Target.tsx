import { useCallback, useState } from "preact/hooks";
import type { Json } from "../api/json";
import { textOf } from "../result/cells";
import { useWorkspace } from "../shell/workspace";
import { Facts } from "../ui/Facts";
import { localName, shortIri } from "../ui/format";
import { Loaded } from "../ui/states";
import { useLoad } from "../ui/useLoad";

const QUERY = "SELECT ?property ?value { ?row ?property ?value FILTER isLiteral(?value) } ORDER BY ?property LIMIT 100";

function Values({ iri }: { iri: string }) {
  const { client } = useWorkspace();
  const values = useLoad(
    useCallback(
      (signal) =>
        client.rows<{ property: string; value: Json }>(
          "sparql",
          { query: QUERY, params: { row: { type: "uri", value: iri } } },
          signal,
        ),
      [client, iri],
    ),
  );
  return (
    <Loaded from={values}>
      {(rows) =>
        rows.length > 0 ? (
          <Facts facts={rows.map(({ property, value }) => [localName(property), textOf(value)])} />
        ) : (
          <p class="muted">The row is gone, or you may not read it.</p>
        )
      }
    </Loaded>
  );
}

/** A row that an action would change. It opens to its present values. */
export function Target({ iri, startsOpen }: { iri: string; startsOpen: boolean }) {
  const { namespace } = useWorkspace();
  const [open, setOpen] = useState(startsOpen);
  return (
    <details class="target" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{shortIri(iri, namespace.base_iri)}</summary>
      {open && <Values iri={iri} />}
    </details>
  );
}
