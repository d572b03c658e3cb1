// Review and jobs.

import { z } from 'zod';

import { callForValue, withOptions } from '../database/functions.js';
import { readRow } from '../database/views.js';
import { badArgument, Problem } from '../problem.js';
import * as shapes from '../shapes.js';
import { listing } from './listing.js';
import type { Route } from './route.js';

const JOBS = '/namespaces/{namespace}/jobs';
const ids = z.array(z.union([z.number(), z.string()])).optional();

// One statement, so all of the verdicts hold or none.
const REVIEW = `
  SELECT to_json(coalesce(sum(CASE verdict WHEN 'approve' THEN coa.approve(id => fact::bigint, namespace => $2)
                                           ELSE coa.reject(id => fact::bigint, namespace => $2) END), 0))
  FROM jsonb_each($1) AS verdicts (verdict, facts), jsonb_array_elements_text(facts) AS fact`;

function onJob(name: string): Route['handle'] {
  return async ({ caller, namespace, item }) => {
    await callForValue(caller, { name, namespace, arguments: { job: item } });
    return {};
  };
}

export const stewardshipRoutes: Route[] = [
  listing({ id: 'listPending', path: '/namespaces/{namespace}/review', summary: 'List what awaits review' }, 'pending'),
  {
    id: 'review',
    method: 'post',
    path: '/namespaces/{namespace}/review',
    summary: 'Approve and reject by id, all or nothing',
    body: z.strictObject({ approve: ids, reject: ids }),
    result: z.looseObject({ changed: z.int() }),
    async handle({ caller, namespace, body }) {
      const idsOf = (verdict: string) =>
        body
          .member(verdict)
          .items()
          .map((id) => String(id.parse()));
      const approved = new Set(idsOf('approve'));
      const both = idsOf('reject').find((id) => approved.has(id));
      if (both !== undefined) throw badArgument(`id ${both} is to be both approved and rejected`);
      const [changed] = await caller.rows(REVIEW, [body.text, namespace]);
      return { json: { changed } };
    },
  },
  listing({ id: 'listJobs', path: JOBS, summary: 'List the jobs with their progress' }, 'jobs'),
  {
    id: 'startJob',
    method: 'post',
    path: JOBS,
    summary: 'Start a scan, an enrichment or an induction in the background',
    body: z.strictObject({
      kind: z.enum(['scan', 'enrich', 'induce']),
      strategy: z.string().optional().describe('For induce'),
      ground_in: z.array(z.string()).optional().describe('For induce'),
      options: shapes.row.optional().describe('The options of the function of that name'),
    }),
    status: 202,
    result: z.looseObject({ job: z.int() }),
    async handle({ caller, namespace, body }) {
      const name = body.member('kind').parse() as string;
      const started = await callForValue(caller, {
        name,
        namespace,
        arguments: withOptions(body.with({ kind: undefined }), { background: true }),
      });
      return { json: { job: started.isObject ? started.member('job') : started } };
    },
  },
  {
    id: 'getJob',
    method: 'get',
    path: `${JOBS}/{job}`,
    summary: 'Show a job',
    result: shapes.row,
    async handle({ caller, namespace, item }) {
      const job = await readRow(caller, { view: 'jobs', namespace, filters: [['id', [item]]] });
      if (!job) throw new Problem(404, `there is no job ${item} that this role may see`, { sqlstate: '42704' });
      return { json: job };
    },
  },
  {
    id: 'cancelJob',
    method: 'post',
    path: `${JOBS}/{job}/cancel`,
    summary: 'Cancel a job',
    result: z.looseObject({ cancelled: z.boolean().describe('False if it had already ended') }),
    async handle({ caller, namespace, item }) {
      return {
        json: { cancelled: await callForValue(caller, { name: 'cancel_job', namespace, arguments: { job: item } }) },
      };
    },
  },
  {
    id: 'retryJob',
    method: 'post',
    path: `${JOBS}/{job}/retry`,
    summary: 'Continue a failed or cancelled job',
    status: 204,
    handle: onJob('retry_job'),
  },
  {
    id: 'dropJob',
    method: 'delete',
    path: `${JOBS}/{job}`,
    summary: 'Cancel and forget a job',
    status: 204,
    handle: onJob('drop_job'),
  },
];
