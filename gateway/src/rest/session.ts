import { z } from 'zod';

import type { Operation } from './route.js';

export const SESSION_PATH = '/session';
export const CREDENTIALS = z.strictObject({ user: z.string(), password: z.string() });
const result = z.looseObject({ role: z.string() });

export const sessionOperations: Operation[] = [
  {
    id: 'signIn',
    method: 'post',
    path: SESSION_PATH,
    summary: 'Trade PostgreSQL credentials for a cookie',
    body: CREDENTIALS,
    result,
  },
  { id: 'getSession', method: 'get', path: SESSION_PATH, summary: 'Show which role the request runs as', result },
  { id: 'signOut', method: 'delete', path: SESSION_PATH, summary: "End the cookie's session", status: 204 },
];
