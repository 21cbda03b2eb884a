import { cpSync } from "node:fs";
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
  return built;
}
