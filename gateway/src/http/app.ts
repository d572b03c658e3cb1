// The order in which a request meets the checks and the protocols.

import express, { type Express } from 'express';

import type { Database } from '../database/caller.js';
import { mcpRoutes } from '../mcp/http.js';
import { Problem } from '../problem.js';
import { restRoutes, signInRoutes } from '../rest/router.js';
import type { Settings } from '../settings.js';
import { sparqlRoutes } from '../sparql/protocol.js';
import { readBody, sendJson } from './exchange.js';
import { sendFailure } from './failures.js';
import { checkHostAndOrigin, refuseEmbedding } from './guards.js';
import { pageRoutes } from './page.js';
import { Passwords } from './passwords.js';
import { Rate } from './rates.js';
import { Sessions } from './sessions.js';
import { SignIn } from './sign-in.js';
import { Tokens } from './tokens.js';

export function createApp(settings: Settings, database: Database): Express {
  const { publicUrl, issuer } = settings;
  const signIn = new SignIn(
    new Passwords(database.pool, settings.recheckSeconds),
    issuer && new Tokens(issuer),
    new Sessions(settings.tls !== undefined || publicUrl?.protocol === 'https:'),
    new Rate(settings.requestsPerMinute, 'requests'),
  );

  const app = express().disable('x-powered-by').set('trust proxy', settings.trustedProxies);
  // Before the check of Host, because a load balancer calls it by address.
  app.get('/health', (_request, response) => sendJson(response, { status: 'ok' }));
  app.use(checkHostAndOrigin(publicUrl, settings.allowedOrigins));
  app.use(pageRoutes(signIn.required));
  app.use(refuseEmbedding, signInRoutes(signIn));
  if (issuer && settings.advertiseIssuer) {
    // RFC 9728. A client that gets 401 looks here.
    app.get('/.well-known/oauth-protected-resource{/mcp}', (request, response) => {
      const origin = publicUrl?.origin ?? `${request.protocol}://${request.host}`;
      const resource = request.path.endsWith('/mcp') ? `${origin}/mcp` : origin;
      sendJson(response, { resource, authorization_servers: [issuer.url], bearer_methods_supported: ['header'] });
    });
  }

  app.use(signIn.required, readBody(settings.maxBodyBytes));
  app.use(restRoutes(database), sparqlRoutes(database), mcpRoutes(database));
  app.use((request) => {
    throw new Problem(404, `there is nothing at ${request.path}`, { hint: '/api/v1/openapi.json lists the routes.' });
  });
  return app.use(sendFailure(issuer && 'Bearer realm="coa"'));
}
