// The tools that take a query which the agent wrote.

import { z } from 'zod';

import { callForPage } from '../database/functions.js';
import { describeMetricQuery } from '../database/metrics.js';
import { Json } from '../json.js';
import * as shapes from '../shapes.js';
import { namespaceId, next, page, pageOfView, paging, rangeOf, tool } from './tool.js';

const METRIC_COLUMNS = ['name', 'description', 'synonyms', 'expression', 'filter', 'time_column', 'unit', 'parameters'];
const DIRECTIONS = { outgoing: 'out', incoming: 'in', both: 'both' };
const PAGES_NEED_ORDER = 'Each page runs the query again, so give it an ORDER BY.';
const NO_LINKS =
  'It has no links that you may read, or does not exist. Write a class with its colon, as :Order, and find the IRI of a row with run_sparql.';
// The most that coa.traverse takes.
const MOST_EDGES = 10_000;

const link = z.looseObject({
  depth: z.int(),
  subject: z.string(),
  subject_label: shapes.text,
  predicate: z.string(),
  predicate_label: shapes.text,
  object: z.string(),
  object_label: shapes.text,
  truncated: z.boolean().describe('Whether links like this one were left out. A higher fanOut follows more'),
});

export const queryTools = [
  tool({
    name: 'list_metrics',
    title: 'List metrics',
    description: 'Lists the governed metrics: the agreed definitions of figures, which query_metrics computes.',
    input: { namespaceId, ...paging },
    output: page(shapes.metric),
    run: (input, { caller }) => pageOfView(caller, input, { view: 'metrics', columns: METRIC_COLUMNS }),
  }),
  tool({
    name: 'list_dimensions',
    title: "List a metric's dimensions",
    description: 'Lists what a metric can be grouped and filtered by.',
    input: { metric: z.string(), namespaceId, ...paging },
    output: page(shapes.dimension),
    run: ({ metric, namespaceId: namespace, ...input }, { caller }) =>
      callForPage(caller, { name: 'dimensions', namespace, arguments: { metric } }, rangeOf(input)),
  }),
  tool({
    name: 'query_metrics',
    title: 'Compute metrics',
    description:
      'Computes governed metrics by dimensions, and finds the joins itself. Prefer it to SQL for any figure that has a metric.',
    input: {
      ...shapes.metricQuery,
      order: z.string().optional().describe('Such as "revenue desc, country". By default, the dimensions'),
      options: shapes.row
        .optional()
        .describe('Other options of coa.query_metrics, such as time_zone, now, fill and params'),
      namespaceId,
      ...paging,
    },
    output: { columns: shapes.columns, ...page(shapes.row), sql: z.string() },
    async run({ metrics, dimensions, filter, order, options, namespaceId: namespace, ...input }, { caller }) {
      const given = Json.of({ metrics, dimensions, filter, options: { order, ...options } });
      const rows = await callForPage(caller, { name: 'query_metrics', namespace, arguments: given }, rangeOf(input));
      return { ...rows, ...(await describeMetricQuery(caller, namespace, given)) };
    },
  }),
  tool({
    name: 'run_sparql',
    title: 'Run SPARQL',
    description: `Runs a SPARQL 1.1 query. The prefixes :, rdf, rdfs, owl, xsd, skos, prov and sh are declared. ${PAGES_NEED_ORDER}`,
    input: {
      query: z.string(),
      params: shapes.row.optional().describe('Values for variables, by name'),
      namespaceId,
      ...paging,
    },
    output: { ...page(shapes.row), notices: shapes.notices },
    async run({ query, params, namespaceId: namespace, ...input }, { caller }) {
      const rows = await callForPage(
        caller,
        { name: 'sparql', namespace, arguments: { query, params } },
        rangeOf(input),
      );
      return { ...rows, notices: caller.notices };
    },
  }),
  tool({
    name: 'run_sql',
    title: 'Run SQL',
    description: `Runs one PostgreSQL SELECT over the tables that describe_schema lists, with pure functions only. ${PAGES_NEED_ORDER}`,
    input: { query: z.string(), namespaceId, ...paging },
    output: page(shapes.row),
    run: ({ query, namespaceId: namespace, ...input }, { caller }) =>
      callForPage(caller, { name: 'run_sql', namespace, arguments: { query } }, rangeOf(input)),
  }),
  tool({
    name: 'graph_traversal',
    title: 'Walk the graph',
    description: 'Lists the links around a row, class or property, nearest first.',
    input: {
      startUri: z.string().describe('The IRI of a row, as run_sparql returns it, or a term such as :Order'),
      maxDepth: z.int().default(2).describe('From 1 to 5'),
      direction: z.enum(['outgoing', 'incoming', 'both']).default('both'),
      fanOut: z.int().optional().describe('The most neighbours to follow from one node along one link'),
      namespaceId,
      ...paging,
    },
    output: { ...page(link), notices: shapes.notices, next },
    async run({ startUri: iri, maxDepth: depth, direction, fanOut, namespaceId: namespace, ...input }, { caller }) {
      const options = { fan_out: fanOut, max_edges: Math.min(input.offset + input.maxResults + 1, MOST_EDGES) };
      const given = { iri, depth, direction: DIRECTIONS[direction], options };
      const links = await callForPage(caller, { name: 'traverse', namespace, arguments: given }, rangeOf(input));
      const isAlone = links.rows.length === 0 && input.offset === 0;
      return { ...links, notices: caller.notices, next: isAlone ? NO_LINKS : undefined };
    },
  }),
];
