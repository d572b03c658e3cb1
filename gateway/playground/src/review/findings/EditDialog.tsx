import { useCallback } from "preact/hooks";
import { useWorkspace } from "../../shell/workspace";
import { Field, FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/states";
import { useLoad } from "../../ui/useLoad";
import { editOf, type Finding } from "./edits";

interface Props {
  finding: Finding;
  /** How many more wait their turn. */
  left: number;
  onDone: () => void;
  onClose: () => void;
}

export function EditDialog({ finding, left, onDone, onClose }: Props) {
  const { client } = useWorkspace();
  const edit = useLoad(useCallback((signal) => editOf(client, finding, signal), [client, finding]));
  if (!edit.value && !edit.problem) {
    return null;
  }
  return (
    <FormDialog
      title={`Edit the ${finding.kind}`}
      action={left > 0 ? `Approve and go on (${left} more)` : "Approve as edited"}
      onSubmit={async (values) => edit.value?.save(values)}
      onDone={onDone}
      onClose={onClose}
    >
      <p>
        <code>{finding.target}</code>
        <small>{finding.evidence}</small>
      </p>
      <Loaded from={edit}>{({ fields }) => fields.map((field) => <Field key={field.name} {...field} />)}</Loaded>
    </FormDialog>
  );
}
