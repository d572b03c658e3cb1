import { useCallback, useEffect, useState } from "preact/hooks";
import { asProblem, type Problem } from "../api/http";

type Loader<T> = (signal: AbortSignal) => Promise<T>;

export interface Load<T> {
  value?: T;
  problem?: Problem;
  /** Loads again, and keeps the value until the new one is there. */
  reload: () => void;
}

/** Runs the loader whenever it changes, and cancels a run that is no longer wanted. A new `edition` reloads. */
export function useLoad<T>(loader: Loader<T>, edition?: unknown): Load<T> {
  const [outcome, setOutcome] = useState<{ loader: Loader<T>; value?: T; problem?: Problem }>();
  const [round, setRound] = useState(0);
  useEffect(() => {
    const run = new AbortController();
    loader(run.signal).then(
      (value) => run.signal.aborted || setOutcome({ loader, value }),
      (error: unknown) => run.signal.aborted || setOutcome({ loader, problem: asProblem(error) }),
    );
    return () => run.abort();
  }, [loader, round, edition]);
  const reload = useCallback(() => setRound((last) => last + 1), []);
  return outcome?.loader === loader ? { value: outcome.value, problem: outcome.problem, reload } : { reload };
}
