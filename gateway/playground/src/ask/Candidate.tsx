import { useState } from "preact/hooks";
import type { Answer } from "../api/ask";
import type { Json } from "../api/json";
import { factsOfArguments, reasonsOf, type Run, RUN_COLUMNS } from "../review/runs";
import { linkTo } from "../shell/route";
import { useWorkspace } from "../shell/workspace";
import { Facts } from "../ui/Facts";
import { words } from "../ui/format";
import { ProblemNote } from "../ui/states";
import { TaskButton } from "../ui/TaskButton";
import { useTask } from "../ui/useTask";

interface Action {
  action: string;
  targets: string[];
  labels: string[];
  arguments: Record<string, Json>;
  candidate: Json;
}

const OUTCOMES: Record<string, string> = {
  shadowed: "was only recorded, since this action is in shadow",
  awaiting_approval: "awaits approval",
  held: "is held",
  denied: "was denied",
  delivering: "is being sent",
  handed_over: "was handed over to be done",
};

function outcomeOf(run: Run): string {
  const why = run.error ?? (run.decision === "auto" ? "" : reasonsOf(run));
  return `${OUTCOMES[run.status] ?? words(run.status)}${why ? `: ${why}` : "."}`;
}

/** The action that a question asked for, if it did. */
export function candidateOf({ status, trace, rows }: Answer): Action | undefined {
  const isRequest = status === "answered" && trace?.some((step) => step.step === "action" && step.status === "ok");
  return isRequest ? (rows?.[0] as Action | undefined) : undefined;
}

export function Candidate({ action }: { action: Action }) {
  const { client, namespace } = useWorkspace();
  const [run, setRun] = useState<Run>();
  const task = useTask();
  const propose = async () => {
    const { action: name, targets, arguments: given, candidate } = action;
    const proposal = { name, targets, arguments: given, options: { candidate } };
    const [decided] = await client.rows<{ run: number }>("propose_action", proposal);
    // A run that needs no approval has executed by now, and its decision does not say whether it failed.
    const [made] = await client.view<Run>("action_runs", { select: RUN_COLUMNS, run: String(decided?.run) });
    setRun(made);
  };

  return (
    <section class="card padded stack" aria-label="Action">
      <Facts
        facts={[["Action", action.action], ["On", action.labels.join(", ")], ...factsOfArguments(action.arguments)]}
      />
      <ProblemNote problem={task.problem} />
      {run ? (
        <p class="notice">
          <a href={linkTo(namespace.name, "review", "actions")}>Run {run.run}</a> {outcomeOf(run)}
        </p>
      ) : (
        <div class="row">
          <TaskButton task={task} look="primary" work={propose}>
            Propose this action
          </TaskButton>
        </div>
      )}
    </section>
  );
}
