import type { ComponentChildren } from "preact";
import { usePages } from "./usePages";

interface Props<T> {
  label: string;
  items: T[];
  /** Each heading, with what an item shows under it. */
  columns: [heading: ComponentChildren, cell: (item: T) => ComponentChildren][];
}

const PAGE_ROWS = 100;

export function Listing<T>({ label, items, columns }: Props<T>) {
  const { shown, pager } = usePages(items, PAGE_ROWS);
  return (
    <div class="card listing">
      <div class="table-scroll">
        <table aria-label={label}>
          <thead>
            <tr>
              {columns.map(([heading]) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((item) => (
              <tr>
                {columns.map(([heading, cell]) => (
                  <td data-heading={typeof heading === "string" && heading ? heading : undefined}>{cell(item)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {pager}
    </div>
  );
}
