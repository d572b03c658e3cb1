import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { ProblemNote } from "./states";
import { useTask } from "./useTask";

export type Values = (name: string) => string;

interface Props {
  title: string;
  action: string;
  danger?: boolean;
  /** The dialog stays open, with what was typed and the error, if this fails. */
  onSubmit: (values: Values) => Promise<unknown>;
  onClose: () => void;
  /** Called in place of onClose after a success. */
  onDone?: () => void;
  children: ComponentChildren;
}

export function FormDialog({ title, action, danger, onSubmit, onClose, onDone = onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const task = useTask();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to where it was.
    return () => element?.close();
  }, []);

  // Left open on a screen that is hidden, it would block the one that is shown.
  useLayoutEffect(() => {
    addEventListener("hashchange", onClose);
    return () => removeEventListener("hashchange", onClose);
  }, [onClose]);

  return (
    <dialog ref={dialog} class="card" aria-labelledby={heading} onCancel={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const data = new FormData(event.currentTarget);
          task.run(() => onSubmit((name) => ((data.get(name) ?? "") as string).trim()).then(onDone));
        }}
      >
        <h2 id={heading}>{title}</h2>
        {children}
        <ProblemNote problem={task.problem} />
        <div class="row end">
          <button type="button" class="button" onClick={onClose}>
            Cancel
          </button>
          <button class={`button ${danger ? "danger" : "primary"}`} disabled={task.busy}>
            {action}
          </button>
        </div>
      </form>
    </dialog>
  );
}

export interface FieldProps {
  name: string;
  label: string;
  value?: string | null;
  hint?: string;
  lines?: number;
  code?: boolean;
  optional?: boolean;
}

export function Field({ name, label, value, hint, lines, code, optional }: FieldProps) {
  const common = { name, defaultValue: value ?? "", required: !optional, class: code ? "mono" : "", spellcheck: !code };
  return (
    <label class="field">
      {label}
      {lines ? <textarea rows={lines} {...common} /> : <input {...common} />}
      {hint && <small>{hint}</small>}
    </label>
  );
}
