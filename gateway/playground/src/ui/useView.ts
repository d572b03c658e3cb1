import { useCallback } from "preact/hooks";
import { useWorkspace } from "../shell/workspace";
import { type Load, useLoad } from "./useLoad";

/** The rows of a view of coa, read again when the namespace has a new version. */
export function useView<T>(name: string, query: Record<string, string> = {}): Load<T[]> {
  const { client, namespace } = useWorkspace();
  const text = JSON.stringify(query);
  const read = useCallback(
    (signal: AbortSignal) => client.view<T>(name, JSON.parse(text) as typeof query, signal),
    [client, name, text],
  );
  return useLoad(read, namespace.version);
}
