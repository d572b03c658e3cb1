// Starts what `make playground` does, on the cluster of scripts/with-cluster, and adds the tests' own data.
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { expect, request } from "@playwright/test";
import { DATABASE, PASSWORD, psql } from "./database";

export default async function start(): Promise<() => void> {
  psql(
    "--dbname",
    "postgres",
    "-c",
    `DROP DATABASE IF EXISTS ${DATABASE} WITH (FORCE)`,
    "-c",
    `CREATE DATABASE ${DATABASE}`,
  );
  const playground = spawn("../../scripts/playground", ["--port", "0"], {
    env: { ...process.env, PGDATABASE: DATABASE, PSQLRC: resolve("test/example.psqlrc") },
    stdio: ["ignore", "pipe", "inherit"],
  });
  let printed = "";
  const address = await new Promise<string>((listening, fail) => {
    playground.on("exit", () => fail(new Error(`the playground did not start: ${printed}`)));
    playground.stdout.on("data", (text) => {
      printed += String(text);
      const [, url] = /Listening on (\S+)\n/.exec(printed) ?? [];
      if (url) {
        listening(url);
      }
    });
  });
  process.env.PLAYGROUND_URL = address;
  const stop = () => void playground.kill();
  process.once("exit", stop);

  const data = { user: "demo_dealer_a", password: /the password (\S+)/.exec(printed)?.[1] };
  const client = await request.newContext();
  expect((await client.post(`${address}/api/v1/session`, { data })).status()).toBe(200);
  await client.dispose();

  psql("--set", `password=${PASSWORD}`, "--file", "test/data.sql");
  return stop;
}
