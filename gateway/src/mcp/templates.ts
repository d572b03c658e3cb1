// Query templates: two tools that reach them all, and a tool for each.

import type { Tool as Listing } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

import type { Caller } from '../database/caller.js';
import { callForPage } from '../database/functions.js';
import * as shapes from '../shapes.js';
import { namespaceId, page, pageOfView, paging, rangeOf, type Tool, tool } from './tool.js';

const RESERVED = ['namespaceId', ...Object.keys(paging)];

// A name that means different things in two namespaces cannot be one tool.
const TEMPLATES = `
  SELECT json_build_object('name', name, 'description', min(description), 'schema', min(input_schema::text)::json,
                           'columns', min(columns), 'namespaces', array_agg(namespace ORDER BY namespace))
  FROM coa.templates WHERE runnable AND ($1::text IS NULL OR name = $1)
  GROUP BY name HAVING count(DISTINCT (description, input_schema::text, columns)) = 1 ORDER BY name`;

interface Template {
  name: string;
  description: string | null;
  schema: Listing['inputSchema'];
  columns: string[];
  namespaces: string[];
}

const runTemplate = tool({
  name: 'run_template',
  title: 'Run a query template',
  description: 'Runs a query that a steward prepared, with your arguments.',
  input: { name: z.string(), arguments: shapes.row.optional(), namespaceId, ...paging },
  output: page(shapes.row),
  run: ({ name, arguments: given, namespaceId: namespace, ...input }, { caller }) =>
    callForPage(caller, { name: 'run_template', namespace, arguments: { name, arguments: given } }, rangeOf(input)),
});

export const templateTools = [
  tool({
    name: 'list_templates',
    title: 'List query templates',
    description: 'Lists the prepared queries that you may run with run_template, each with a schema of its arguments.',
    input: { namespaceId, ...paging },
    output: page(z.looseObject({ name: z.string(), description: shapes.text, input_schema: shapes.row })),
    run(input, { caller }) {
      const columns = ['name', 'description', 'input_schema', 'columns'];
      return pageOfView(caller, input, { view: 'templates', columns, filters: [['runnable', ['true']]] });
    },
  }),
  runTemplate,
];

export async function toolsOfTemplates(caller: Caller, only?: string): Promise<Tool[]> {
  const templates = (await caller.catalogRows(TEMPLATES, [only])).map((row) => row.parse() as Template);
  return templates.filter(({ schema }) => !RESERVED.some((name) => name in (schema.properties ?? {}))).map(toolOf);
}

function toolOf({ name, description, schema, columns, namespaces }: Template): Tool {
  const common = Object.entries(runTemplate.listing.inputSchema.properties ?? {}).filter(([key]) =>
    RESERVED.includes(key),
  );
  return {
    listing: {
      ...runTemplate.listing,
      name,
      title: name,
      description: [description, `Its rows have: ${columns.join(', ')}.`].filter(Boolean).join('\n'),
      inputSchema: { ...schema, properties: { ...schema.properties, ...Object.fromEntries(common) } },
    },
    call({ namespaceId: namespace, maxResults, offset, ...given }, context) {
      const only = namespaces.length === 1 ? namespaces[0] : undefined;
      return runTemplate.call({ name, arguments: given, namespaceId: namespace ?? only, maxResults, offset }, context);
    },
  };
}
