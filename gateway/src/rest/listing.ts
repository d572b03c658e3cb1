// A route that pages through a view.

import { z } from 'zod';

import { readView } from '../database/views.js';
import { checked } from '../problem.js';
import * as shapes from '../shapes.js';
import { CSV_TYPE, type Operation, type Route } from './route.js';

const PAGING = z.object({
  limit: z.coerce.number().int().min(1).max(50_000).default(1000),
  offset: z.coerce.number().int().min(0).default(0),
  order: z.string().optional().describe('Columns to sort by, with commas. A minus sign before one reverses it'),
  select: z.string().optional().describe('The columns to return, with commas'),
});

// With no view, the path names it.
export function listing(
  operation: Pick<Operation, 'id' | 'path' | 'summary'>,
  view?: string,
  row: z.ZodType = shapes.row,
): Route {
  return {
    ...operation,
    method: 'get',
    description:
      'Any other query parameter keeps the rows in which the column of that name has that value. Repeat it for several values.',
    query: PAGING,
    result: z.looseObject({ rows: z.array(row), next_offset: shapes.nextOffset }),
    mediaTypes: [CSV_TYPE],
    async handle({ caller, namespace, item, query, response }) {
      const { order, select, ...range } = checked(PAGING, Object.fromEntries(query));
      const filtered = [...new Set(query.keys())].filter((name) => !Object.hasOwn(PAGING.shape, name));
      const filters = filtered.map((name): [string, string[]] => [name, query.getAll(name)]);
      const selection = {
        view: view ?? item,
        namespace,
        filters,
        columns: select?.split(','),
        order: order?.split(','),
      };
      const { columns, page } = await readView(caller, selection, range);
      if (page.next_offset !== null) {
        query.set('offset', String(page.next_offset));
        response.links({ next: `?${query.toString()}` });
      }
      return { json: page, table: () => ({ columns, rows: page.rows }) };
    },
  };
}
