// What keeps a web page of another site from using a browser's access to the gateway.

import type { Request, RequestHandler } from 'express';

import { Problem } from '../problem.js';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

const SECURITY_HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'Cache-Control': 'no-store',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

export function checkHostAndOrigin(publicUrl: URL | undefined, allowedOrigins: string[]): RequestHandler {
  const hostnames = publicUrl ? [...LOOPBACK_NAMES, publicUrl.hostname] : LOOPBACK_NAMES;
  return (request, response, next) => {
    response.set(SECURITY_HEADERS);
    const { host = '', origin } = request.headers;
    if (!hostnames.includes(host.toLowerCase().replace(/:\d+$/, ''))) {
      throw new Problem(403, 'the gateway is not served under this host name', { hint: 'Start it with --public-url.' });
    }
    if (origin === undefined || origin === `${request.protocol}://${host}` || origin === publicUrl?.origin) {
      next();
      return;
    }
    if (!allowedOrigins.includes(origin)) {
      throw new Problem(403, 'requests from this origin are not allowed', {
        hint: 'Start the gateway with --allow-origin.',
      });
    }
    // Without Allow-Credentials, so that such a page has to bring a token or password of its own.
    response.vary('Origin').set({
      'Access-Control-Allow-Origin': origin,
      'Access-Control-Allow-Methods': 'GET, POST, DELETE',
      'Access-Control-Allow-Headers': 'Authorization, Content-Type, Mcp-Protocol-Version, Mcp-Session-Id',
      'Access-Control-Expose-Headers': 'Mcp-Session-Id, Retry-After, WWW-Authenticate',
    });
    if (request.method === 'OPTIONS') response.status(204).end();
    else next();
  };
}

// Also true of an image or a link, which sends no Origin.
export function isFromOtherSite(request: Request): boolean {
  return request.get('Sec-Fetch-Site')?.endsWith('-site') ?? false;
}

export const refuseEmbedding: RequestHandler = (request, _response, next) => {
  if (isFromOtherSite(request) && request.get('Sec-Fetch-Mode') !== 'cors') {
    throw new Problem(403, 'a page of another site cannot link to or embed this address');
  }
  next();
};
