// The tools that tell an agent what there is to ask about.

import { z } from 'zod';

import type { Caller } from '../database/caller.js';
import { pageClause, pageOf, type Range } from '../database/paging.js';
import { readRow, readView, resolveNamespace } from '../database/views.js';
import type { Json } from '../json.js';
import { Problem } from '../problem.js';
import * as shapes from '../shapes.js';
import { maxResults, namespaceId, offset, page, paging, rangeOf, tool } from './tool.js';

const MOST_PROPERTIES_WITHOUT_CLASS = 200;

// $2 keeps classes by name and $3 by any text in them. Those that the text $4 mentions come first, then those with rows.
// $5 is the vocabulary's IRI.
const CLASSES = `
  WITH classes AS MATERIALIZED (SELECT * FROM coa.classes WHERE namespace = $1),
  properties AS (
    SELECT p.class, p.class IS NULL OR p.class NOT IN (SELECT name FROM classes) AS loose, p.name,
      json_strip_nulls(json_build_object(
        'name', p.name, 'iri', nullif(p.iri, $5 || p.name), 'kind', p.kind,
        'range', replace(replace(p.range, $5, ':'), 'http://www.w3.org/2001/XMLSchema#', 'xsd:'),
        'columns', nullif(p.columns, '{}'), 'description', p.description, 'synonyms', nullif(p.synonyms, '{}'),
        'meanings', p.meanings)) AS entry
    FROM coa.properties AS p WHERE p.namespace = $1
  ),
  own AS MATERIALIZED (
    SELECT class AS name, json_agg(entry ORDER BY name) AS properties FROM properties WHERE NOT loose GROUP BY class
  ),
  joins AS MATERIALIZED (
    SELECT from_schema AS table_schema, from_table AS table_name, json_agg(json_build_object(
      'columns', from_columns, 'to_table', format('%I.%I', to_schema, to_table), 'to_columns', to_columns)
      ORDER BY id) AS joins
    FROM coa.joins WHERE namespace = $1 AND status = 'approved' GROUP BY 1, 2
  ),
  filters AS MATERIALIZED (
    SELECT table_schema, table_name, string_agg('(' || predicate || ')', ' AND ' ORDER BY predicate) AS filter
    FROM coa.filters WHERE namespace = $1 GROUP BY 1, 2
  ),
  entries AS (
    SELECT c.name, c.iri, c.table_name, c.synonyms || ARRAY[c.name, c.label, c.table_name] AS words,
      json_strip_nulls(json_build_object(
        'name', c.name, 'iri', nullif(c.iri, $5 || c.name), 'description', c.description,
        'synonyms', nullif(c.synonyms, '{}'), 'superclasses', nullif(c.superclasses, '{}'),
        'table', quote_ident(c.table_schema) || '.' || quote_ident(c.table_name), 'key', nullif(c.key_columns, '{}'),
        'condition', c.condition, 'filter', filter, 'joins', joins, 'properties', coalesce(properties, '[]'))) AS entry
    FROM classes AS c LEFT JOIN own USING (name)
    LEFT JOIN joins USING (table_schema, table_name) LEFT JOIN filters USING (table_schema, table_name)
    UNION ALL
    SELECT NULL, NULL, NULL, '{}',
      json_build_object('description', 'Properties that belong to no one class', 'properties', json_agg(entry))
    FROM (SELECT entry FROM properties WHERE loose AND strpos(lower(entry::text), lower($3)) > 0
          ORDER BY name LIMIT ${MOST_PROPERTIES_WITHOUT_CLASS}) AS loose
    HAVING count(*) > 0
  )
  SELECT entry FROM entries
  WHERE ($2::text[] IS NULL OR ARRAY[name, ':' || name, iri, table_name] && $2)
    AND strpos(lower(entry::text), lower($3)) > 0
  ORDER BY EXISTS (SELECT FROM unnest(words) AS word WHERE strpos(lower($4), lower(word)) > 0) DESC,
    table_name IS NULL, name, iri`;

const term = {
  name: z.string().optional(),
  iri: z.string().optional().describe('Given unless it is :name'),
  description: z.string().optional(),
};

export const schemaShape = {
  namespace: z.string(),
  base_iri: z.string().describe('The IRI of a row is this, its table and its key: <orders/42> in SPARQL'),
  vocabulary: z.string().describe('What ":" stands for in SPARQL'),
  classes: z.array(
    z.looseObject({
      ...term,
      table: z.string().optional(),
      filter: z
        .string()
        .optional()
        .describe('A condition that SPARQL, metrics and questions apply. Add it to your own SQL'),
      properties: z.array(
        z.looseObject({ ...term, meanings: shapes.row.optional().describe('What the stored codes mean') }),
      ),
    }),
  ),
  next_offset: shapes.nextOffset,
};

interface Schema {
  namespace: string;
  base_iri: string;
  vocabulary: string;
  classes: Json[];
  next_offset: number | null;
}

export async function schemaOf(
  caller: Caller,
  namespace: string,
  { names, search = '', about = '' }: { names?: string[] | undefined; search?: string | undefined; about?: string },
  range: Range,
): Promise<Schema> {
  const base = String((await readRow(caller, { view: 'namespaces', namespace }))?.member('base_iri').parse());
  const vocabulary = `${base}schema#`;
  const classes = await caller.catalogRows(`${CLASSES} ${pageClause(range)}`, [
    namespace,
    names,
    search,
    about,
    vocabulary,
  ]);
  const { rows, next_offset } = pageOf(classes, range);
  return { namespace, base_iri: base, vocabulary, classes: rows, next_offset };
}

export const schemaTools = [
  tool({
    name: 'list_namespaces',
    title: 'List namespaces',
    description: 'Lists the namespaces that you may use. Each is one model of some tables and documents.',
    input: paging,
    output: page(z.looseObject({ name: z.string(), level: z.string() })),
    async run(input, { caller }) {
      const columns = ['name', 'base_iri', 'version', 'level'];
      return (await readView(caller, { view: 'namespaces', namespace: undefined, columns }, rangeOf(input))).page;
    },
  }),
  tool({
    name: 'describe_schema',
    title: 'Describe the schema',
    description:
      'Lists the classes with their tables, keys, joins, properties, columns, synonyms and the meanings of stored codes: ' +
      'all that you need to write for run_sparql or run_sql.',
    input: {
      classes: z.array(z.string()).optional().describe('Only these classes or tables'),
      search: z.string().optional().describe('Only the classes that have this text in a name, description or synonym'),
      namespaceId,
      maxResults: maxResults(25),
      offset,
    },
    output: schemaShape,
    async run(input, { caller }) {
      const names = input.classes?.length ? input.classes : undefined;
      const namespace = await resolveNamespace(caller, input.namespaceId);
      const schema = await schemaOf(caller, namespace, { names, search: input.search }, rangeOf(input));
      if (names && schema.classes.length === 0 && input.offset === 0 && input.search === undefined) {
        throw new Problem(404, `there is no class or table named ${names.join(' or ')}`, {
          sqlstate: '42704',
          hint: 'Leave out "classes" to list them, or use "search".',
        });
      }
      return schema;
    },
  }),
];
