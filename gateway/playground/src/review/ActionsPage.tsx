import { useCallback } from "preact/hooks";
import type { Client } from "../api/client";
import { useWorkspace } from "../shell/workspace";
import { Badge } from "../ui/Badge";
import { moment } from "../ui/format";
import { Listing } from "../ui/Listing";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { useLoad } from "../ui/useLoad";
import { usePolling } from "../ui/usePolling";
import { reasonsOf, type Run, RUN_COLUMNS, targetsOf } from "./runs";
import { Marks, Shadow, type ShadowedAction } from "./Shadow";
import { WaitingRun } from "./WaitingRun";

interface Action extends ShadowedAction {
  mode: "shadow" | "enforce";
  irreversible: boolean;
}

const WAITING = ["awaiting_approval", "held"];
const LATEST_RUNS = 25;
const POLL_MS = 15_000;

async function readRuns(client: Client, signal: AbortSignal) {
  const [actions, latest, ...waiting] = await Promise.all([
    client.view<Action>("actions", { select: "name,description,mode,samples,accuracy,irreversible" }, signal),
    client.view<Run>("action_runs", { select: RUN_COLUMNS, order: "-run", limit: String(LATEST_RUNS) }, signal),
    ...WAITING.map((status) => client.view<Run>("action_runs", { select: RUN_COLUMNS, status, order: "run" }, signal)),
  ]);
  return {
    actions,
    shadowed: actions.filter(({ mode }) => mode === "shadow"),
    waiting: waiting.flat(),
    settled: latest.filter(({ status }) => !WAITING.includes(status)),
  };
}

function remarkOn(run: Run): string | null {
  if (run.status === "shadowed") {
    return [`Decision: ${run.decision}`, reasonsOf(run)].filter(Boolean).join("; ");
  }
  return run.status === "denied" ? (run.error ?? reasonsOf(run)) : run.error;
}

export function ActionsPage({ footnote }: { footnote?: string }) {
  const { client, isSteward, namespace } = useWorkspace();
  const runs = useLoad(useCallback((signal) => readRuns(client, signal), [client]));
  usePolling(runs, POLL_MS);
  return (
    <Page title="Actions" about="Changes that people and agents have proposed, and that wait for a second person.">
      <Loaded from={runs}>
        {({ actions, shadowed, waiting, settled }) => (
          <>
            {waiting.length === 0 && <Empty icon="checked" title="No action awaits approval" />}
            {waiting.map((run) => (
              <WaitingRun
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
                    [
                      "Run",
                      (run) => [
                        <strong>{`${run.action} ${run.run}`}</strong>,
                        <small>{targetsOf(run, namespace.base_iri)}</small>,
                      ],
                    ],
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
