// Finds out whose request it is.

import type { Request, RequestHandler, Response } from 'express';

import { Login } from '../database/login.js';
import { Problem } from '../problem.js';
import { isFromOtherSite } from './guards.js';
import type { Passwords } from './passwords.js';
import type { Rate } from './rates.js';
import type { Sessions } from './sessions.js';
import type { Tokens } from './tokens.js';

export class SignIn {
  constructor(
    private readonly passwords: Passwords,
    private readonly tokens: Tokens | undefined,
    readonly sessions: Sessions,
    private readonly requests: Rate,
  ) {}

  // After this, loginOf(response) is the caller's.
  readonly required: RequestHandler = async (request, response, next) => {
    const login = await this.identify(request, response);
    await this.requests.spend(login.role);
    response.locals.login = login;
    next();
  };

  async startSession(user: string, password: string, request: Request, response: Response): Promise<void> {
    const login = await this.withPassword(user, password, request);
    await this.requests.spend(login.role);
    this.sessions.start(login, request, response);
  }

  private async identify(request: Request, response: Response): Promise<Login> {
    const [scheme = '', credentials = ''] = request.headers.authorization?.split(/ +/) ?? [];
    if (scheme.toLowerCase() === 'basic') {
      const [user = '', ...password] = Buffer.from(credentials, 'base64').toString().split(':');
      return this.withPassword(user, password.join(':'), request);
    }
    if (scheme.toLowerCase() === 'bearer') {
      if (!this.tokens)
        throw new Problem(401, 'the gateway takes no bearer tokens', { hint: 'Start it with --issuer.' });
      const login = await this.tokens.loginOf(credentials);
      await this.passwords.confirm(login);
      return login;
    }

    // To SameSite, another port of this host is the same site.
    const login =
      isFromOtherSite(request) && request.get('Sec-Fetch-Mode') !== 'navigate'
        ? undefined
        : this.sessions.find(request);
    if (!login) {
      throw new Problem(401, 'sign in first', {
        hint: 'Send a PostgreSQL user name and password with Basic, or a bearer token.',
      });
    }
    await this.passwords.confirm(login).catch((error: unknown) => {
      if (error instanceof Problem && error.status === 401) this.sessions.end(request, response);
      throw error;
    });
    return login;
  }

  private async withPassword(user: string, password: string, request: Request): Promise<Login> {
    const login = Login.claimed(user, password);
    await this.passwords.tryFrom(request.ip ?? '', login);
    return login;
  }
}

export function loginOf(response: Response): Login {
  return response.locals.login as Login;
}
