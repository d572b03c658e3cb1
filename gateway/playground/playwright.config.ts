import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

// The launchers on the path name /usr/lib, so they would miss a Chromium that scripts/provide has unpacked.
const chromium =
  process.env.CHROMIUM ??
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((directory) => join(directory, "../lib/chromium/chromium-headless-shell"))
    .find(existsSync);

export default defineConfig({
  testDir: "test",
  outputDir: "../../build/playground-tests",
  globalSetup: "./test/start.ts",
  workers: 1,
  reporter: "list",
  timeout: 240_000,
  expect: { timeout: 60_000 },
  use: {
    actionTimeout: 60_000,
    locale: "en-US",
    timezoneId: "Asia/Seoul",
    viewport: { width: 1280, height: 800 },
    contextOptions: { reducedMotion: "reduce" },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-gpu",
        "--disable-software-rasterizer",
        // No page lives long enough to repay an optimising compiler.
        "--js-flags=--max-optimized-bytecode-size=0 --no-maglev",
        // No name resolves, so the browser can reach nothing but the gateway.
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    },
  },
});
