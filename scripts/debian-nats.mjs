// Prints the path of the nats-server in a Debian suite, fetching it first if need be.
// Usage: MILLRACE_NATS_BINARY=$(node scripts/debian-nats.mjs trixie) npm test
import { importSource } from "./import-source.mjs";

const { fetchFromDebian } = await importSource("packages/cli/src/nats-server/index.ts");

console.log(await fetchFromDebian(process.argv[2], { env: process.env, say: console.error }));
