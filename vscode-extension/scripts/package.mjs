// Builds the .vsix. `--quick` skips the slow scan for secrets, for test builds; `--out FILE` names the result.
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { copyFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { bundleServer } from "./bundle-server.mjs";
import { notices } from "./notices.mjs";

const { values } = parseArgs({
  options: { quick: { type: "boolean", default: false }, out: { type: "string", default: "rubriclens.vsix" } },
});
const project = path.resolve("..");

const { metafile } = await build({
  entryPoints: { extension: "src/extension.ts" },
  platform: "node",
  target: "node20",
  external: ["vscode"],
  outdir: "dist",
  bundle: true,
  minify: true,
  metafile: true,
});
await build({ entryPoints: { card: "src/card/webview.ts" }, target: "es2022", outdir: "dist", bundle: true });

bundleServer(project, path.resolve("bundled"));
copyFileSync(path.join(project, "LICENSE"), "LICENSE");
writeFileSync("THIRD-PARTY-NOTICES.txt", notices("bundled", Object.keys(metafile.inputs)));

await createVSIX({
  packagePath: values.out,
  dependencies: false,
  allowMissingRepository: true,
  allowPackageAllSecrets: values.quick,
  allowPackageEnvFile: values.quick,
});
