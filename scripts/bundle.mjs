// Puts the browser libraries from node_modules into the Python packages. hatch_build.py runs it after `npm ci`.
import { copyFileSync, mkdirSync } from "node:fs";

const root = new URL("../", import.meta.url);
const mermaid = new URL("node_modules/mermaid/", root);
const bundles = new URL("site_builder/outputs/assets/bundles/", root);

const FILES = {
  "mermaid.min.js": "dist/mermaid.min.js",
  "mermaid.LICENSE.txt": "LICENSE",
  "mermaid.NOTICES.txt": "THIRD_PARTY_NOTICES",
};

mkdirSync(bundles, { recursive: true });
for (const [name, source] of Object.entries(FILES)) {
  copyFileSync(new URL(source, mermaid), new URL(name, bundles));
}
