// Browser sessions. They live in memory alone, since each holds a password.

import { randomBytes } from 'node:crypto';

import { parse } from 'cookie';
import type { CookieOptions, Request, Response } from 'express';

import type { Login } from '../database/login.js';

export const SESSION_COOKIE = 'coa_session';
const LIFETIME_MS = 12 * 60 * 60_000;
const MOST_PER_ROLE = 100;

export class Sessions {
  private readonly open = new Map<string, { login: Login; expiry: NodeJS.Timeout }>();
  private readonly cookie: CookieOptions;

  constructor(secure: boolean) {
    this.cookie = { httpOnly: true, sameSite: 'strict', secure };
  }

  start(login: Login, request: Request, response: Response): void {
    this.forget(tokenOf(request));
    const ofRole = [...this.open].filter(([, session]) => session.login.role === login.role);
    if (ofRole.length >= MOST_PER_ROLE) this.forget(ofRole[0]?.[0]);
    const token = randomBytes(32).toString('base64url');
    this.open.set(token, { login, expiry: setTimeout(() => this.forget(token), LIFETIME_MS).unref() });
    response.cookie(SESSION_COOKIE, token, this.cookie);
  }

  find(request: Request): Login | undefined {
    return this.open.get(tokenOf(request) ?? '')?.login;
  }

  end(request: Request, response: Response): void {
    this.forget(tokenOf(request));
    response.clearCookie(SESSION_COOKIE, this.cookie);
  }

  private forget(token = ''): void {
    clearTimeout(this.open.get(token)?.expiry);
    this.open.delete(token);
  }
}

export function tokenOf(request: Request): string | undefined {
  return parse(request.headers.cookie ?? '')[SESSION_COOKIE];
}
