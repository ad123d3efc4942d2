// Gathers the licence of everything that the .vsix carries. A package without one fails the build.
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

const LICENCE_FILE = /(^|[/\\])(licen[cs]e|copying|notice)[^/\\]*$/i;
const RULE = "=".repeat(78);

/**
 * @param {string} bundle The folder of Python packages.
 * @param {string[]} inputs The source files that went into the JavaScript bundles.
 */
export function notices(bundle, inputs) {
  const sections = [...pythonNotices(bundle), ...npmNotices(inputs)];
  return ["The Rubriclens extension bundles the packages below, each under its own licence.\n", ...sections].join("\n");
}

/** @param {string} bundle */
function pythonNotices(bundle) {
  const packages = readdirSync(bundle)
    .filter((name) => name.endsWith(".dist-info") && !name.startsWith("rubriclens-"))
    .sort()
    .map((name) =>
      notice(`${name.replace(".dist-info", "").replace("-", " ")} (Python)`, path.join(bundle, name), true),
    );
  return [
    ...packages,
    notice("typeshed (Python, part of Jedi)", path.join(bundle, "jedi/third_party/typeshed"), false),
  ];
}

/** @param {string[]} inputs */
function npmNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  return [...folders].sort().map((folder) => {
    /** @type {unknown} */
    const manifest = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
    const { name, version } = /** @type {{name: string, version: string}} */ (manifest);
    return notice(`${name} ${version} (npm)`, folder, false);
  });
}

/**
 * @param {string} title
 * @param {string} folder
 * @param {boolean} recursive
 */
function notice(title, folder, recursive) {
  const texts = readdirSync(folder, { recursive, encoding: "utf8" })
    .filter((name) => LICENCE_FILE.test(name))
    .sort()
    .map((name) => path.join(folder, name))
    .filter((file) => statSync(file).isFile())
    .map((file) => readFileSync(file, "utf8").trim());
  if (texts.length === 0) {
    throw new Error(`${title} has no licence file in ${folder}`);
  }
  return [RULE, title, RULE, "", texts.join("\n\n"), ""].join("\n");
}
