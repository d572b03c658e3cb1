import type { Json } from '../json.js';
import type { Caller } from './caller.js';
import { callForValue } from './functions.js';

// Rows are jsonb, which forgets the order of its keys, so the columns come from the query's SQL.
export async function describeMetricQuery(
  caller: Caller,
  namespace: string | undefined,
  query: Json,
): Promise<{ columns: { name: string; type: string }[]; sql: string }> {
  const sql = (await callForValue(caller, { name: 'metrics_to_sql', namespace, arguments: query })).parse() as string;
  return { columns: await caller.columnsOf(sql), sql };
}
