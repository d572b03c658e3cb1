import { useCallback } from "preact/hooks";
import { request, requestAll } from "../api/http";
import type { Namespace } from "../api/types";
import { Empty, Loaded } from "../ui/states";
import { Toasts } from "../ui/toast";
import { useLoad } from "../ui/useLoad";
import { useRoute } from "./route";
import { Screens } from "./Screens";
import { TopBar } from "./TopBar";

export function App() {
  const [wanted, ...route] = useRoute();
  const start = useLoad(
    useCallback(
      (signal) =>
        Promise.all([
          request<{ role: string }>("GET", "/api/v1/session", { signal }),
          requestAll<Namespace>("/api/v1/namespaces", {}, signal),
        ]),
      [],
    ),
  );
  return (
    <div class="app">
      <Loaded from={start}>
        {([{ role }, namespaces]) => {
          const namespace = wanted ? namespaces.find(({ name }) => name === wanted) : namespaces[0];
          return namespace ? (
            <Screens key={namespace.name} {...{ role, namespaces, namespace, route }} refresh={start.reload} />
          ) : (
            <>
              <TopBar role={role} namespaces={namespaces} />
              <main>
                <Empty icon="lock" title={wanted ? `${role} cannot open “${wanted}”` : `${role} has no namespace yet`}>
                  A namespace’s owner lets a role in with <code>coa.grant_access(role, 'reader')</code>, and{" "}
                  <code>coa.quickstart(schema)</code> makes a new one.
                </Empty>
              </main>
            </>
          );
        }}
      </Loaded>
      <Toasts />
    </div>
  );
}
