import { useCallback, useState } from "preact/hooks";
import type { Client } from "../api/client";
import type { Json } from "../api/json";
import { textOf } from "../result/cells";
import { useWorkspace } from "../shell/workspace";
import { Badge } from "../ui/Badge";
import { Facts } from "../ui/Facts";
import { moment, sentence, shortIri, words } from "../ui/format";
import { Field, FormDialog } from "../ui/FormDialog";
import { Listing } from "../ui/Listing";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { toast } from "../ui/toast";
import { useLoad } from "../ui/useLoad";
import { usePolling } from "../ui/usePolling";
import { Marks, Shadow, type ShadowedAction } from "./Shadow";
import { Target } from "./Target";

interface Run {
  run: number;
  action: string;
  status: string;
  decision: string;
  reasons: string[];
  targets: string[];
  arguments: Record<string, Json> | null;
  proposed_by: string;
  proposed_at: string;
  reviewed_by: string | null;
  error: string | null;
  can_review: boolean;
}

interface Action extends ShadowedAction {
  mode: "shadow" | "enforce";
  irreversible: boolean;
}

const RUN = "run,action,status,decision,reasons,targets,arguments,proposed_by,proposed_at,reviewed_by,error,can_review";
const WAITING = ["awaiting_approval", "held"];
const LATEST_RUNS = 25;
const POLL_MS = 15_000;

async function readRuns(client: Client, signal: AbortSignal) {
  const [actions, latest, ...waiting] = await Promise.all([
    client.view<Action>("actions", { select: "name,description,mode,samples,accuracy,irreversible" }, signal),
    client.view<Run>("action_runs", { select: RUN, order: "-run", limit: String(LATEST_RUNS) }, signal),
    ...WAITING.map((status) => client.view<Run>("action_runs", { select: RUN, status, order: "run" }, signal)),
  ]);
  return {
    actions,
    shadowed: actions.filter(({ mode }) => mode === "shadow"),
    waiting: waiting.flat(),
    settled: latest.filter(({ status }) => !WAITING.includes(status)),
  };
}

function remarkOn({ status, decision, reasons, error }: Run): string | null {
  if (status === "shadowed") {
    return [`Decision: ${decision}`, ...reasons].join("; ");
  }
  return status === "denied" ? (error ?? reasons.join("; ")) : error;
}

function useTargets(): (run: Run) => string {
  const { base_iri } = useWorkspace().namespace;
  return ({ targets }) => targets.map((iri) => shortIri(iri, base_iri)).join(", ");
}

interface WaitingProps {
  run: Run;
  action?: Action;
  isFirst: boolean;
  onReviewed: () => void;
}

function Waiting({ run, action, isFirst, onReviewed }: WaitingProps) {
  const { client, role } = useWorkspace();
  const targets = useTargets()(run);
  const [verdict, setVerdict] = useState<"Approve" | "Reject">();
  const review = async (comment: string) => {
    const parameters = { run: run.run, approve: verdict === "Approve", options: comment ? { comment } : {} };
    toast(`Run ${run.run}: ${words(await client.call<string>("review_action", parameters))}`);
    onReviewed();
  };

  return (
    <article class="card padded stack" aria-label={`Run ${run.run}`}>
      <header>
        <h2 class="row">
          {run.action} <Badge value={run.status} />{" "}
          {action?.irreversible && <span class="badge bad">irreversible</span>}
        </h2>
        <p class="muted">{action?.description}</p>
      </header>
      <Facts
        facts={[
          [
            "On",
            run.targets.map((iri) => <Target key={iri} iri={iri} startsOpen={run.targets.length === 1 && isFirst} />),
          ],
          ...Object.entries(run.arguments ?? {}).map(
            ([name, value]) => [sentence(words(name)), textOf(value)] as const,
          ),
          ["Proposed", `${moment(run.proposed_at)} by ${run.proposed_by}, as run ${run.run}`],
          ["Waits because", run.reasons.join("; ")],
        ]}
      />
      {run.can_review ? (
        <div class="row">
          <button type="button" class="button primary" onClick={() => setVerdict("Approve")}>
            Approve…
          </button>
          <button type="button" class="button" onClick={() => setVerdict("Reject")}>
            Reject…
          </button>
        </div>
      ) : (
        <p class="muted">
          {run.proposed_by === role
            ? "Someone else must review what you proposed."
            : "You are not one of its approvers."}
        </p>
      )}
      {verdict && (
        <FormDialog
          title={`${verdict} ${run.action}?`}
          action={verdict}
          onSubmit={(values) => review(values("comment"))}
          onClose={() => setVerdict(undefined)}
        >
          {verdict === "Approve" && (
            <p>
              It runs at once on {targets}.{action?.irreversible && " It cannot be undone."}
            </p>
          )}
          <Field name="comment" label="Comment for the audit (optional)" lines={2} optional />
        </FormDialog>
      )}
    </article>
  );
}

export function ActionsPage({ footnote }: { footnote?: string }) {
  const { client, isSteward } = useWorkspace();
  const targetsOf = useTargets();
  const runs = useLoad(useCallback((signal) => readRuns(client, signal), [client]));
  usePolling(runs, POLL_MS);
  return (
    <Page title="Actions" about="Changes that people and agents have proposed, and that wait for a second person.">
      <Loaded from={runs}>
        {({ actions, shadowed, waiting, settled }) => (
          <>
            {waiting.length === 0 && <Empty icon="checked" title="No action awaits approval" />}
            {waiting.map((run) => (
              <Waiting
                key={run.run}
                run={run}
                isFirst={run === waiting[0]}
                action={actions.find(({ name }) => name === run.action)}
                onReviewed={runs.reload}
              />
            ))}
            {settled.length > 0 && (
              <>
                <h2>Latest runs</h2>
                <Listing
                  label="Latest runs"
                  items={settled}
                  columns={[
                    ["Run", (run) => [<strong>{`${run.action} ${run.run}`}</strong>, <small>{targetsOf(run)}</small>]],
                    ["Status", (run) => [<Badge value={run.status} />, <small>{remarkOn(run)}</small>]],
                    ["Proposed", ({ proposed_at, proposed_by }) => `${moment(proposed_at)} by ${proposed_by}`],
                    [
                      "Reviewed by",
                      ({ run, status, can_review, reviewed_by }) =>
                        status === "shadowed" && can_review ? <Marks run={run} onMarked={runs.reload} /> : reviewed_by,
                    ],
                  ]}
                />
              </>
            )}
            {isSteward && shadowed.length > 0 && <Shadow actions={shadowed} onPromoted={runs.reload} />}
          </>
        )}
      </Loaded>
      {footnote && <p class="note centred">{footnote}</p>}
    </Page>
  );
}
