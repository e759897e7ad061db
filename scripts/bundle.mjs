// Builds each page's one script. `bundle.py` runs this.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const BUNDLES = {
  "src/panoplan/viewer/page/main.js": "src/panoplan/viewer/page/bundle/editor.js",
  // Every HTML export carries a copy, so it is packed.
  "src/panoplan/exports/web/sheet.js": "src/panoplan/exports/web/bundle/sheet.js.gz",
  "src/panoplan/exports/web/tour/main.js": "src/panoplan/exports/web/bundle/tour.js.gz",
};
const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** The licences of the packages that some of these files are from. */
function licences(paths) {
  const folders = new Set(paths.flatMap((path) => path.match(PACKAGE_FOLDER) ?? []));
  const notices = [...folders].sort().map((folder) => {
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
  });
  return notices.join("\n");
}

for (const [entry, target] of Object.entries(BUNDLES)) {
  const { outputFiles, metafile } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "esm",
    target: "es2022",
    minify: true,
    legalComments: "none",
    metafile: true,
    write: false,
  });
  const notices = licences(Object.keys(metafile.inputs));
  const script = `/*! This script holds:\n\n${notices}*/\n${outputFiles[0].text}`;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(target, target.endsWith(".gz") ? gzipSync(script, { level: 9 }) : script);
  writeFileSync(`${target.replace(/\.js(\.gz)?$/, "")}.licences.txt`, notices);
}
