// The rest of the SQL interface: each view and function of the schema coa, by name.

import { z } from 'zod';

import { invoke } from '../database/functions.js';
import * as shapes from '../shapes.js';
import { listing } from './listing.js';
import { CSV_TYPE, type Operation, type Route } from './route.js';

function calling(operation: Pick<Operation, 'id' | 'path' | 'summary'>): Route {
  return {
    ...operation,
    method: 'post',
    body: shapes.row.describe("The function's arguments by name. A list is an array, and bytea is base64"),
    result: z.looseObject({
      rows: z.array(z.unknown()).optional().describe('From a function that returns a set'),
      result: z.unknown().optional().describe('From any other'),
      notices: shapes.notices,
    }),
    mediaTypes: [CSV_TYPE],
    async handle({ caller, namespace, item, body }) {
      const { rows, returnsSet } = await invoke(caller, { name: item, namespace, arguments: body });
      return {
        json: { ...(returnsSet ? { rows } : { result: rows[0] }), notices: caller.notices },
        table: () => ({ rows }),
      };
    },
  };
}

export const generalRoutes: Route[] = [
  listing(
    { id: 'listNamespaces', path: '/namespaces', summary: 'List the namespaces that the role may use' },
    'namespaces',
  ),
  listing({
    id: 'readView',
    path: '/namespaces/{namespace}/views/{view}',
    summary: "Read a namespace's rows of a view of coa",
  }),
  listing({ id: 'readWholeView', path: '/views/{view}', summary: 'Read a view of coa' }),
  calling({
    id: 'callFunction',
    path: '/namespaces/{namespace}/functions/{function}',
    summary: 'Call a function of coa in a namespace',
  }),
  calling({
    id: 'callGlobalFunction',
    path: '/functions/{function}',
    summary: 'Call a function of coa that takes no namespace',
  }),
];
