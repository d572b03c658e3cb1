import { useState } from "preact/hooks";
import type { Answer } from "../api/ask";
import type { Json } from "../api/json";
import { textOf } from "../result/cells";
import { linkTo } from "../shell/route";
import { useWorkspace } from "../shell/workspace";
import { Facts } from "../ui/Facts";
import { ProblemNote } from "../ui/states";
import { useTask } from "../ui/useTask";

interface Action {
  action: string;
  targets: string[];
  labels: string[];
  arguments: Record<string, Json>;
  candidate: Json;
}

interface Decision {
  run: number;
  decision: "auto" | "approval" | "hold" | "deny";
  mode: "shadow" | "enforce";
  reasons: string[];
}

const OUTCOMES = { auto: "needs no approval", approval: "awaits approval", hold: "is held", deny: "was denied" };

/** The action that a question asked for, if it did. */
export function candidateOf({ status, trace, rows }: Answer): Action | undefined {
  const isRequest = status === "answered" && trace?.some((step) => step.step === "action" && step.status === "ok");
  return isRequest ? (rows?.[0] as Action | undefined) : undefined;
}

export function Candidate({ action }: { action: Action }) {
  const { client, namespace } = useWorkspace();
  const [outcome, setOutcome] = useState<Decision>();
  const task = useTask();
  const propose = async () => {
    const { action: name, targets, arguments: given, candidate } = action;
    const [decision] = await client.rows<Decision>("propose_action", {
      name,
      targets,
      arguments: given,
      options: { candidate },
    });
    setOutcome(decision);
  };

  return (
    <section class="card padded stack" aria-label="Action">
      <Facts
        facts={[
          ["Action", action.action],
          ["On", action.labels.join(", ")],
          ...Object.entries(action.arguments).map(([name, value]) => [name, textOf(value)] as const),
        ]}
      />
      <ProblemNote problem={task.problem} />
      {outcome ? (
        <p class="notice">
          <a href={linkTo(namespace.name, "review", "actions")}>Run {outcome.run}</a>{" "}
          {outcome.mode === "shadow" ? "was only recorded, since this action is in shadow" : OUTCOMES[outcome.decision]}
          {outcome.reasons.length > 0 ? `: ${outcome.reasons.join("; ")}` : "."}
        </p>
      ) : (
        <div class="row">
          <button type="button" class="button primary" disabled={task.busy} onClick={() => task.run(propose)}>
            Propose this action
          </button>
        </div>
      )}
    </section>
  );
}
