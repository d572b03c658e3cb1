import { useEffect } from "preact/hooks";
import type { Load } from "./useLoad";

/** Loads again some time after each answer, so that a slow server is never asked twice at once. */
export function usePolling({ value, reload }: Load<unknown>, ms: number): void {
  useEffect(() => {
    const timer = value === undefined ? undefined : setTimeout(reload, ms);
    return () => clearTimeout(timer);
  }, [value, reload, ms]);
}
