// MCP over streamable HTTP. Each request is signed in and served on its own, so there is no session to steal or to lose.

import { randomUUID } from 'node:crypto';

import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CancelledNotificationSchema,
  isInitializeRequest,
  isJSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import { type RequestHandler, Router } from 'express';

import type { Database } from '../database/caller.js';
import { allowOnly, jsonBody } from '../http/exchange.js';
import { loginOf } from '../http/sign-in.js';
import { badArgument } from '../problem.js';
import { createServer } from './server.js';

export function mcpRoutes(database: Database): Router {
  // A cancellation comes in a request of its own.
  const underWay = new Map<string, () => void>();

  const handle: RequestHandler = async (request, response) => {
    const login = loginOf(response);
    const { parsed: message } = jsonBody(request);
    if (Array.isArray(message)) throw badArgument('send one JSON-RPC message in each request');
    // The session's id only tells apart the request ids of two clients of one login.
    if (isInitializeRequest(message)) response.set('Mcp-Session-Id', randomUUID());
    const keyOf = (id: RequestId | undefined) =>
      JSON.stringify([login.key, login.person, request.get('Mcp-Session-Id'), id]);

    const mcp = createServer(database, login);
    const stop = () => void mcp.close();
    response.on('close', stop);
    if (isJSONRPCRequest(message) && !response.closed) {
      const key = keyOf(message.id);
      underWay.set(key, stop);
      response.on('close', () => underWay.get(key) === stop && underWay.delete(key));
    }
    const { data: cancellation } = CancelledNotificationSchema.safeParse(message);
    if (cancellation) underWay.get(keyOf(cancellation.params.requestId))?.();

    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await mcp.connect(transport);
    if (!response.closed) await transport.handleRequest(request, response, message);
  };
  const router = Router();
  router.route('/mcp').post(handle).all(allowOnly('POST'));
  return router;
}
