import { parseJson, printJson } from "./json";

export interface Report {
  message: string;
  sqlstate?: string | null;
  detail?: string | null;
  hint?: string | null;
}

/** An error as coa reports it. */
export class Problem extends Error {
  readonly sqlstate: string | null;
  readonly detail: string | null;
  readonly hint: string | null;

  constructor(report: Report) {
    super(report.message);
    this.sqlstate = report.sqlstate ?? null;
    this.detail = report.detail ?? null;
    this.hint = report.hint ?? null;
  }
}

export function asProblem(error: unknown): Problem {
  return error instanceof Problem
    ? error
    : new Problem({ message: error instanceof Error ? error.message : String(error) });
}

export interface RequestOptions {
  body?: unknown;
  accept?: string;
  signal?: AbortSignal;
}

let sessionEnded: (() => void) | undefined;

export function onSessionEnd(listener: () => void): void {
  sessionEnded = listener;
}

async function problemOf(response: Response): Promise<Problem> {
  // A proxy in front of the gateway answers in a format of its own.
  const reply = (await response.json().catch(() => null)) as { error?: Report } | null;
  return new Problem(
    reply?.error?.message ? reply.error : { message: `the server answered with status ${response.status}` },
  );
}

export async function send(method: string, path: string, options: RequestOptions = {}): Promise<Response> {
  const { body, accept = "application/json", signal } = options;
  const isJson = body !== undefined && !(body instanceof URLSearchParams);
  const response = await fetch(path, {
    method,
    signal,
    headers: { Accept: accept, ...(isJson && { "Content-Type": "application/json" }) },
    body: isJson ? printJson(body) : body,
  }).catch((error: unknown) => {
    throw signal?.aborted
      ? error
      : new Problem({ message: "could not reach the gateway", hint: "Check that it is running, and try again." });
  });
  if (response.status === 401) {
    sessionEnded?.();
  }
  if (!response.ok) {
    throw await problemOf(response);
  }
  return response;
}

export async function request<T>(method: string, path: string, options?: RequestOptions): Promise<T> {
  const text = await (await send(method, path, options)).text();
  return (text ? parseJson(text) : undefined) as T;
}

/** Reads every page of a list, or only the first if the query has a `limit`. */
export async function requestAll<T>(path: string, query: Record<string, string>, signal?: AbortSignal): Promise<T[]> {
  let rows: T[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const search: URLSearchParams = new URLSearchParams({ limit: "20000", ...query, offset: String(offset) });
    const page = await request<{ rows: T[]; next_offset: number | null }>("GET", `${path}?${search}`, { signal });
    rows = rows.concat(page.rows);
    offset = query.limit ? null : page.next_offset;
  }
  return rows;
}
