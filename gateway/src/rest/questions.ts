import { z } from 'zod';

import { callForValue, withOptions } from '../database/functions.js';
import { stepOf } from '../database/steps.js';
import { Json } from '../json.js';
import { Problem, problemOf } from '../problem.js';
import * as shapes from '../shapes.js';
import { CSV_TYPE, EVENTS_TYPE, type Input, type Reply, type Route } from './route.js';

// Proxies drop a connection that is silent for long, as it is while a model thinks.
const HEARTBEAT_MS = 15_000;

export const ask: Route = {
  id: 'ask',
  method: 'post',
  path: '/namespaces/{namespace}/ask',
  summary: 'Answer a plain question',
  description:
    'As text/event-stream: an event "step" for each step as it ends, then "result" and, if there is one, "chart"; ' +
    'or "error". Closing the connection cancels the question.',
  body: z.strictObject({ question: z.string(), options: shapes.row.optional().describe('The options of coa.ask') }),
  result: shapes.answer,
  mediaTypes: [EVENTS_TYPE, CSV_TYPE],
  async handle(input) {
    if (input.mediaType === EVENTS_TYPE) return stream(input);
    const answer = await callForValue(input.caller, { name: 'ask', namespace: input.namespace, arguments: input.body });
    return { json: answer, table: () => tableOf(answer) };
  },
};

function tableOf(answer: Json) {
  const rows = answer.member('rows');
  if (rows.text === 'null') {
    throw new Problem(422, 'the answer has no rows to give as CSV', {
      detail: String(answer.member('answer').parse()),
    });
  }
  const columns = answer.member('columns').parse() as { name: string }[] | null;
  return { columns: columns?.map(({ name }) => name), rows: rows.items() };
}

async function stream({ caller, namespace, body, response }: Input): Promise<Reply> {
  const write = (text: string) => {
    if (!response.headersSent)
      response.writeHead(200, { 'Content-Type': `${EVENTS_TYPE}; charset=utf-8`, 'X-Accel-Buffering': 'no' });
    response.write(text);
  };
  // The server escapes line breaks within JSON, and puts none between its tokens.
  const emit = (event: string, data: unknown) => write(`event: ${event}\ndata: ${Json.of(data).text}\n\n`);

  let lastStep = performance.now();
  caller.onNotice = (notice) => {
    const step = stepOf(notice);
    if (!step) {
      emit('notice', notice);
      return;
    }
    const now = performance.now();
    emit('step', { ...step, duration_ms: Number((now - lastStep).toFixed(1)) });
    lastStep = now;
  };
  const heartbeat = setInterval(write, HEARTBEAT_MS, ':\n\n');
  try {
    const answer = await callForValue(caller, {
      name: 'ask',
      namespace,
      arguments: withOptions(body, { progress: true }),
    });
    const { chart, ...result } = Object.fromEntries(answer.members());
    emit('result', result);
    if (chart?.isObject) emit('chart', chart);
  } catch (error) {
    if (!response.headersSent) throw error;
    emit('error', problemOf(error).toJSON());
  } finally {
    clearInterval(heartbeat);
  }
  response.end();
  return {};
}
