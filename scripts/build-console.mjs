import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** Builds the web page into `outdir`, and resolves to esbuild's result. */
export async function buildConsole(outdir) {
  const built = await build({
    entryPoints: [
      { in: "packages/console/src/main.tsx", out: "console" },
      { in: "packages/console/src/style.css", out: "console" },
    ],
    outdir,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    legalComments: "none",
    metafile: true,
  });
  cpSync("packages/console/static", outdir, { recursive: true });
  // The gateway sends these copies to browsers that accept gzip, and compresses nothing itself.
  for (const name of readdirSync(outdir)) {
    const path = join(outdir, name);
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path)));
  }
  return built;
}
