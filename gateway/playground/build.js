// Bundles the pages into the directory that the gateway serves. Only sign-in/ is public there.
import { copyFile, readdir, readFile, rm, writeFile } from "node:fs/promises";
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

// Their licences ask that a copy goes with the bundles.
async function licencesOf(inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notices = [...packages].sort().map(async (directory) => {
    const { name, license } = JSON.parse(await readFile(`${directory}/package.json`, "utf8"));
    const file = (await readdir(directory)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name}\n\n${file ? await readFile(`${directory}/${file}`, "utf8") : license}`;
  });
  return (await Promise.all(notices)).join(`\n${"-".repeat(80)}\n`);
}

await rm(out, { recursive: true, force: true });
const { metafile } = await build({
  ...common,
  metafile: true,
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
await writeFile(`${out}/assets/licences.txt`, await licencesOf(Object.keys(metafile.inputs)));
await copyFile("src/index.html", `${out}/index.html`);
await copyFile("src/sign-in/sign-in.html", `${out}/sign-in.html`);
await copyFile("src/logo.svg", `${out}/sign-in/logo.svg`);
