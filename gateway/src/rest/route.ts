// A route is declared once, for both the router and the OpenAPI description.

import type { Response } from 'express';
import type { z } from 'zod';

import type { Caller } from '../database/caller.js';
import type { Json } from '../json.js';
import type { Table } from './csv.js';

export const API_ROOT = '/api/v1';
export const JSON_TYPE = 'application/json';
export const CSV_TYPE = 'text/csv';
export const EVENTS_TYPE = 'text/event-stream';

export interface Input {
  caller: Caller;
  namespace: string | undefined;
  // The path's other parameter, if it has one.
  item: string;
  query: URLSearchParams;
  body: Json;
  mediaType: string;
  response: Response;
}

export interface Reply {
  json?: unknown;
  table?: () => Table;
}

export interface Operation {
  id: string;
  method: 'get' | 'post' | 'delete';
  // With parameters in braces.
  path: string;
  summary: string;
  description?: string;
  query?: z.ZodObject;
  body?: z.ZodType;
  status?: number;
  result?: z.ZodType;
  // Those besides JSON.
  mediaTypes?: string[];
}

export interface Route extends Operation {
  handle: (input: Input) => Promise<Reply>;
}
