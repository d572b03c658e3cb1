// The shapes that the OpenAPI description and the MCP tools share. Results may gain members.

import { z } from 'zod';

export const text = z.string().nullable();
// MCP gives a number that a double cannot hold as a string.
export const number = z.union([z.number(), z.string()]);
export const row = z.record(z.string(), z.unknown());
export const rows = z.array(row);
export const columns = z.array(z.looseObject({ name: z.string(), type: z.string() }));
export const nextOffset = z.int().nullable().describe('The offset of the next page, or null after the last');
export const notice = z.looseObject({ sqlstate: text, message: z.string(), detail: text, hint: text });
export const notices = z.array(notice).describe("The server's remarks, such as why a pattern can match nothing");

export const answer = z.looseObject({
  status: z.string().describe('answered; clarify, where the answer offers readings to choose from; or no_answer'),
  answer: text.describe("A sentence in the question's language: the result, the choice to make, or why not"),
  reading: text.describe('How the question was understood. Check it against what was meant'),
  tier: z
    .int()
    .nullable()
    .describe('1 governed metric or verified question, 2 structured query, 3 documents and graph'),
  confidence: number.nullable(),
  rationale: text,
  columns: columns.nullable(),
  rows: rows.nullable(),
  sql: text,
  sparql: text,
  citations: rows.nullable(),
  graph: row.nullable(),
  chart: row.nullable().optional().describe('A Vega-Lite specification'),
  partial: z.boolean().nullable().describe('Whether rows or a step were cut short'),
  version: number.nullable(),
  trace: rows.nullable(),
});

export const metric = z.looseObject({
  name: z.string(),
  description: text,
  expression: text,
  filter: text,
  time_column: text,
  synonyms: z.array(z.string()),
});

export const dimension = z.looseObject({
  dimension: z.string(),
  data_type: text,
  is_time: z.boolean(),
  description: text,
});
export const passage = z.looseObject({ document: z.string(), chunk: z.int(), text: z.string(), score: number });

export const metricQuery = {
  metrics: z.array(z.string()).describe('Names of metrics, or formulas over them such as "a / b AS ratio"'),
  dimensions: z
    .array(z.string())
    .optional()
    .describe('Each is table.column[:grain] [AS alias], or metric_time:month and the like'),
  filter: z
    .string()
    .optional()
    .describe("A SQL condition on table.column or on metrics, such as dealers.region = 'Seoul'"),
};
