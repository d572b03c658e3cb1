import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Client } from "../api/client";
import type { Namespace } from "../api/types";
import { AskScreen } from "../ask/AskScreen";
import { ExploreScreen } from "../explore/ExploreScreen";
import { ReviewScreen } from "../review/ReviewScreen";
import { Kept } from "../ui/Kept";
import { linkTo } from "./route";
import { type Screen, SCREENS, TopBar } from "./TopBar";
import { type Subject, type Workspace, WorkspaceContext } from "./workspace";

interface Props {
  role: string;
  namespaces: Namespace[];
  namespace: Namespace;
  route: string[];
  refresh: () => void;
}

/** The three screens of a namespace. Each remembers where it was left. */
export function Screens({ role, namespaces, namespace, route, refresh }: Props) {
  const screen = SCREENS.find(({ id }) => id === route[0]) ?? SCREENS[0];
  const places = useRef<Record<Screen, string[]>>({ ask: [], explore: [], review: [] }).current;
  places[screen.id] = route.slice(1);
  const linkOf = (id: Screen) => linkTo(namespace.name, id, ...places[id]);

  const [subject, setSubject] = useState<Subject | null>(null);
  const client = useMemo(() => new Client(namespace.name), [namespace.name]);
  const workspace: Workspace = {
    ...{ role, namespace, client, subject, setSubject, refresh },
    isSteward: namespace.level !== "reader",
    askAbout: (chosen) => {
      setSubject(chosen);
      location.hash = linkOf("ask");
    },
  };
  useEffect(() => {
    document.title = `${screen.label} · ${namespace.name} · coa`;
  }, [screen, namespace.name]);

  return (
    <WorkspaceContext.Provider value={workspace}>
      <TopBar role={role} namespaces={namespaces} open={{ namespace, screen: screen.id, linkOf }} />
      <main>
        <Kept shown={screen.id === "ask"}>
          <AskScreen conversation={places.ask[0]} shown={screen.id === "ask"} />
        </Kept>
        <Kept shown={screen.id === "explore"}>
          <ExploreScreen place={places.explore} />
        </Kept>
        {screen.id === "review" && <ReviewScreen place={places.review} />}
      </main>
    </WorkspaceContext.Provider>
  );
}
