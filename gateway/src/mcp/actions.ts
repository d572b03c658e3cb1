// The tools that write. Approving is left to people, so it is no tool.

import { z } from 'zod';

import { callForValue } from '../database/functions.js';
import { readRow, resolveNamespace } from '../database/views.js';
import * as shapes from '../shapes.js';
import { namespaceId, page, pageOfView, paging, tool } from './tool.js';

const ACTIONS = {
  view: 'actions',
  columns: ['name', 'description', 'mode', 'target', 'parameters', 'max_targets', 'irreversible', 'paused'],
};
const RUNS = {
  view: 'action_runs',
  columns: ['run', 'action', 'status', 'decision', 'mode', 'reasons', 'targets', 'arguments', 'outcome', 'error'],
  order: ['-run'],
};

const actionRun = z.looseObject({
  run: shapes.number,
  status: z.string().describe('Only "succeeded" means that it was done'),
  decision: z.string().describe('auto, approval, hold or deny'),
  mode: z.string().describe('In shadow mode, the decision is recorded and nothing is done'),
  reasons: z.array(z.string()).nullable(),
});

export const actionTools = [
  tool({
    name: 'list_actions',
    title: 'List actions',
    description: 'Lists the actions that can be proposed, each with the class of its targets and its parameters.',
    input: { namespaceId, ...paging },
    output: page(
      z.looseObject({
        name: z.string(),
        description: shapes.text,
        target: shapes.text,
        parameters: shapes.row.nullable(),
      }),
    ),
    run: (input, { caller }) => pageOfView(caller, input, ACTIONS),
  }),
  tool({
    name: 'propose_action',
    title: 'Propose an action',
    description:
      'Proposes an action on some rows. Its policy decides whether it runs at once, waits for a person, or is denied.',
    input: {
      name: z.string(),
      targets: z.array(z.string()).describe('The IRIs of rows, whole or such as orders/42'),
      arguments: shapes.row.optional(),
      candidate: shapes.row
        .optional()
        .describe('If the tool query offered the action, the candidate that came with it'),
      comment: z.string().optional().describe('Why, for whoever approves'),
      namespaceId,
    },
    output: actionRun.shape,
    writes: 'may change data',
    async run({ candidate, comment, namespaceId: requested, ...given }, { caller }) {
      const namespace = await resolveNamespace(caller, requested);
      const proposal = { ...given, options: { candidate, comment } };
      const decided = await callForValue(caller, { name: 'propose_action', namespace, arguments: proposal });
      return readRow(caller, { ...RUNS, namespace, filters: [['run', [decided.member('run').text]]] });
    },
  }),
  tool({
    name: 'list_action_runs',
    title: 'List action runs',
    description: 'Shows what became of proposed actions, the latest first.',
    input: { run: shapes.number.optional().describe('Only this run'), namespaceId, ...paging },
    output: page(actionRun),
    run: ({ run, ...input }, { caller }) =>
      pageOfView(caller, input, { ...RUNS, filters: run === undefined ? [] : [['run', [String(run)]]] }),
  }),
  tool({
    name: 'record_assertion',
    title: 'Record a finding',
    description: 'Records a finding with its evidence, for a steward to review. One with no evidence is refused.',
    input: {
      statement: z.string().describe('A sentence, or Turtle'),
      evidence: shapes.rows.describe(
        'Each is {document, chunk}, {row: IRI}, {column: "table.column"}, {metric}, {assertion: id} or {url}',
      ),
      run: z.string().optional().describe('A name for the piece of work that found it'),
      options: shapes.row.optional().describe('Any of model, confidence, about (IRIs) and revises (an id)'),
      namespaceId,
    },
    output: { id: shapes.number },
    writes: 'adds',
    async run({ namespaceId: namespace, ...given }, { caller }) {
      return { id: await callForValue(caller, { name: 'record_assertion', namespace, arguments: given }) };
    },
  }),
];
