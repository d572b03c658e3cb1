import { LosslessNumber, parse, stringify } from "lossless-json";

/** A number that a double would not print back digit for digit keeps its text. */
export type Numeric = number | LosslessNumber;
export type Json = null | boolean | string | Numeric | Json[] | { [key: string]: Json };

export function numeric(digits: string): Numeric {
  return String(Number(digits)) === digits ? Number(digits) : new LosslessNumber(digits);
}

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "number" || value instanceof LosslessNumber;
}

/** The nearest double, for drawing and ordering. */
export function approximate(value: Numeric): number {
  return Number(value.toString());
}

export function parseJson(text: string): unknown {
  return parse(text, undefined, numeric);
}

export function printJson(value: unknown, indent?: number): string {
  return stringify(value, undefined, indent) ?? "null";
}
