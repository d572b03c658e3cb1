import { z } from 'zod';

import { SESSION_COOKIE } from '../http/sessions.js';
import * as shapes from '../shapes.js';
import { VERSION } from '../version.js';
import { API_ROOT, JSON_TYPE, type Operation } from './route.js';

function schemaOf(shape: z.ZodType, io: 'input' | 'output') {
  return { ...z.toJSONSchema(shape, { io }), $schema: undefined };
}

function describe({ id, path, summary, description, query, body, status = 200, result, mediaTypes = [] }: Operation) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries<z.ZodType>(query?.shape ?? {}).map(([name, shape]) => ({
    name,
    in: 'query',
    schema: schemaOf(shape, 'input'),
  }));
  const content = result && {
    [JSON_TYPE]: { schema: schemaOf(result, 'output') },
    ...Object.fromEntries(mediaTypes.map((type) => [type, { schema: { type: 'string' } }])),
  };
  return {
    operationId: id,
    summary,
    description,
    security: id === 'signIn' ? [] : undefined,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { required: true, content: { [JSON_TYPE]: { schema: schemaOf(body, 'input') } } },
    responses: { [status]: { description: 'Success', content }, default: { $ref: '#/components/responses/Error' } },
  };
}

export function openApiOf(operations: Operation[]): object {
  const paths: Record<string, object> = {};
  for (const operation of operations) {
    paths[operation.path] = { ...paths[operation.path], [operation.method]: describe(operation) };
  }
  const error = { schema: schemaOf(z.looseObject({ error: shapes.notice }), 'output') };
  return {
    openapi: '3.1.0',
    info: {
      title: 'coa',
      version: VERSION,
      description:
        "Each request runs as the caller's PostgreSQL role. Numbers have all their digits, which can be more than a double holds.",
    },
    servers: [{ url: API_ROOT }],
    security: [{ basic: [] }, { bearer: [] }, { session: [] }],
    paths,
    components: {
      securitySchemes: {
        basic: { type: 'http', scheme: 'basic' },
        bearer: { type: 'http', scheme: 'bearer', bearerFormat: 'JWT' },
        session: { type: 'apiKey', in: 'cookie', name: SESSION_COOKIE },
      },
      responses: {
        Error: { description: 'An error, with its SQLSTATE if it has one', content: { [JSON_TYPE]: error } },
      },
    },
  };
}
