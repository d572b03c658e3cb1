// What more than one screen reads from coa.
import type { Json } from "./json";

export interface Namespace {
  name: string;
  base_iri: string;
  version: number | null;
  level: "reader" | "steward" | "owner";
}

export interface Column {
  name: string;
  type: string;
}

export type Row = Record<string, Json>;

export interface Table {
  columns: Column[];
  rows: Row[];
}

export interface Entity {
  iri: string;
  label: string | null;
  type_label?: string | null;
  depth?: number;
}

export interface EntityGraph {
  entities: Entity[];
  relationships: { subject: string; label: string | null; object: string }[];
  truncated: boolean;
}

export interface Metric {
  name: string;
  label: string | null;
  description: string | null;
  expression: string;
  filter: string | null;
  time_column: string | null;
  unit: string | null;
  synonyms: string[];
}
