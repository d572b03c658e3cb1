// Loads the test data into the cluster of scripts/with-cluster, and starts the gateway on it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { DATABASE, PASSWORD, psql } from "./database";

export default async function start(): Promise<() => void> {
  execFileSync("../../scripts/require-passwords");
  psql(
    "--dbname",
    "postgres",
    "-c",
    `DROP DATABASE IF EXISTS ${DATABASE} WITH (FORCE)`,
    "-c",
    `CREATE DATABASE ${DATABASE}`,
  );
  psql("--set", `password=${PASSWORD}`, "--file", "test/data.sql");

  const gateway = spawn("../bin/coa-gateway", ["serve", "--port", "0", "--rate-limit", "100000"], {
    env: { ...process.env, PGDATABASE: DATABASE },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [line] = (await Promise.race([
    once(createInterface(gateway.stdout), "line"),
    once(gateway, "exit"),
  ])) as unknown[];
  const [address] = /http:\S+/.exec(String(line)) ?? [];
  if (!address) {
    throw new Error("the gateway did not start");
  }
  process.env.PLAYGROUND_URL = address;
  return () => void gateway.kill();
}
