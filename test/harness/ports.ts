import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/**
 * A free port for a server that will be restarted on it. It is below the range from which the
 * system picks, so that no other connection takes it while the server is down.
 */
export async function lastingPort(): Promise<number> {
  const port = randomInt(12_000, 32_000);
  const probe = createServer().listen(port, "127.0.0.1");
  const isFree = await once(probe, "listening").then(
    () => true,
    () => false,
  );
  await new Promise((closed) => probe.close(closed));
  return isFree ? port : lastingPort();
}
