// Metrics, search and guarded SQL.

import { z } from 'zod';

import { type Call, callForRows } from '../database/functions.js';
import { describeMetricQuery } from '../database/metrics.js';
import * as shapes from '../shapes.js';
import { listing } from './listing.js';
import { CSV_TYPE, type Input, type Route } from './route.js';

const optionsOf = (name: string) => shapes.row.optional().describe(`The options of coa.${name}`);

function rowsOf(
  name: string,
  row: z.ZodType,
  argumentsOf = ({ body }: Input): Call['arguments'] => body,
): Pick<Route, 'result' | 'mediaTypes' | 'handle'> {
  return {
    result: z.looseObject({ rows: z.array(row) }),
    mediaTypes: [CSV_TYPE],
    async handle(input) {
      const rows = await callForRows(input.caller, { name, namespace: input.namespace, arguments: argumentsOf(input) });
      return { json: { rows }, table: () => ({ rows }) };
    },
  };
}

export const queryRoutes: Route[] = [
  listing(
    { id: 'listMetrics', path: '/namespaces/{namespace}/metrics', summary: 'List the metrics' },
    'metrics',
    shapes.metric,
  ),
  {
    id: 'listDimensions',
    method: 'get',
    path: '/namespaces/{namespace}/metrics/{metric}/dimensions',
    summary: 'List what a metric can be grouped and filtered by',
    ...rowsOf('dimensions', shapes.dimension, ({ item }) => ({ metric: item })),
  },
  {
    id: 'queryMetrics',
    method: 'post',
    path: '/namespaces/{namespace}/metrics/query',
    summary: 'Compute metrics by dimensions',
    body: z.strictObject({ ...shapes.metricQuery, options: optionsOf('query_metrics') }),
    result: z.looseObject({ columns: shapes.columns, rows: shapes.rows, sql: z.string() }),
    mediaTypes: [CSV_TYPE],
    async handle({ caller, namespace, body }) {
      const rows = await callForRows(caller, { name: 'query_metrics', namespace, arguments: body });
      const { columns, sql } = await describeMetricQuery(caller, namespace, body);
      return { json: { columns, rows, sql }, table: () => ({ columns: columns.map(({ name }) => name), rows }) };
    },
  },
  {
    id: 'search',
    method: 'post',
    path: '/namespaces/{namespace}/search',
    summary: 'Find passages of documents',
    body: z.strictObject({ query: z.string(), top_k: z.int().optional(), options: optionsOf('search_passages') }),
    ...rowsOf('search_passages', shapes.passage),
  },
  {
    id: 'runSql',
    method: 'post',
    path: '/namespaces/{namespace}/sql',
    summary: 'Run a SELECT through the SQL guard',
    body: z.strictObject({ query: z.string(), options: optionsOf('run_sql') }),
    ...rowsOf('run_sql', shapes.row),
  },
];
