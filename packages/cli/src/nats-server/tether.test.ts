import { spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { findNatsServer } from "./index.ts";
import { countOrders, storeOrder, temporaryFolder } from "./server.fixtures.ts";

const PARENT = `
  import { startNatsServer } from "./index.ts";
  const server = await startNatsServer(JSON.parse(process.argv[1]));
  process.on("SIGINT", () => console.log("draining"));
  process.stdin.resume().on("end", () => server.stop());
  console.log(JSON.stringify(server));
`;

let binary: string;
let bundle: string;
beforeAll(async () => {
  binary = await findNatsServer({ env: process.env, say: () => {} });
  bundle = buildSync({
    stdin: { contents: PARENT, resolveDir: fileURLToPath(new URL(".", import.meta.url)) },
    bundle: true,
    platform: "node",
    format: "esm",
    write: false,
  }).outputFiles[0]!.text;
}, 300_000);

/** A stand-in for `up`, leading a process group as it would in a terminal. */
async function startParent(dataDir: string, port = 0) {
  const options = JSON.stringify({ binary, dataDir, host: "127.0.0.1", port, syncMs: "always" });
  const parent = spawn(process.execPath, ["--input-type=module", "-e", bundle, options], {
    stdio: ["pipe", "pipe", "inherit"],
    detached: true,
  });
  const closed = once(parent, "close");
  const stop = () => {
    parent.stdin.end();
    return closed;
  };
  onTestFinished(async () => {
    await stop();
  });
  const lines = createInterface({ input: parent.stdout })[Symbol.asyncIterator]();
  const server = JSON.parse((await lines.next()).value);
  return { parent, server, lines, stop, port: Number(new URL(server.url).port) };
}

test("the server dies with a parent that gets kill -9", async () => {
  const { parent, port } = await startParent(temporaryFolder());
  const client = connect(port, "127.0.0.1");
  await once(client, "data");
  // Answering pings leaves the server no reason to hang up but its death.
  client.write('CONNECT {"verbose":false}\r\n');
  client.on("data", () => client.write("PONG\r\n")).on("error", () => {});
  parent.kill("SIGKILL");
  await expect.poll(() => client.closed).toBe(true);
});

test.each(["the parent", "everything"])("restarts straight after kill -9 of %s", async (victim) => {
  const dataDir = temporaryFolder();
  const first = await startParent(dataDir);
  await storeOrder(first.server.url);
  if (victim === "everything") process.kill(-first.server.pid, "SIGKILL");
  first.parent.kill("SIGKILL");

  const second = await startParent(dataDir, first.port);
  expect(await countOrders(second.server.url)).toBe(1);
});

test("the server outlives Ctrl-C until it is stopped", async () => {
  const { parent, server, lines, stop } = await startParent(temporaryFolder());
  process.kill(-parent.pid!, "SIGINT");
  expect((await lines.next()).value).toBe("draining");
  expect(await storeOrder(server.url)).toMatchObject({ seq: 1 });

  expect(await stop()).toEqual([0, null]);
  expect(() => process.kill(server.pid, 0)).toThrow("ESRCH");
});
