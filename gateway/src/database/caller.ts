// A request's way into the database.

import { Json } from '../json.js';
import { Problem } from '../problem.js';
import type { Connection, Notice } from './connection.js';
import type { Login } from './login.js';
import type { Pool } from './pool.js';

const MOST_NOTICES = 100;

export interface Database {
  pool: Pool;
  timeoutSeconds: number;
  maxResultBytes: number;
}

// A connection for the length of one request. Each statement is a transaction of its own.
export class Caller {
  readonly notices: Notice[] = [];
  onNotice = (notice: Notice): void => {
    if (this.notices.length < MOST_NOTICES) this.notices.push(notice);
  };

  private constructor(
    readonly login: Login,
    readonly connection: Connection,
    private readonly signal: AbortSignal,
    private readonly maxResultBytes: number,
  ) {}

  static async run<Result>(
    database: Database,
    login: Login,
    gone: AbortSignal,
    work: (caller: Caller) => Promise<Result>,
  ): Promise<Result> {
    const { pool, timeoutSeconds, maxResultBytes } = database;
    const stop = new AbortController();
    const cancel = () => stop.abort(new Problem(499, 'the request was cancelled', { sqlstate: '57014' }));
    const expire = () =>
      stop.abort(new Problem(504, `the request took longer than ${timeoutSeconds} s`, { sqlstate: '57014' }));
    const timer = setTimeout(expire, 1000 * timeoutSeconds);
    if (gone.aborted) cancel();
    gone.addEventListener('abort', cancel);
    try {
      return await pool.use(login, stop.signal, (connection) =>
        work(new Caller(login, connection, stop.signal, maxResultBytes)),
      );
    } finally {
      clearTimeout(timer);
      gone.removeEventListener('abort', cancel);
    }
  }

  // The statement selects one column of JSON.
  async rows(text: string, values: unknown[], jit = true): Promise<Json[]> {
    const column = await this.connection.column(text, values, this.supervision(), jit);
    return column.map((value) => new Json(value ?? 'null'));
  }

  // The planner overrates coa's views, and the JIT compiler then spends seconds on a read of milliseconds.
  catalogRows(text: string, values: unknown[]): Promise<Json[]> {
    return this.rows(text, values, false);
  }

  async columnsOf(sql: string): Promise<{ name: string; type: string }[]> {
    const fields = await this.connection.describe(sql, this.supervision());
    const types = await this.rows('SELECT to_json(format_type(unnest($1::oid[]), NULL))', [
      fields.map((field) => field.dataTypeID),
    ]);
    return fields.map(({ name }, at) => ({ name, type: types[at]?.parse() as string }));
  }

  private supervision() {
    return { signal: this.signal, maxResultBytes: this.maxResultBytes, onNotice: this.onNotice };
  }
}
