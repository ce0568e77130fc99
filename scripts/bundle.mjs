// Puts the browser libraries from node_modules into the Python packages. hatch_build.py runs it after `npm ci`.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { buildSync } from "esbuild";

const root = fileURLToPath(new URL("../", import.meta.url));
const MERMAID_FILES = {
  "mermaid.min.js": "dist/mermaid.min.js",
  "mermaid.LICENSE.txt": "LICENSE",
  "mermaid.NOTICES.txt": "THIRD_PARTY_NOTICES",
};
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function copyMermaid(bundles) {
  mkdirSync(bundles, { recursive: true });
  for (const [name, source] of Object.entries(MERMAID_FILES)) {
    copyFileSync(join(root, "node_modules/mermaid", source), join(bundles, name));
  }
}

/** A package's own licence, and those of what it has bundled itself. */
function licencesOf(folder) {
  const { name, version } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const files = readdirSync(join(root, folder), { recursive: true }).filter((file) => /licen[cs]e|notice/i.test(file));
  if (!files.length) throw new Error(`${name} has no licence file.`);
  const texts = files.sort().map((file) => readFileSync(join(root, folder, file), "utf8"));
  return [`${name} ${version}`, ...texts].join("\n\n");
}

function bundleEditor(bundles) {
  const { metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: ["reader_service/web/editor/surface.js"],
    outfile: join(bundles, "editor.js"),
    bundle: true,
    format: "esm",
    minify: true,
    metafile: true,
    banner: { js: "/*! The licences of the libraries in this file are in editor.LICENSES.txt. */" },
  });
  const folders = new Set(Object.keys(metafile.inputs).flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  writeFileSync(join(bundles, "editor.LICENSES.txt"), [...folders].sort().map(licencesOf).join("\n\n---\n\n"));
}

copyMermaid(join(root, "site_builder/outputs/assets/bundles"));
bundleEditor(join(root, "reader_service/web/bundles"));
