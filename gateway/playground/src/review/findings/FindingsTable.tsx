import { textOf } from "../../result/cells";
import { Badge } from "../../ui/Badge";
import { IconButton } from "../../ui/Icon";
import { Listing } from "../../ui/Listing";
import { type Finding, isEditable } from "./edits";

export type Verdict = "approve" | "reject";

interface Props {
  findings: Finding[];
  ticked: ReadonlySet<number>;
  onTick: (ticked: ReadonlySet<number>) => void;
  onDecide: (verdict: Verdict, finding: Finding) => void;
  onEdit: (finding: Finding) => void;
}

export function FindingsTable({ findings, ticked, onTick, onDecide, onEdit }: Props) {
  // The second click of a double click would fall on the finding that has moved up.
  const decide = (verdict: Verdict, finding: Finding) => (event: MouseEvent) =>
    event.detail <= 1 && onDecide(verdict, finding);
  const tickBox = (label: string, covered: Finding[]) => {
    const isAll = covered.every(({ id }) => ticked.has(id));
    const toggle = () => {
      const next = new Set(ticked);
      covered.forEach(({ id }) => (isAll ? next.delete(id) : next.add(id)));
      onTick(next);
    };
    const isSome = !isAll && covered.some(({ id }) => ticked.has(id));
    return <input type="checkbox" aria-label={label} checked={isAll} indeterminate={isSome} onChange={toggle} />;
  };

  return (
    <>
      <label class="row narrow-only">{tickBox("Select all", findings)} Select all</label>
      <Listing
        label="Findings"
        items={findings}
        columns={[
          [
            tickBox("Select all", findings),
            (finding) => tickBox(`Select ${finding.kind} ${finding.target}`, [finding]),
          ],
          ["Kind", ({ kind }) => <Badge value={kind} />],
          [
            "Finding and evidence",
            ({ target, evidence }) => (
              <>
                <code>{target}</code>
                <small>{evidence}</small>
              </>
            ),
          ],
          ["Origin", ({ origin }) => <span class="muted unbroken">{origin}</span>],
          [
            "Confidence",
            ({ confidence }) =>
              confidence !== null && <span class="unbroken">{Number(textOf(confidence)).toFixed(2)}</span>,
          ],
          [
            "",
            (finding) => (
              <span class="row end unbroken">
                <IconButton icon="check" label="Approve" onClick={decide("approve", finding)} />
                <IconButton icon="edit" label="Edit" disabled={!isEditable(finding)} onClick={() => onEdit(finding)} />
                <IconButton icon="close" label="Reject" onClick={decide("reject", finding)} />
              </span>
            ),
          ],
        ]}
      />
    </>
  );
}
