import { useState } from "preact/hooks";
import { useWorkspace } from "../shell/workspace";
import { Field, FormDialog, type Values } from "../ui/FormDialog";
import { Icon } from "../ui/Icon";
import { toast } from "../ui/toast";

export function SaveVerified({ question, query }: { question: string; query: string }) {
  const { client, refresh } = useWorkspace();
  const [open, setOpen] = useState(false);
  const save = async (values: Values) => {
    await client.call("verify_question", { question: values("question"), query: values("query") });
    toast("Saved as a verified question");
    refresh();
  };
  return (
    <>
      <button type="button" class="button quiet" onClick={() => setOpen(true)}>
        <Icon name="checked" />
        Save as verified
      </button>
      {open && (
        <FormDialog title="Save as a verified question" action="Save" onSubmit={save} onClose={() => setOpen(false)}>
          <p class="muted">Everyone in the namespace who asks this will get this query, run with their own rights.</p>
          <Field
            name="question"
            label="Question"
            value={question}
            hint="Word it so that it stands without the conversation."
          />
          <Field
            name="query"
            label="Query"
            value={query}
            lines={9}
            code
            hint="Dates that are written out stay as they are."
          />
        </FormDialog>
      )}
    </>
  );
}
