import { expect } from "vitest";
import { makeCertificates } from "../harness/certificates.ts";
import { startConfiguredNats } from "../harness/configured-nats.ts";
import { type Defer, Process, startServer, test } from "../harness/index.ts";
import { refusedStart } from "../harness/refused-start.ts";

// Only Linux answers on every address of 127.0.0.0/8 without being set up for it.
const onLinux = test.runIf(process.platform === "linux");

async function tlsServers(defer: Defer, settings: object = {}) {
  const { ca, issue } = await makeCertificates(defer);
  /** A server at `host`, whose certificate is for `certified` alone. */
  async function start(host: string, certified = host, more = "", jetstream: "" | false = "") {
    const { cert, key } = await issue("server", certified);
    const tls = JSON.stringify({ cert_file: cert, key_file: key, ...settings }, null, 2);
    return startConfiguredNats(defer, `tls: ${tls}\n${more}`, jetstream, host);
  }
  const flagsFor = (...servers: { address: string }[]) => [
    "--nats",
    servers.map(({ address }) => `tls://${address}`).join(),
    "--nats-ca",
    ca,
  ];
  return { ca, start, flagsFor };
}

/** A service that stays connected to whichever server it can reach. */
function startService(defer: Defer, flags: string[]) {
  const run = new Process(["serve", "channel", "--port", "0", ...flags]);
  defer(() => run.stop());
  return run;
}

onLinux.for([false, true])(
  "each server is checked against its own address, with handshake_first %s",
  async (first, { defer }) => {
    const { start, flagsFor } = await tlsServers(defer, { handshake_first: first });
    const [one, two] = [await start("127.0.0.1"), await start("127.0.0.2")];
    await one.stop();

    const { process } = await startServer(defer, ["up", ...flagsFor(one, two)]);

    expect(await process.stop()).toBe(0);
  },
);

onLinux.for([false, true])(
  "a certificate for another address is refused, with handshake_first %s",
  async (first, { defer }) => {
    const { start, flagsFor } = await tlsServers(defer, { handshake_first: first });
    const [one, two] = [await start("127.0.0.1"), await start("127.0.0.2", "127.0.0.1")];
    await one.stop();

    const ofSeveral = await refusedStart(defer, ["up", ...flagsFor(one, two)]);
    const alone = await refusedStart(defer, ["up", ...flagsFor(two)]);

    expect(ofSeveral.code).toBe(1);
    expect(alone).toEqual({ code: 1, stderr: expect.stringContaining("127.0.0.2 is not in") });
  },
);

onLinux.for([
  ["its own address", "127.0.0.2", false],
  ["its own address, with handshake_first", "127.0.0.2", true],
  ["the address that was given", "127.0.0.1", false],
] as const)(
  "a node that the cluster announces takes over, with a certificate for %s",
  async ([, certified, first], { defer }) => {
    const { start, flagsFor } = await tlsServers(defer, { handshake_first: first });
    const cluster = (more = "") => `cluster { name: c, host: 127.0.0.1, port: -1, ${more} }`;
    const one = await start("127.0.0.1", "127.0.0.1", `${cluster()}\ndebug: true`, false);
    const route = /route connections on (\S+)/.exec(one.log())![1];
    const two = await start("127.0.0.2", certified, cluster(`routes: ["nats://${route}"]`), false);
    await expect.poll(one.log).toContain("Registering remote route");
    const service = startService(defer, flagsFor(one));
    await service.printed(/JetStream/, "stderr");

    await one.stop();

    await expect.poll(() => service.stderr).toContain(`reconnected to NATS at ${two.address}`);
  },
);

test("a nats:// address is checked too, when its server asks for TLS", async ({ defer }) => {
  const { ca, start } = await tlsServers(defer);
  const { url } = await start("127.0.0.1");

  const mesh = await startServer(defer, ["up", "--nats", url], {
    env: { NODE_EXTRA_CA_CERTS: ca },
  });

  expect(await mesh.process.stop()).toBe(0);
});

test("a nats:// address of a server with handshake_first is told to be tls://", async ({
  defer,
}) => {
  const { start } = await tlsServers(defer, { handshake_first: true });
  const { url } = await start("127.0.0.1");

  const { stderr } = await refusedStart(defer, ["up", "--nats", url]);

  expect(stderr).toContain("write tls://");
});
