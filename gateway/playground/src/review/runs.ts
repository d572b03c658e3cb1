// What the screens read of an action's runs.
import type { Json } from "../api/json";
import { textOf } from "../result/cells";
import { sentence, shortIri, words } from "../ui/format";

export interface Run {
  run: number;
  action: string;
  status: string;
  decision: string;
  reasons: string[] | null;
  targets: string[];
  arguments: Record<string, Json> | null;
  comment: string | null;
  on_behalf_of: string | null;
  proposed_by: string;
  proposed_at: string;
  reviewed_by: string | null;
  error: string | null;
  can_review: boolean;
}

export const RUN_COLUMNS =
  "run,action,status,decision,reasons,targets,arguments,comment,on_behalf_of,proposed_by,proposed_at,reviewed_by,error,can_review";

export function targetsOf({ targets }: Run, base: string): string {
  return targets.map((iri) => shortIri(iri, base)).join(", ");
}

/** Empty for an approver who may not see what the conditions found. */
export function reasonsOf({ reasons }: Run): string {
  return reasons?.join("; ") ?? "";
}

export function factsOfArguments(given: Run["arguments"]): [string, string][] {
  return Object.entries(given ?? {}).map(([name, value]) => [sentence(words(name)), textOf(value)]);
}
