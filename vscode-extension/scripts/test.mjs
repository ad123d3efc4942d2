// Compiles the unit tests, and runs them with Node's own runner.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";

rmSync("out", { recursive: true, force: true });
await build({ entryPoints: ["test/*.test.ts"], platform: "node", outdir: "out", bundle: true });
const tests = readdirSync("out").map((name) => `out/${name}`);
process.exitCode =
  spawnSync(process.execPath, ["--test", "--test-reporter=spec", ...tests], { stdio: "inherit" }).status ?? 1;
