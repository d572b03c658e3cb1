// Serves the playground, which is built into dist/playground.

import { fileURLToPath } from 'node:url';

import compression from 'compression';
import express, { type ErrorRequestHandler, type RequestHandler, Router } from 'express';

import { Problem } from '../problem.js';

const ROOT = fileURLToPath(new URL('../../playground/', import.meta.url));

export function pageRoutes(signedIn: RequestHandler): Router {
  const revalidated: RequestHandler = (_request, response, next) => {
    response.set('Cache-Control', 'private, no-cache');
    next();
  };
  const files = (directory: string) => [
    revalidated,
    compression(),
    express.static(ROOT + directory, { index: false, redirect: false, fallthrough: false }),
  ];
  const document =
    (name: string): RequestHandler =>
    (_request, response) =>
      response.sendFile(name, { root: ROOT });
  const toSignIn: ErrorRequestHandler = (error, _request, response, next) => {
    if (error instanceof Problem && error.status === 401) response.redirect('/sign-in');
    else next(error);
  };

  return Router()
    .get('/sign-in', document('sign-in.html'))
    .use('/sign-in', files('sign-in'))
    .get('/', signedIn, toSignIn, document('index.html'))
    .use('/assets', signedIn, files('assets'));
}
