// Makes the libraries' type declarations from their source, so that the two cannot drift apart.
import { execFile } from "node:child_process";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

const typescript = dirname(createRequire(import.meta.url).resolve("typescript/package.json"));
const SPECIFIER = /(?<=\b(?:from |import ?\(?|types=)")[^"]+(?=")/g;

/** This runs at every install, so it reads no other file, and leaves checking to `typecheck`. */
const FLAGS = [
  "--ignoreConfig",
  "--noCheck",
  "--noResolve",
  "--isolatedDeclarations",
  "--declaration",
  "--emitDeclarationOnly",
];

/** The files directly in `folder` are the public ones. Their types may mention only one another. */
export async function writeDeclarations(folder, outdir) {
  const sources = (await readdir(folder)).filter((file) => /^[\w-]+\.ts$/.test(file));
  await emit(
    sources.map((file) => join(folder, file)),
    ["--rootDir", folder, "--outDir", outdir],
  );

  for (const source of sources) {
    const path = join(outdir, source.replace(/\.ts$/, ".d.ts"));
    const published = (await readFile(path, "utf8")).replace(SPECIFIER, (specifier) => {
      if (sources.some((file) => specifier === `./${file}`)) return specifier.replace(/ts$/, "js");
      throw new Error(`the types of ${source} would expose ${specifier}, which is not public`);
    });
    await writeFile(path, published);
  }
}

async function emit(files, places) {
  const args = [join(typescript, "bin/tsc"), ...FLAGS, ...places, ...files];
  try {
    await promisify(execFile)(process.execPath, args);
  } catch ({ stdout, stderr }) {
    throw new Error(`tsc could not write the declarations:\n${stdout}${stderr}`);
  }
}
