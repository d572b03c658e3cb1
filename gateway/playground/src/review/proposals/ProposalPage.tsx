import { useCallback, useState } from "preact/hooks";
import type { Client } from "../../api/client";
import { Problem } from "../../api/http";
import { linkTo } from "../../shell/route";
import { useWorkspace } from "../../shell/workspace";
import { counted, moment } from "../../ui/format";
import { FormDialog } from "../../ui/FormDialog";
import { Page } from "../../ui/Page";
import { Loaded, ProblemNote } from "../../ui/states";
import { TaskButton } from "../../ui/TaskButton";
import { toast } from "../../ui/toast";
import { useLoad } from "../../ui/useLoad";
import { useTask } from "../../ui/useTask";
import { type Check, Checks, isError } from "./Checks";
import { type Difference, Differences } from "./Differences";
import { type Proposal, PROPOSAL_COLUMNS } from "./ProposalsPage";

/** An open proposal is compared with the current version, and an accepted one with the version before its own. */
async function examine(client: Client, id: string, signal: AbortSignal) {
  const [proposal] = await client.view<Proposal & { notes: string[] }>(
    "proposals",
    { id, select: `${PROPOSAL_COLUMNS},notes` },
    signal,
  );
  if (!proposal) {
    throw new Problem({ message: `there is no proposal ${id}`, hint: "It may have been discarded." });
  }
  const { accepted_version: version, base_version: base } = proposal;
  if (version !== null) {
    const versions = { from_version: version === base ? version : version - 1, to_version: version };
    return { proposal, checks: [], differences: await client.rows<Difference>("diff_versions", versions, signal) };
  }
  const [rows, checks] = await Promise.all([
    client.rows<Difference & { published: string | null; proposed: string | null }>(
      "diff",
      { proposal: proposal.id },
      signal,
    ),
    client.rows<Check>("validate", { proposal: proposal.id }, signal),
  ]);
  return { proposal, checks, differences: rows.map((row) => ({ ...row, before: row.published, after: row.proposed })) };
}

function Verdict({ proposal, checks }: { proposal: number; checks: Check[] }) {
  const { client, namespace, refresh } = useWorkspace();
  const [forcing, setForcing] = useState(false);
  const task = useTask();
  const errors = checks.filter(isError).length;
  const leave = (message: string) => {
    toast(message);
    refresh();
    location.hash = linkTo(namespace.name, "review", "proposals");
  };
  const accept = async (force: boolean) =>
    leave(`Version ${await client.call<number>("accept", { proposal, options: { force } })} is published`);

  return (
    <>
      <div class="row">
        {errors === 0 ? (
          <TaskButton task={task} look="primary" work={() => accept(false)}>
            Accept and publish
          </TaskButton>
        ) : (
          <button
            type="button"
            class="button"
            disabled={checks.some(({ kind }) => kind === "stale")}
            onClick={() => setForcing(true)}
          >
            Publish despite the errors…
          </button>
        )}
        <TaskButton
          task={task}
          work={() => client.call("drop_proposal", { proposal }).then(() => leave("Discarded the proposal"))}
        >
          Discard
        </TaskButton>
        <span class="muted">
          {counted(errors, "error")}, {counted(checks.length - errors, "warning")}
        </span>
      </div>
      <ProblemNote problem={task.problem} />
      {forcing && (
        <FormDialog
          title={`Publish with ${counted(errors, "error")}?`}
          action="Publish"
          danger
          onSubmit={() => accept(true)}
          onClose={() => setForcing(false)}
        >
          <p>What the errors name will not work. The version records that it was forced.</p>
        </FormDialog>
      )}
    </>
  );
}

export function ProposalPage({ id }: { id: string }) {
  const { client } = useWorkspace();
  const examined = useLoad(useCallback((signal) => examine(client, id, signal), [client, id]));
  const made = examined.value?.proposal;
  const outcome = made?.accepted_version ? `, and accepted as version ${made.accepted_version}` : "";
  return (
    <Page title={`Proposal ${id}`} about={made && `Made ${moment(made.created_at)} by ${made.created_by}${outcome}.`}>
      <Loaded from={examined} label="Comparing and checking">
        {({ proposal, checks, differences }) => (
          <>
            {proposal.status === "open" && <Verdict proposal={proposal.id} checks={checks} />}
            <Checks label="Errors" checks={checks.filter(isError)} />
            {proposal.notes.length > 0 && (
              <ul class="notice" aria-label="Notes">
                {proposal.notes.map((note) => (
                  <li>{note}</li>
                ))}
              </ul>
            )}
            <Differences differences={differences} />
            <Checks label="Warnings" checks={checks.filter((check) => !isError(check))} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
