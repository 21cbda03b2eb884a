// Prints the path of the nats-server in a Debian suite, fetching it first if need be.
// Usage: MILLRACE_NATS_BINARY=$(node scripts/debian-nats.mjs trixie) npm test
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["packages/cli/src/nats-server/index.ts"],
  bundle: true,
  format: "esm",
  platform: "node",
  write: false,
});
const source = Buffer.from(outputFiles[0].contents).toString("base64");
const { fetchFromDebian } = await import(`data:text/javascript;base64,${source}`);

console.log(await fetchFromDebian(process.argv[2], { env: process.env, say: console.error }));
