// A bounded set of connections for many logins. A connection is reused by its own login or closed, never handed over.

import { Problem } from '../problem.js';
import { Connection } from './connection.js';
import type { Login } from './login.js';
import type { Server } from './server.js';

const MOST_WAITING_PER_ROLE = 500;
const IDLE_MS = 5 * 60_000;
const LIFETIME_MS = 60 * 60_000;

interface Waiter {
  login: Login;
  fresh: boolean;
  serve: (connection: Promise<Connection>) => void;
}

export class Pool {
  // The longest unused comes first.
  private readonly idle = new Map<Connection, NodeJS.Timeout>();
  private readonly busyByRole = new Map<string, number>();
  private readonly waiting = new Set<Waiter>();
  private busy = 0;
  private closed = false;

  constructor(
    private readonly server: Server,
    private readonly size: number,
  ) {}

  // A fresh connection makes the server check the login again.
  async use<Result>(
    login: Login,
    signal: AbortSignal,
    work: (connection: Connection) => Promise<Result>,
    fresh = false,
  ): Promise<Result> {
    const connection = await this.acquire(login, signal, fresh);
    try {
      return await work(connection);
    } finally {
      if (connection.usable && !this.closed && Date.now() - connection.openedAt < LIFETIME_MS) {
        this.idle.set(connection, setTimeout(() => void this.discard(connection), IDLE_MS).unref());
      } else {
        void connection.close();
      }
      this.release(login);
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.idle.keys()].map((connection) => this.discard(connection)));
  }

  private acquire(login: Login, signal: AbortSignal, fresh: boolean): Promise<Connection> {
    signal.throwIfAborted();
    if ([...this.waiting].filter((other) => other.login.role === login.role).length >= MOST_WAITING_PER_ROLE) {
      throw new Problem(503, 'too many requests are waiting for a connection', {
        sqlstate: '53300',
        retryAfterSeconds: 1,
      });
    }
    return new Promise((resolve, reject) => {
      const giveUp = () => {
        this.waiting.delete(waiter);
        reject(signal.reason as Error);
      };
      const serve = (connection: Promise<Connection>) => {
        signal.removeEventListener('abort', giveUp);
        resolve(connection);
      };
      const waiter = { login, fresh, serve };
      signal.addEventListener('abort', giveUp);
      this.waiting.add(waiter);
      this.dispatch();
    });
  }

  private release(login: Login): void {
    this.count(login, -1);
    this.dispatch();
  }

  private count({ role }: Login, change: number): void {
    const held = (this.busyByRole.get(role) ?? 0) + change;
    if (held === 0) this.busyByRole.delete(role);
    else this.busyByRole.set(role, held);
    this.busy += change;
  }

  private dispatch(): void {
    for (let waiter = this.nextWaiter(); waiter; waiter = this.nextWaiter()) {
      this.waiting.delete(waiter);
      this.count(waiter.login, 1);
      waiter.serve(this.connectionFor(waiter));
    }
  }

  // The role that holds the fewest connections goes first, and none gets over half. Among equals, reuse beats a new login.
  private nextWaiter(): Waiter | undefined {
    if (this.busy >= this.size) return undefined;
    let next: Waiter | undefined;
    let lowest = Infinity;
    for (const waiter of this.waiting) {
      const held = this.busyByRole.get(waiter.login.role) ?? 0;
      // A check of a password is brief, and all of the role's requests wait for it, cancellations too.
      if (held === 0 || waiter.fresh) return waiter;
      if (held >= this.size / 2) continue;
      const cost = held + (this.idleFor(waiter.login) ? 0 : 0.5);
      if (cost < lowest) [next, lowest] = [waiter, cost];
    }
    return next;
  }

  private idleFor(login: Login): Connection | undefined {
    return [...this.idle.keys()]
      .reverse()
      .find((connection) => connection.login.key === login.key && connection.usable);
  }

  private async connectionFor({ login, fresh }: Waiter): Promise<Connection> {
    const reused = fresh ? undefined : this.idleFor(login);
    if (reused) return this.take(reused);
    try {
      const [oldest] = this.idle.keys();
      if (oldest && this.busy + this.idle.size > this.size) await this.discard(oldest);
      return await Connection.open(this.server, login);
    } catch (error) {
      this.release(login);
      throw error;
    }
  }

  private take(connection: Connection): Connection {
    clearTimeout(this.idle.get(connection));
    this.idle.delete(connection);
    return connection;
  }

  private discard(connection: Connection): Promise<void> {
    return this.take(connection).close();
  }
}
