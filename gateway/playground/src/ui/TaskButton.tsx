import type { ComponentChildren } from "preact";
import type { Task } from "./useTask";

interface Props {
  task: Task;
  work: () => Promise<unknown>;
  look?: "primary" | "quiet";
  disabled?: boolean;
  children: ComponentChildren;
}

/** Starts a change. The buttons of one task wait for each other. */
export function TaskButton({ task, work, look, disabled, children }: Props) {
  return (
    <button
      type="button"
      class={`button ${look ?? ""}`}
      disabled={task.busy || disabled}
      onClick={() => task.run(work)}
    >
      {children}
    </button>
  );
}
