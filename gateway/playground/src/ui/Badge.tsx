import { words } from "./format";

const TONES = {
  good: ["added", "succeeded"],
  bad: [
    "removed",
    "failed",
    "error",
    "denied",
    "rejected",
    "table_dropped",
    "column_dropped",
    "join_broken",
    "key_broken",
  ],
  warn: [
    "changed",
    "renamed",
    "warning",
    "held",
    "awaiting_approval",
    "table_renamed",
    "column_renamed",
    "column_retyped",
  ],
  accent: ["open", "running", "delivering"],
};

/** A kind or status of coa's, coloured by what it means for the reader. */
export function Badge({ value }: { value: string }) {
  const [tone = ""] = Object.entries(TONES).find(([, values]) => values.includes(value)) ?? [];
  return <span class={`badge ${tone}`}>{words(value)}</span>;
}
