import { findNatsServer } from "@millrace/cli/nats-server";

/** Fetches nats-server once, if it must be fetched, rather than in every test that starts first. */
export default async function findNats() {
  await findNatsServer({ env: process.env, say: console.error });
}
