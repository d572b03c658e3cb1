// Bundles the pages into the directory that the gateway serves. Only sign-in/ is public there.
import { copyFile, rm } from "node:fs/promises";
import { build } from "esbuild";

const out = "../dist/playground";
const common = {
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox120", "safari17.5"],
  legalComments: "linked",
  logLevel: "warning",
};

await rm(out, { recursive: true, force: true });
await build({
  ...common,
  entryPoints: ["src/main.tsx", "src/styles/main.css"],
  entryNames: "[name]",
  outdir: `${out}/assets`,
  splitting: true,
});
await build({
  ...common,
  entryPoints: ["src/sign-in/sign-in.ts", "src/sign-in/sign-in.css"],
  outdir: `${out}/sign-in`,
});
await copyFile("src/index.html", `${out}/index.html`);
await copyFile("src/sign-in/sign-in.html", `${out}/sign-in.html`);
await copyFile("src/logo.svg", `${out}/sign-in/logo.svg`);
