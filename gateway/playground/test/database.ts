import { execFileSync } from "node:child_process";

export const DATABASE = "playground";
export const PASSWORD = "열려라 참깨";

export function psql(...args: string[]): string {
  const quiet = ["--quiet", "--no-align", "--tuples-only", "--set", "ON_ERROR_STOP=on"];
  return execFileSync("psql", [...quiet, "--dbname", DATABASE, ...args], { encoding: "utf8", stdio: "pipe" }).trim();
}

/** Runs statements as the superuser, and returns what they print. */
export function sql(...statements: string[]): string {
  return psql(...statements.flatMap((statement) => ["--command", statement]));
}
