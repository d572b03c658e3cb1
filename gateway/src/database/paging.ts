import type { Json } from '../json.js';

export interface Range {
  limit: number;
  offset: number;
}

export interface Page {
  rows: Json[];
  next_offset: number | null;
}

// One row more than the page, to learn whether another follows.
export function pageClause({ limit, offset }: Range): string {
  return `LIMIT ${limit + 1} OFFSET ${offset}`;
}

export function pageOf(rows: Json[], { limit, offset }: Range): Page {
  return { rows: rows.slice(0, limit), next_offset: rows.length > limit ? offset + limit : null };
}
