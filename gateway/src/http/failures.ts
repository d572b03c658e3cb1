import { STATUS_CODES } from 'node:http';

import type { ErrorRequestHandler, Request } from 'express';

import { Problem, problemOf } from '../problem.js';
import { sendJson } from './exchange.js';
import { tokenOf } from './sessions.js';

export function sendFailure(bearerChallenge: string | undefined): ErrorRequestHandler {
  return (error: unknown, request, response, next) => {
    if (response.headersSent) {
      next(error);
      return;
    }
    const problem = problemOfExpress(error) ?? problemOf(error);
    const { retryAfterSeconds } = problem.particulars;
    if (retryAfterSeconds !== undefined) response.set('Retry-After', String(retryAfterSeconds));
    if (problem.status === 401) {
      if (bearerChallenge !== undefined) response.append('WWW-Authenticate', bearerChallenge);
      if (!isFromPage(request)) response.append('WWW-Authenticate', 'Basic realm="coa", charset="UTF-8"');
    }
    sendJson(response.status(problem.status), problem.toJSON());
  };
}

// A browser answers the challenge Basic with a dialog of its own, on top of the sign-in page.
function isFromPage(request: Request): boolean {
  return (
    tokenOf(request) !== undefined ||
    request.get('Sec-Fetch-Site') === 'same-origin' ||
    request.path.endsWith('/session')
  );
}

// Express's own errors can name files, so only some are quoted.
function problemOfExpress(error: unknown): Problem | undefined {
  if (error instanceof Problem || !(error instanceof Error)) return undefined;
  const { status, limit } = error as { status?: number; limit?: number };
  if (status === undefined || status >= 500) return undefined;
  if (status === 413) return new Problem(status, `the body is larger than ${limit ?? 0} bytes`, { sqlstate: '54000' });
  return new Problem(
    status,
    status === 400 || status === 415 ? error.message : (STATUS_CODES[status] ?? '').toLowerCase(),
  );
}
