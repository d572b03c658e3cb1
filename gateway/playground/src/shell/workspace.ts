import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../api/client";
import type { Namespace } from "../api/types";

/** A class or row that the next question is about. */
export interface Subject {
  iri: string;
  label: string;
}

export interface Workspace {
  role: string;
  namespace: Namespace;
  client: Client;
  isSteward: boolean;
  subject: Subject | null;
  setSubject: (subject: Subject | null) => void;
  /** Opens the Ask screen, in the conversation that was last open. */
  askAbout: (subject: Subject) => void;
  /** To be called after something was published, so that every screen reads the new version. */
  refresh: () => void;
}

export const WorkspaceContext = createContext<Workspace | null>(null);

export function useWorkspace(): Workspace {
  return useContext(WorkspaceContext) as Workspace;
}
