import type { Client } from "../../api/client";
import { quoted } from "../../api/sql";
import type { Metric, Table } from "../../api/types";
import { sentence, timeZone, words } from "../../ui/format";

export const MOST_ROWS = 1000;

export interface Choice {
  metrics: Metric[];
  /** Of the metrics' own time; empty for none. */
  grain: string;
  dimensions: string[];
  filter: string;
}

export interface Outcome {
  table: Table;
  sql: string;
  isCut: boolean;
}

export function titleOf({ label, name }: Metric): string {
  return label ?? sentence(words(name));
}

/** Periods come in order. Other groups come largest first, so that the cut leaves out the least. */
export async function queryMetrics(client: Client, choice: Choice, signal: AbortSignal): Promise<Outcome> {
  const { metrics, grain, filter } = choice;
  const dimensions = [...(grain ? [`metric_time:${grain} AS ${quoted(grain)}`] : []), ...choice.dimensions];
  const options = {
    limit: MOST_ROWS + 1,
    time_zone: timeZone,
    order: !grain && dimensions.length > 0 ? `${dimensions.length + 1} desc` : undefined,
  };
  const body = { metrics: metrics.map(({ name }) => quoted(name)), dimensions, filter: filter || undefined, options };
  const { columns, rows, sql } = await client.post<Table & { sql: string }>("metrics/query", body, signal);
  return { table: { columns, rows: rows.slice(0, MOST_ROWS) }, sql, isCut: rows.length > MOST_ROWS };
}
