// Reads a page of a view of coa.

import pg from 'pg';

import type { Json } from '../json.js';
import { badArgument } from '../problem.js';
import type { Caller } from './caller.js';
import { columnsOfView } from './catalog.js';
import { callForValue } from './functions.js';
import { type Page, pageClause, pageOf, type Range } from './paging.js';

export interface Selection {
  view: string;
  namespace: string | undefined;
  columns?: string[] | undefined;
  // A column, and the values that it may have.
  filters?: [string, string[]][];
  // Columns; a minus sign before one reverses it.
  order?: string[] | undefined;
}

export async function readView(
  caller: Caller,
  selection: Selection,
  range: Range,
): Promise<{ page: Page; columns: string[] }> {
  const { view, namespace, filters = [], order = [] } = selection;
  const all = await columnsOfView(caller, view);
  const names = all.map(({ name }) => name);
  const column = (name: string) => {
    if (!names.includes(name))
      throw badArgument(`coa.${view} has no column "${name}"`, `Its columns are: ${names.join(', ')}.`);
    return `source.${pg.escapeIdentifier(name)}`;
  };

  const columns = selection.columns ?? names;
  const tests = namespace === undefined ? filters : [...filters, ['namespace', [namespace]] as const];
  const conditions = tests.map(([name], at) => `${column(name)} = ANY ($${at + 1})`);
  // Every column breaks ties, so that pages do not overlap.
  const keys = [
    ...order,
    ...all.filter(({ name, sortable }) => sortable && columns.includes(name)).map(({ name }) => name),
  ];
  const rows = await caller.catalogRows(
    `SELECT to_json(page) FROM (
       SELECT ${columns.map(column).join(', ')} FROM coa.${pg.escapeIdentifier(view)} AS source
       WHERE ${['true', ...conditions].join(' AND ')}
       ORDER BY ${keys.map((key) => (key.startsWith('-') ? `${column(key.slice(1))} DESC` : column(key))).join(', ')}
       ${pageClause(range)}) AS page`,
    tests.map(([, values]) => values),
  );
  if (rows.length === 0 && namespace !== undefined) await resolveNamespace(caller, namespace);
  return { page: pageOf(rows, range), columns };
}

export async function readRow(caller: Caller, selection: Selection): Promise<Json | undefined> {
  return (await readView(caller, selection, { limit: 1, offset: 0 })).page.rows[0];
}

// A view is merely empty for a mistyped or hidden namespace, where a function says what is wrong.
export async function resolveNamespace(caller: Caller, namespace: string | undefined): Promise<string> {
  return (await callForValue(caller, { name: 'current_namespace', namespace, arguments: {} })).parse() as string;
}
