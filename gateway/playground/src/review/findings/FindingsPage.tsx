import { useState } from "preact/hooks";
import { linkTo } from "../../shell/route";
import { useWorkspace } from "../../shell/workspace";
import { counted, matcher, words } from "../../ui/format";
import { Page } from "../../ui/Page";
import { SearchBox } from "../../ui/SearchBox";
import { Empty, Loaded, ProblemNote } from "../../ui/states";
import { TaskButton } from "../../ui/TaskButton";
import { toast } from "../../ui/toast";
import { useTask } from "../../ui/useTask";
import { useView } from "../../ui/useView";
import { EditDialog } from "./EditDialog";
import { type Finding, isEditable } from "./edits";
import { FindingsTable, type Verdict } from "./FindingsTable";

function KindFilter({
  findings,
  kind,
  onChange,
}: {
  findings: Finding[];
  kind: string;
  onChange: (kind: string) => void;
}) {
  const counts = new Map([["", findings.length]]);
  findings.forEach((finding) => counts.set(finding.kind, (counts.get(finding.kind) ?? 0) + 1));
  return (
    <div class="row" role="group" aria-label="Kinds">
      {[...counts].map(([name, count]) => (
        <button
          key={name}
          type="button"
          class="chip filter"
          aria-pressed={name === kind}
          onClick={() => onChange(name)}
        >
          {words(name) || "all"} <span class="muted">{count.toLocaleString("en")}</span>
        </button>
      ))}
    </div>
  );
}

function Inbox({ findings, reload }: { findings: Finding[]; reload: () => void }) {
  const { client, refresh } = useWorkspace();
  const [wantedKind, setKind] = useState("");
  const [text, setText] = useState("");
  const [ticked, setTicked] = useState<ReadonlySet<number>>(new Set());
  const [editing, setEditing] = useState<Finding[]>([]);
  const task = useTask();

  const kind = findings.some((finding) => finding.kind === wantedKind) ? wantedKind : "";
  const matches = matcher(text);
  const listed = findings.filter(
    (finding) => (!kind || finding.kind === kind) && matches(finding.target, finding.evidence),
  );
  // What a filter hides is never decided along with the rest.
  const selected = listed.filter(({ id }) => ticked.has(id));

  const decide = async (verdict: Verdict, chosen: Finding[]) => {
    await client.post("review", { [verdict]: chosen.map(({ id }) => id) });
    toast(`${verdict === "approve" ? "Approved" : "Rejected"} ${counted(chosen.length, "finding")}`);
    reload();
  };
  const edited = () => {
    toast("Approved as edited");
    setEditing(editing.slice(1));
    reload();
    refresh();
  };

  return (
    <>
      <KindFilter findings={findings} kind={kind} onChange={setKind} />
      <div class="row toolbar">
        <SearchBox label="Search findings" value={text} onInput={setText} />
        <span class="muted push" aria-live="polite">
          {selected.length.toLocaleString("en")} selected
        </span>
        <div class="row" role="group" aria-label="Selected findings">
          <TaskButton
            task={task}
            look="primary"
            disabled={selected.length === 0}
            work={() => decide("approve", selected)}
          >
            Approve
          </TaskButton>
          <button
            type="button"
            class="button"
            disabled={!selected.some(isEditable)}
            onClick={() => setEditing(selected.filter(isEditable))}
          >
            Edit
          </button>
          <TaskButton task={task} disabled={selected.length === 0} work={() => decide("reject", selected)}>
            Reject
          </TaskButton>
        </div>
      </div>
      <ProblemNote problem={task.problem} />
      {listed.length === 0 ? (
        <Empty icon="search" title="No finding matches" />
      ) : (
        <FindingsTable
          findings={listed}
          ticked={ticked}
          onTick={setTicked}
          onDecide={(verdict, finding) => task.run(() => decide(verdict, [finding]))}
          onEdit={(finding) => setEditing([finding])}
        />
      )}
      {editing[0] && (
        <EditDialog
          key={editing[0].id}
          finding={editing[0]}
          left={editing.length - 1}
          onDone={edited}
          onClose={() => setEditing([])}
        />
      )}
    </>
  );
}

export function FindingsPage() {
  const { namespace } = useWorkspace();
  const pending = useView<Finding>("pending", { order: "kind,target,id" });
  const proposal = <a href={linkTo(namespace.name, "review", "proposals")}>proposal</a>;
  return (
    <Page
      title="Findings"
      about={<>What scans, models and documents suggest. What you approve is published with the next {proposal}.</>}
    >
      <Loaded from={pending}>
        {(findings) =>
          findings.length > 0 ? (
            <Inbox findings={findings} reload={pending.reload} />
          ) : (
            <Empty icon="checked" title="Nothing awaits review">
              A <a href={linkTo(namespace.name, "review", "jobs")}>new scan</a> looks for more.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
