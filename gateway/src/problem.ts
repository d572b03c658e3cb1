// One shape for every error, whichever protocol carries it.

import pg from 'pg';
import type { z } from 'zod';

interface Particulars {
  sqlstate?: string | undefined;
  detail?: string | undefined;
  hint?: string | undefined;
  retryAfterSeconds?: number;
}

export class Problem extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly particulars: Particulars = {},
  ) {
    super(message);
  }

  toJSON(): { error: Record<'sqlstate' | 'message' | 'detail' | 'hint', string | null> } {
    const { sqlstate = null, detail = null, hint = null } = this.particulars;
    return { error: { sqlstate, message: this.message, detail, hint } };
  }
}

export function badArgument(message: string, hint?: string): Problem {
  return new Problem(400, message, { sqlstate: '22023', hint });
}

// A SQLSTATE, or else its class. Once a query runs, a failure to connect or log in is another server's.
const STATUS_OF_SQLSTATE = new Map(
  Object.entries({
    400: ['0A', '21', '22', '3F', '42', 'P0'],
    403: ['42501'],
    404: ['42704'],
    409: ['23', '25', '2B', '40', '42710', '42P07', '55'],
    422: ['53400', '54'],
    502: ['08', '28', '38', '39', '58', 'HV'],
    503: ['53', '57'],
    504: ['57014'],
  }).flatMap(([status, sqlstates]) => sqlstates.map((sqlstate) => [sqlstate, Number(status)] as const)),
);

export function problemOf(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof pg.DatabaseError) {
    const { code: sqlstate = 'XX000', message, detail, hint } = error;
    const status = STATUS_OF_SQLSTATE.get(sqlstate) ?? STATUS_OF_SQLSTATE.get(sqlstate.slice(0, 2)) ?? 500;
    return new Problem(status, message, { sqlstate, detail, hint });
  }
  console.error(error);
  return new Problem(500, 'the gateway failed', { hint: 'Its log has the cause.' });
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, hint?: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 10)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw badArgument(faults.join('; '), hint);
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}
