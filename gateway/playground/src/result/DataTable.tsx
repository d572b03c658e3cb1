import { useMemo, useState } from "preact/hooks";
import type { Json } from "../api/json";
import type { Row, Table } from "../api/types";
import { useWorkspace } from "../shell/workspace";
import { counted, shortIri } from "../ui/format";
import { usePages } from "../ui/usePages";
import { compareCells, grouped, isNumberColumn, measuresOf, textOf } from "./cells";

const PAGE_ROWS = 50;
const LONGEST_UNWRAPPED = 40;

interface Order {
  name: string;
  sign: 1 | -1;
}

/** Nulls come last either way. */
function sorted(rows: Row[], { name, sign }: Order): Row[] {
  return rows.toSorted(({ [name]: a = null }, { [name]: b = null }) =>
    a === null || b === null ? Number(a === null) - Number(b === null) : sign * compareCells(a, b),
  );
}

function Cell({ value, isMeasure }: { value: Json; isMeasure: boolean }) {
  const text = textOf(value);
  const short = shortIri(text, useWorkspace().namespace.base_iri);
  if (value === null) {
    return <span class="null">null</span>;
  }
  if (short !== text) {
    return <code title={text}>{short}</code>;
  }
  if (isMeasure) {
    return <>{grouped(text)}</>;
  }
  return text.length > LONGEST_UNWRAPPED ? <div class="prose">{text}</div> : <>{text}</>;
}

export function DataTable({ table }: { table: Table }) {
  const [order, setOrder] = useState<Order>();
  const rows = useMemo(() => (order ? sorted(table.rows, order) : table.rows), [table, order]);
  const columns = useMemo(() => {
    const measures = measuresOf(table);
    return table.columns.map((column) => ({
      ...column,
      align: isNumberColumn(column, table.rows) ? "number" : "",
      isMeasure: measures.includes(column),
    }));
  }, [table]);
  const { shown, pager, rewind } = usePages(rows, PAGE_ROWS);

  const sortBy = (name: string) => {
    setOrder(order?.name !== name ? { name, sign: 1 } : order.sign === 1 ? { name, sign: -1 } : undefined);
    rewind();
  };

  return (
    <>
      <div class="table-scroll short" tabIndex={0} role="group" aria-label="Rows">
        <table>
          <thead>
            <tr>
              {columns.map(({ name, type, align }) => (
                <th
                  scope="col"
                  key={name}
                  class={align}
                  aria-sort={order?.name !== name ? undefined : order.sign === 1 ? "ascending" : "descending"}
                >
                  <button type="button" title={type} onClick={() => sortBy(name)}>
                    {name}
                  </button>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index}>
                {columns.map(({ name, align, isMeasure }) => (
                  <td key={name} class={align}>
                    <Cell value={row[name] ?? null} isMeasure={isMeasure} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pager ?? <div class="pager">{rows.length > 0 ? counted(rows.length, "row") : "No rows"}</div>}
    </>
  );
}
