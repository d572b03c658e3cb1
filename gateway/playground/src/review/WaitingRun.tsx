import { useState } from "preact/hooks";
import { useWorkspace } from "../shell/workspace";
import { Badge } from "../ui/Badge";
import { Facts } from "../ui/Facts";
import { moment, words } from "../ui/format";
import { Field, FormDialog } from "../ui/FormDialog";
import { toast } from "../ui/toast";
import { factsOfArguments, reasonsOf, type Run, targetsOf } from "./runs";
import { Target } from "./Target";

interface Props {
  run: Run;
  action?: { description: string | null; irreversible: boolean };
  isFirst: boolean;
  onReviewed: () => void;
}

/** A run that awaits approval or is held, with what an approver needs to judge it. */
export function WaitingRun({ run, action, isFirst, onReviewed }: Props) {
  const { client, namespace, role } = useWorkspace();
  const proposer = run.on_behalf_of ? `${run.proposed_by} for ${run.on_behalf_of}` : run.proposed_by;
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
          ...factsOfArguments(run.arguments),
          ["Proposed", `${moment(run.proposed_at)} by ${proposer}, as run ${run.run}`],
          ["Their comment", run.comment],
          ["Waits because", reasonsOf(run)],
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
              If its checks still pass, it runs at once on {targetsOf(run, namespace.base_iri)}.
              {action?.irreversible && " It cannot be undone."}
            </p>
          )}
          <Field name="comment" label="Comment for the audit (optional)" lines={2} optional />
        </FormDialog>
      )}
    </article>
  );
}
