// A tool is declared once, for its listing and for its calls.

import type { Tool as Listing } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';

import type { Caller } from '../database/caller.js';
import type { Page, Range } from '../database/paging.js';
import type { Step } from '../database/steps.js';
import { readView, resolveNamespace, type Selection } from '../database/views.js';
import { checked } from '../problem.js';
import * as shapes from '../shapes.js';

export interface Context {
  caller: Caller;
  // Set if the client wants to hear of progress.
  report: ((step: Step) => void) | undefined;
}

export interface Tool {
  listing: Listing;
  call: (given: Record<string, unknown>, context: Context) => Promise<unknown>;
}

interface Declaration<Input extends z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  input: Input;
  output: z.ZodRawShape;
  // Left out, the tool only reads.
  writes?: 'adds' | 'may change data';
  run: (input: z.output<z.ZodObject<Input>>, context: Context) => Promise<unknown>;
}

interface Paging {
  maxResults: number;
  offset: number;
}

export const namespaceId = z
  .string()
  .optional()
  .describe('A name from list_namespaces. Needed only where there are several');
export const offset = z.int().min(0).default(0).describe('The next_offset of the page before');
export const next = z.string().optional().describe('What to try next');
export const paging = { maxResults: maxResults(100), offset };
export const page = (row: z.ZodType): z.ZodRawShape => ({ rows: z.array(row), next_offset: shapes.nextOffset });

export function maxResults(fallback: number): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).max(10_000).default(fallback);
}

export function rangeOf(input: Paging): Range {
  return { limit: input.maxResults, offset: input.offset };
}

export async function pageOfView(
  caller: Caller,
  input: Paging & { namespaceId?: string | undefined },
  selection: Omit<Selection, 'namespace'>,
): Promise<Page> {
  const namespace = await resolveNamespace(caller, input.namespaceId);
  return (await readView(caller, { ...selection, namespace }, rangeOf(input))).page;
}

export function tool<Input extends z.ZodRawShape>({
  name,
  title,
  description,
  input,
  output,
  writes,
  run,
}: Declaration<Input>): Tool {
  const schema = z.strictObject(input);
  const hint = `The arguments of ${name} are: ${Object.keys(input).join(', ')}.`;
  return {
    listing: {
      name,
      title,
      description,
      inputSchema: objectSchemaOf(schema, 'input'),
      outputSchema: objectSchemaOf(z.looseObject(output), 'output'),
      annotations: {
        readOnlyHint: !writes,
        destructiveHint: writes === 'may change data',
        openWorldHint: writes === 'may change data',
      },
    },
    call(given, context) {
      // Models often write null for an argument that they mean to leave out.
      const present = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== null));
      return run(checked(schema, present, hint), context);
    },
  };
}

// With no $schema, since clients differ in the drafts that they take and these schemas mean the same in all.
function objectSchemaOf(shape: z.ZodObject, io: 'input' | 'output'): Listing['inputSchema'] {
  const schema = z.toJSONSchema(shape, { io });
  delete schema.$schema;
  return schema as Listing['inputSchema'];
}
