import { type RequestHandler, Router } from 'express';
import { z } from 'zod';

import type { Database } from '../database/caller.js';
import { allowOnly, asCaller, jsonBody, negotiate, queryOf, readBody, send, sendJson } from '../http/exchange.js';
import { loginOf, type SignIn } from '../http/sign-in.js';
import { badArgument, checked } from '../problem.js';
import { generalRoutes } from './anything.js';
import { csvOf } from './csv.js';
import { openApiOf } from './openapi.js';
import { queryRoutes } from './queries.js';
import { ask } from './questions.js';
import { API_ROOT, CSV_TYPE, JSON_TYPE, type Route } from './route.js';
import { CREDENTIALS, SESSION_PATH, sessionOperations } from './session.js';
import { stewardshipRoutes } from './stewardship.js';

const ROUTES = [ask, ...queryRoutes, ...stewardshipRoutes, ...generalRoutes];
const NO_BODY = z.strictObject({});
const LARGEST_SIGN_IN_BYTES = 4096;

// The routes that need no earlier sign-in.
export function signInRoutes(signIn: SignIn): Router {
  return Router()
    .post(API_ROOT + SESSION_PATH, readBody(LARGEST_SIGN_IN_BYTES), async (request, response) => {
      const { user, password } = checked(CREDENTIALS, jsonBody(request).parsed);
      await signIn.startSession(user, password, request, response);
      sendJson(response, { role: user });
    })
    .delete(API_ROOT + SESSION_PATH, (request, response) => {
      signIn.sessions.end(request, response);
      response.status(204).end();
    });
}

export function restRoutes(database: Database): Router {
  const router = Router();
  const patternOf = (path: string) =>
    API_ROOT + path.replace(/\{(\w+)\}/g, (_match, name) => (name === 'namespace' ? ':namespace' : ':item'));
  for (const route of ROUTES) router[route.method](patternOf(route.path), handlerOf(route, database));
  router.get(API_ROOT + SESSION_PATH, (_request, response) => sendJson(response, { role: loginOf(response).role }));

  const operations = [...sessionOperations, ...ROUTES];
  router.get(`${API_ROOT}/openapi.json`, (_request, response) => sendJson(response, openApiOf(operations)));
  for (const path of new Set(operations.map((operation) => operation.path))) {
    const methods = operations.filter((operation) => operation.path === path).map(({ method }) => method.toUpperCase());
    router.all(patternOf(path), allowOnly(...methods));
  }
  return router;
}

function handlerOf(route: Route, database: Database): RequestHandler {
  return async (request, response) => {
    const mediaType = negotiate(request, [JSON_TYPE, ...(route.mediaTypes ?? [])]);
    const { namespace, item = '' } = request.params as { namespace?: string; item?: string };
    const query = queryOf(request);
    const [stray] = route.query ? [] : query.keys();
    if (stray !== undefined) throw badArgument(`this route takes no query parameter "${stray}"`);
    const { written: body, parsed } = jsonBody(request);
    checked(route.body ?? NO_BODY, parsed);

    const reply = await asCaller(database, response, (caller) =>
      route.handle({ caller, namespace, item, query, body, mediaType, response }),
    );
    if (response.headersSent) return;
    response.status(route.status ?? 200);
    if (mediaType === CSV_TYPE && reply.table) {
      const csv = csvOf(reply.table());
      send(response.attachment(`${route.id}.csv`), CSV_TYPE, csv);
    } else if (reply.json === undefined) {
      response.end();
    } else {
      sendJson(response, reply.json);
    }
  };
}
