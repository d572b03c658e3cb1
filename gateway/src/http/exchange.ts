// What the three protocols do alike with a request and its response.

import express, { type Request, type RequestHandler, type Response } from 'express';

import { Caller, type Database } from '../database/caller.js';
import { Json } from '../json.js';
import { badArgument, messageOf, Problem } from '../problem.js';
import { loginOf } from './sign-in.js';

export function readBody(limit: number): RequestHandler {
  return express.text({ type: () => true, limit });
}

export function bodyText(request: Request): string {
  return (request.body as string | undefined) ?? '';
}

// The body as written, and parsed for checking. No body is an empty object.
export function jsonBody(request: Request): { written: Json; parsed: unknown } {
  const text = bodyText(request) || '{}';
  if (bodyText(request) !== '' && !request.is('application/json')) {
    throw new Problem(415, 'the body must be JSON', { hint: 'Send the header Content-Type: application/json.' });
  }
  try {
    return { written: new Json(text), parsed: JSON.parse(text) };
  } catch (error) {
    throw badArgument(`the body is not JSON: ${messageOf(error)}`);
  }
}

export function queryOf(request: Request): URLSearchParams {
  return new URLSearchParams(/\?(.*)/s.exec(request.url)?.[1]);
}

export function negotiate(request: Request, offered: string[]): string {
  const chosen = request.accepts(offered);
  if (chosen !== false) return chosen;
  throw new Problem(406, 'the result has none of the accepted media types', {
    hint: `Accept one of: ${offered.join(', ')}.`,
  });
}

function whenGone(response: Response): AbortSignal {
  const gone = new AbortController();
  if (response.closed) gone.abort();
  response.on('close', () => {
    if (!response.writableFinished) gone.abort();
  });
  return gone.signal;
}

export function asCaller<Result>(
  database: Database,
  response: Response,
  work: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  return Caller.run(database, loginOf(response), whenGone(response), work);
}

export function send(response: Response, type: string, body: string): void {
  response
    .setHeader('Content-Type', `${type}; charset=utf-8`)
    .setHeader('Content-Length', Buffer.byteLength(body))
    .end(body);
}

export function sendJson(response: Response, value: unknown): void {
  send(response, 'application/json', Json.of(value).text);
}

export function allowOnly(...methods: string[]): RequestHandler {
  return (request, response) => {
    response.set('Allow', methods.join(', '));
    throw new Problem(405, `this address does not take ${request.method}`, { hint: `Use ${methods.join(' or ')}.` });
  };
}
