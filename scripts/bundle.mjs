// Puts the browser libraries from node_modules into the Python packages. hatch_build.py runs it after `npm ci`.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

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
  const { name, version, license } = JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8"));
  const files = readdirSync(join(root, folder), { recursive: true }).filter((file) => /licen[cs]e|notice/i.test(file));
  // MathJax's fonts only name theirs. Its text comes with MathJax itself.
  if (!files.length && name.startsWith("@mathjax/")) return `${name} ${version}\n\n${license}`;
  if (!files.length) throw new Error(`${name} has no licence file.`);
  const texts = files.sort().map((file) => readFileSync(join(root, folder, file), "utf8"));
  return [`${name} ${version}`, ...texts].join("\n\n");
}

/** MathJax would bring its default font along, beside the one that Obsidian uses. */
const obsidiansFont = {
  name: "obsidians-font",
  setup(bundler) {
    bundler.onResolve({ filter: /^#default-font\// }, ({ path, kind }) =>
      bundler.resolve(path.replace("#default-font", "@mathjax/mathjax-tex-font/mjs"), { kind, resolveDir: root }),
    );
  },
};

async function bundle(source, bundles, name, format) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [source],
    outfile: join(bundles, `${name}.js`),
    bundle: true,
    format,
    minify: true,
    metafile: true,
    plugins: [obsidiansFont],
    banner: { js: `/*! The licences of the libraries in this file are in ${name}.LICENSES.txt. */` },
  });
  const folders = new Set(Object.keys(metafile.inputs).flatMap((input) => PACKAGE_FOLDER.exec(input) ?? []));
  writeFileSync(join(bundles, `${name}.LICENSES.txt`), [...folders].sort().map(licencesOf).join("\n\n---\n\n"));
}

const siteBundles = join(root, "site_builder/outputs/assets/bundles");
copyMermaid(siteBundles);
for (const name of ["figures", "graph", "maths", "mkdocs"]) {
  await bundle(`site_builder/outputs/browser/${name}.js`, siteBundles, name, "iife");
}
const editorBundles = join(root, "reader_service/web/bundles");
await bundle("reader_service/web/editor/surface.js", editorBundles, "editor", "esm");
await build({
  absWorkingDir: root,
  entryPoints: ["reader_service/web/editor/editor.css"],
  outdir: editorBundles,
  bundle: true,
  minify: true,
});
