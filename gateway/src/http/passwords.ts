// Has PostgreSQL check passwords, and slows down guessing.

import type { Login } from '../database/login.js';
import type { Pool } from '../database/pool.js';
import { Problem } from '../problem.js';
import { Rate } from './rates.js';

const WAIT_FOR_CONNECTION_MS = 30_000;

export class Passwords {
  private readonly checks = new Map<string, Promise<void>>();
  private readonly failuresOfUser = new Rate(10, 'failed sign-ins');
  private readonly failuresOfAddress = new Rate(100, 'failed sign-ins');

  constructor(
    private readonly pool: Pool,
    private readonly recheckSeconds: number,
  ) {}

  // For a password that comes with the request.
  async tryFrom(address: string, login: Login): Promise<void> {
    const budgets = [
      [this.failuresOfAddress, address],
      [this.failuresOfUser, `${address} ${login.role}`],
    ] as const;
    // Even a known password is refused once the budget is spent, or guesses could go on against the cache.
    for (const [rate, key] of budgets) await rate.check(key);
    return this.confirm(login, async () => {
      // Paid in advance, so that guesses sent all at once count too.
      for (const [rate, key] of budgets) await rate.spend(key);
      const refund = () => Promise.all(budgets.map(([rate, key]) => rate.refund(key)));
      await this.logIn(login).then(refund, async (error: unknown) => {
        if (!(error instanceof Problem && error.status === 401)) await refund();
        throw error;
      });
    });
  }

  // A pooled connection outlives a change of password, so only a new one can tell.
  confirm(login: Login, attempt = () => this.logIn(login)): Promise<void> {
    let check = this.checks.get(login.key);
    if (!check) {
      const forget = () => this.checks.delete(login.key);
      check = attempt();
      check.then(() => setTimeout(forget, 1000 * this.recheckSeconds).unref(), forget);
      this.checks.set(login.key, check);
    }
    return check;
  }

  private async logIn(login: Login): Promise<void> {
    const wait = new AbortController();
    const busy = new Problem(503, 'no connection to the database is free', { sqlstate: '53300', retryAfterSeconds: 1 });
    const timer = setTimeout(() => wait.abort(busy), WAIT_FOR_CONNECTION_MS);
    try {
      await this.pool.use(login, wait.signal, () => Promise.resolve(), true);
    } finally {
      clearTimeout(timer);
    }
  }
}
