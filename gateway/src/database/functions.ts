// Calls a function of coa with the members of a JSON object as its named arguments.

import pg from 'pg';

import { Json } from '../json.js';
import { badArgument } from '../problem.js';
import type { Caller } from './caller.js';
import { type Signature, signaturesOf } from './catalog.js';
import { type Page, pageClause, pageOf, type Range } from './paging.js';

const PERSONAL = ['propose_action', 'emit_event', 'review_action'];

export interface Call {
  name: string;
  // Left out, coa chooses.
  namespace: string | undefined;
  arguments: Json | Record<string, unknown>;
}

export async function invoke(
  caller: Caller,
  call: Call,
  range?: Range,
): Promise<{ rows: Json[]; returnsSet: boolean }> {
  const written = inOwnName(caller, call);
  const given = new Set(written.members().keys());
  const { parameters, returnsSet, returnsVoid } = chooseSignature(
    call.name,
    await signaturesOf(caller, call.name),
    given,
  );

  // The server turns the JSON into SQL values, so no digit is lost. JSON has no bytes, which come as base64.
  const fields = ['namespace text'];
  const passed = [];
  for (const { name, type } of parameters) {
    const field = pg.escapeIdentifier(name);
    if (given.has(name)) fields.push(`${field} ${type === 'bytea' ? 'text' : type}`);
    else if (name !== 'namespace') continue;
    passed.push(`${field} => ${type === 'bytea' ? `decode(given.${field}, 'base64')` : `given.${field}`}`);
  }
  const rows = await caller.rows(
    `SELECT ${returnsVoid ? 'NULL' : 'to_json(returned)'}
     FROM jsonb_to_record($1::jsonb || jsonb_build_object('namespace', $2::text)) AS given (${fields.join(', ')}),
       LATERAL coa.${pg.escapeIdentifier(call.name)}(${passed.join(', ')}) AS returned ${range ? pageClause(range) : ''}`,
    [written.text, call.namespace],
  );
  return { rows, returnsSet };
}

export async function callForRows(caller: Caller, call: Call): Promise<Json[]> {
  return (await invoke(caller, call)).rows;
}

export async function callForValue(caller: Caller, call: Call): Promise<Json> {
  return (await callForRows(caller, call))[0] ?? Json.of(null);
}

export async function callForPage(caller: Caller, call: Call, range: Range): Promise<Page> {
  return pageOf((await invoke(caller, call, range)).rows, range);
}

export function withOptions(given: Json, options: Record<string, unknown>): Json {
  const earlier = given.member('options');
  if (!earlier.isObject && earlier.text !== 'null') throw badArgument('options must be a JSON object');
  return given.with({ options: earlier.with(options) });
}

// coa refuses the approval of one's own proposal, and learns from this option who is behind a role.
function inOwnName({ login: { person } }: Caller, call: Call): Json {
  const given = Json.of(call.arguments);
  return PERSONAL.includes(call.name) ? withOptions(given, { on_behalf_of: person }) : given;
}

function chooseSignature(name: string, signatures: Signature[], given: Set<string>): Signature {
  const offered = ({ parameters }: Signature) => parameters.filter((parameter) => parameter.name !== 'namespace');
  const faultOf = (signature: Signature) => {
    const unknown = [...given].find((key) => !offered(signature).some((parameter) => parameter.name === key));
    const missing = signature.parameters.find((parameter) => parameter.required && !given.has(parameter.name));
    return unknown === undefined ? missing && `needs the argument "${missing.name}"` : `has no argument "${unknown}"`;
  };
  const faults = signatures.map(faultOf);
  const chosen = signatures[faults.indexOf(undefined)];
  if (chosen) return chosen;

  const spell = (signature: Signature) =>
    offered(signature)
      .map(({ name, type, required }) => (required ? `${name} ${type}` : `[${name} ${type}]`))
      .join(', ');
  throw badArgument(`coa.${name} ${faults[0] ?? ''}`, `It takes: ${signatures.map(spell).join('; or: ')}.`);
}
