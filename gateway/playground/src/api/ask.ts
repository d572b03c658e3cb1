import { createParser } from "eventsource-parser";
import type { Client } from "./client";
import { Problem, type Report, send } from "./http";
import { type Numeric, parseJson } from "./json";
import type { Column, EntityGraph, Row } from "./types";

export interface Step {
  step: string;
  status: string;
  duration_ms: Numeric | null;
  detail: string | null;
  choices?: string[];
}

export interface Citation {
  id: number;
  document: string;
  heading: string | null;
  page: number | null;
  text: string;
  quote: string | null;
}

/** A stored turn has only the members that are not optional. */
export interface Answer {
  status: "answered" | "clarify" | "no_answer";
  answer: string;
  reading: string | null;
  sql: string | null;
  sparql?: string | null;
  tier?: number | null;
  confidence?: Numeric | null;
  rationale?: string | null;
  columns?: Column[] | null;
  rows?: Row[] | null;
  chart?: object;
  citations?: Citation[] | null;
  graph?: EntityGraph | null;
  partial?: boolean;
  trace?: Step[];
}

/** Asks a question, and reports each step as it happens. Aborting cancels the query. */
export async function ask(
  client: Client,
  body: { question: string; options: object },
  onStep: (step: Step) => void,
  signal: AbortSignal,
): Promise<Answer> {
  const response = await send("POST", `${client.root}/ask`, { body, accept: "text/event-stream", signal });
  const received = new Map<string | undefined, string>();
  const parser = createParser({
    onEvent: ({ event, data }) => (event === "step" ? onStep(parseJson(data) as Step) : received.set(event, data)),
  });
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));

  const [error, result, chart] = ["error", "result", "chart"].map((event) => received.get(event));
  if (error) {
    throw new Problem((JSON.parse(error) as { error: Report }).error);
  }
  if (!result) {
    throw new Problem({ message: "the connection ended before the answer came" });
  }
  // Vega takes plain numbers.
  return { ...(parseJson(result) as Answer), chart: chart ? (JSON.parse(chart) as object) : undefined };
}
