// One session of PostgreSQL, which belongs to one login all its life and keeps no setting from one request to the next.

import { connect } from 'node:net';

import pg from 'pg';
import pgpass from 'pgpass';

import { messageOf, Problem, problemOf } from '../problem.js';
import { type Login, wrongCredentials } from './login.js';
import type { Server } from './server.js';

const CONNECT_TIMEOUT_MS = 10_000;
const CANCEL_INTERVAL_MS = 250;
const CANCEL_ATTEMPTS = 20;
const CANCEL_REQUEST_CODE = 80877102;
// The driver's words, which come with no code.
const NO_TLS = 'The server does not support SSL connections';
const AS_TEXT = { getTypeParser: () => (text: string) => text };

export interface Notice {
  sqlstate: string | null;
  message: string;
  detail: string | null;
  hint: string | null;
}

export interface Supervision {
  // Its reason is what the query fails with.
  signal: AbortSignal;
  maxResultBytes: number;
  onNotice: (notice: Notice) => void;
}

export class Connection {
  readonly openedAt = Date.now();
  usable = true;

  private constructor(
    readonly login: Login,
    private readonly client: pg.Client,
  ) {
    client.on('error', () => (this.usable = false));
  }

  static async open(server: Server, login: Login): Promise<Connection> {
    const password = { asked: false };
    const client: pg.Client = new pg.Client({
      fallback_application_name: 'coa-gateway',
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      keepAlive: true,
      ...server.config,
      user: login.role,
      password: () => {
        password.asked = true;
        return login.password ?? passwordFromFile(client);
      },
    });
    const connection = new Connection(login, client);
    try {
      await client.connect();
      if (login.passwordIsProof && !password.asked) throw passwordNotChecked(login);
    } catch (error) {
      client.connection.stream.destroy();
      if (server.tlsIsOptional && messageOf(error) === NO_TLS) {
        return Connection.open({ ...server, config: { ...server.config, ssl: false } }, login);
      }
      throw problemOfLogin(error, login);
    }
    return connection;
  }

  // The first column of each row, as text.
  async column(text: string, values: unknown[], supervision: Supervision, jit = true): Promise<(string | null)[]> {
    const query = { text, values, rowMode: 'array', types: AS_TEXT } as const;
    const run = () => this.client.query<[string | null]>(query);
    const { rows } = await this.supervise(supervision, jit ? run : () => this.withoutJit(run));
    return rows.map(([value]) => value);
  }

  // The columns of a statement, which is analysed but not run.
  describe(text: string, supervision: Supervision): Promise<pg.FieldDef[]> {
    return this.supervise(
      supervision,
      () =>
        new Promise((resolve, reject) => {
          let columns: pg.FieldDef[] = [];
          const description = {
            submit(wire: pg.Connection) {
              wire.parse({ name: '', text, types: [] }, true);
              wire.describe({ type: 'S', name: '' }, true);
              wire.sync();
            },
            handleRowDescription: ({ fields }: { fields: pg.FieldDef[] }) => (columns = fields),
            handleReadyForQuery: () => resolve(columns),
            handleError: reject,
          };
          this.client.query(description);
        }),
    );
  }

  async close(): Promise<void> {
    this.usable = false;
    await this.client.end();
  }

  private async withoutJit<Result>(run: () => Promise<Result>): Promise<Result> {
    try {
      await this.client.query('BEGIN; SET LOCAL jit = off');
      return await run();
    } finally {
      // After an error this rolls back.
      await this.client.query('COMMIT');
    }
  }

  private async supervise<Result>(
    { signal, maxResultBytes, onNotice }: Supervision,
    run: () => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted();
    const { stream } = this.client.connection;
    let received = 0;
    let attempts = 0;
    let repeat: NodeJS.Timeout | undefined;

    // Counted on the socket, because a single value can be larger than a JavaScript string.
    const count = (chunk: Buffer) => {
      received += chunk.length;
      if (received > maxResultBytes) stream.destroy(resultTooLarge(maxResultBytes));
    };
    const forward = ({
      code,
      message,
      detail,
      hint,
    }: Partial<Record<'code' | 'message' | 'detail' | 'hint', string>>) =>
      onNotice({ sqlstate: code ?? null, message: message ?? '', detail: detail ?? null, hint: hint ?? null });
    // The server ignores a request that overtakes its query, and one that comes late would hit the next query.
    const cancel = () => {
      this.usable = false;
      if (++attempts > CANCEL_ATTEMPTS) stream.destroy();
      this.requestCancel();
      repeat = setTimeout(cancel, CANCEL_INTERVAL_MS);
    };

    stream.on('data', count);
    this.client.on('notice', forward);
    signal.addEventListener('abort', cancel);
    try {
      return await run();
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof pg.DatabaseError) {
        if (error.code?.startsWith('57P')) this.usable = false;
        throw problemOf(error);
      }
      this.usable = false;
      throw error instanceof Problem ? error : unreachable(error);
    } finally {
      clearTimeout(repeat);
      signal.removeEventListener('abort', cancel);
      this.client.off('notice', forward);
      stream.off('data', count);
    }
  }

  // The driver's own cancel() is deprecated, and an error on its socket would end the process.
  private requestCancel(): void {
    const { host, port, processID, secretKey } = this.client as pg.Client & { processID: number; secretKey: number };
    const request = Buffer.alloc(16);
    [request.length, CANCEL_REQUEST_CODE, processID, secretKey].forEach((word, at) =>
      request.writeInt32BE(word, 4 * at),
    );
    const socket = host.startsWith('/') ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    socket.on('error', (error) => console.error(`could not cancel a query: ${messageOf(error)}`));
    socket
      .setTimeout(CONNECT_TIMEOUT_MS, () => socket.destroy())
      .resume()
      .write(request);
  }
}

function passwordFromFile({ host, port, database, user }: pg.Client): Promise<string> {
  return new Promise((resolve, reject) => {
    pgpass({ host, port, database, user }, (password) => {
      if (password === undefined) reject(new Error('the server asks for a password, and the password file has none'));
      else resolve(password);
    });
  });
}

function passwordNotChecked({ role }: Login): Problem {
  console.error(`refused to sign in ${JSON.stringify(role)}: the server did not ask for the password`);
  return new Problem(401, 'the database does not check the password of this role, so it cannot sign in here', {
    sqlstate: '28000',
    hint: "In pg_hba.conf, give the role a method such as scram-sha-256 for the gateway's address.",
  });
}

function problemOfLogin(error: unknown, login: Login): Problem {
  if (error instanceof Problem) return error;
  if (!login.passwordIsProof) {
    const sqlstate = error instanceof pg.DatabaseError ? error.code : '08001';
    return new Problem(503, `the gateway could not log in as role "${login.role}"`, {
      sqlstate,
      detail: messageOf(error),
    });
  }
  if (!(error instanceof pg.DatabaseError)) return unreachable(error);
  if (error.code?.startsWith('28')) {
    // The server's own words can tell a stranger which roles exist.
    console.error(`refused to sign in ${JSON.stringify(login.role)}: ${JSON.stringify(error.message)}`);
    return wrongCredentials();
  }
  return error.code === '42501' ? problemOf(error) : new Problem(503, error.message, { sqlstate: error.code });
}

function unreachable(error: unknown): Problem {
  console.error(`no connection to the database: ${messageOf(error)}`);
  return new Problem(503, 'the gateway has no connection to the database', {
    sqlstate: '08006',
    hint: 'Try again shortly.',
  });
}

function resultTooLarge(limit: number): Problem {
  return new Problem(422, `the result is larger than ${limit / 2 ** 20} MB`, {
    sqlstate: '54000',
    hint: 'Ask for fewer rows or columns.',
  });
}
