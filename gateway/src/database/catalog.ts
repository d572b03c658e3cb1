// What the schema coa offers, read from the server so that the gateway fits any version of the extension.

import { Problem } from '../problem.js';
import type { Caller } from './caller.js';
import type { Connection } from './connection.js';

export interface Signature {
  parameters: { name: string; type: string; required: boolean }[];
  returnsSet: boolean;
  returnsVoid: boolean;
}

export interface Column {
  name: string;
  sortable: boolean;
}

const SIGNATURES = `
  SELECT json_build_object('returnsSet', proretset, 'returnsVoid', prorettype = 'void'::regtype, 'parameters', ARRAY(
    SELECT json_build_object('name', proargnames[n], 'type', format_type(proargtypes[n - 1], NULL),
                             'required', n <= pronargs - pronargdefaults)
    FROM generate_series(1, pronargs) AS n))
  FROM pg_catalog.pg_proc
  WHERE pronamespace = to_regnamespace('coa') AND proname = $1::text AND prokind = 'f'
  ORDER BY oid DESC`;

const COLUMNS = `
  SELECT json_build_object('name', attname, 'sortable', atttypid <> 'json'::regtype)
  FROM pg_catalog.pg_class AS c JOIN pg_catalog.pg_attribute ON attrelid = c.oid
  WHERE relnamespace = to_regnamespace('coa') AND relname = $1::text AND relkind = 'v' AND attnum > 0
  ORDER BY attnum`;

// Kept per connection: a role's search_path can shape these answers, and they become SQL.
const knownSignatures = new WeakMap<Connection, Map<string, Signature[]>>();

export async function signaturesOf(caller: Caller, name: string): Promise<Signature[]> {
  const known = knownSignatures.get(caller.connection) ?? new Map<string, Signature[]>();
  const signatures = known.get(name) ?? (await lookUp<Signature>(caller, SIGNATURES, 'function', name));
  knownSignatures.set(caller.connection, known.set(name, signatures));
  return signatures;
}

export function columnsOfView(caller: Caller, name: string): Promise<Column[]> {
  return lookUp<Column>(caller, COLUMNS, 'view', name);
}

async function lookUp<Entry>(caller: Caller, sql: string, kind: 'function' | 'view', name: string): Promise<Entry[]> {
  const entries = await caller.rows(sql, [name]);
  if (entries.length > 0) return entries.map((entry) => entry.parse() as Entry);

  const [installed] = await caller.rows("SELECT to_json(to_regnamespace('coa') IS NOT NULL)", []);
  if (installed?.parse() !== true) {
    throw new Problem(503, 'coa is not installed in this database', {
      sqlstate: '3F000',
      hint: 'Point the gateway at another database, or run CREATE EXTENSION coa.',
    });
  }
  throw new Problem(404, `coa has no ${kind} "${name}"`, { sqlstate: kind === 'view' ? '42P01' : '42883' });
}
