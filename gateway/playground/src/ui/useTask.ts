import { useState } from "preact/hooks";
import { asProblem, type Problem } from "../api/http";

export interface Task {
  busy: boolean;
  problem?: Problem;
  run: (work: () => Promise<unknown>) => void;
}

/** The state of a change that the user started. */
export function useTask(): Task {
  const [state, setState] = useState<Omit<Task, "run">>({ busy: false });
  const run: Task["run"] = (work) => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, problem: asProblem(error) }),
    );
  };
  return { ...state, run };
}
