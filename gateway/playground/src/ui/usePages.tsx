import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { IconButton } from "./Icon";

/** The items of the current page, and the buttons that turn it where there is more than one. */
export function usePages<T>(items: T[], size: number): { shown: T[]; pager: VNode | null; rewind: () => void } {
  const [wanted, setPage] = useState(0);
  const last = Math.max(0, Math.ceil(items.length / size) - 1);
  const page = Math.min(wanted, last);
  const shown = items.slice(page * size, (page + 1) * size);
  const [from, to, total] = [page * size + 1, page * size + shown.length, items.length].map((n) =>
    n.toLocaleString("en"),
  );
  const pager = (
    <div class="pager">
      <span aria-live="polite">
        {from}–{to} of {total}
      </span>
      <IconButton icon="left" label="Previous page" disabled={page === 0} onClick={() => setPage(page - 1)} />
      <IconButton icon="right" label="Next page" disabled={page === last} onClick={() => setPage(page + 1)} />
    </div>
  );
  return { shown, pager: last > 0 ? pager : null, rewind: () => setPage(0) };
}
