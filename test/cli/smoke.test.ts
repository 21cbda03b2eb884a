import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { makeCertificates } from "../harness/certificates.ts";
import { scratchFile, startConfiguredNats } from "../harness/configured-nats.ts";
import {
  at,
  COMMAND,
  type Defer,
  millrace,
  pingSource,
  ref,
  sequence,
  startServer,
  test,
  User,
} from "../harness/index.ts";
import { startTail } from "../harness/inspection.ts";

/* A short pass through each part that leans on Node, to run on other versions by MILLRACE_TEST_NODE. */

const libraryUrl = (name: string) =>
  pathToFileURL(join(dirname(COMMAND), `library/${name}.js`)).href;

test("the demo retries, makes dead letters and replays them, and loses nothing", async () => {
  const { code, stdout } = await millrace(["demo", "--once"]);

  expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringContaining(" 0 lost") });
});

test("a schedule, a timeout, a tail, metrics and the console, on a NATS with TLS", async ({
  defer,
  service,
}) => {
  const { ca, server } = await makeCertificates(defer);
  const tls = JSON.stringify({ cert_file: server.cert, key_file: server.key }, null, 2);
  const { address } = await startConfiguredNats(defer, `tls: ${tls}`);
  const mesh = await startServer(defer, ["up", "--nats", `tls://${address}`, "--nats-ca", ca]);
  const user = new User(mesh.url);
  const hanging = await service(() => undefined);
  await user.apply(
    sequence("flow", [at(hanging)], { delivery: { timeout: "100ms" } }),
    pingSource("tick", ref("Sequence", "flow"), { timezone: "Europe/Paris" }),
  );

  const tail = await startTail(defer, user, ["tail", "sequence/flow"]);
  await tail.printed(/dead letter \d+ \(timeout\)/);

  for (const path of ["/metrics", "/"]) {
    expect(await fetch(mesh.url + path)).toMatchObject({ status: 200 });
  }
  expect(await mesh.process.stop()).toBe(0);
  expect(mesh.process.stderr).not.toMatch(/DeprecationWarning|ExperimentalWarning/);
});

test("the library starts a mesh, and applies a manifest to it", async ({ defer }) => {
  const flow = sequence("flow", [{ uri: "nats:nobody" }]);
  const program = `
    import { startMesh } from "${libraryUrl("testing")}";
    const mesh = await startMesh();
    await mesh.apply({ objects: [${JSON.stringify(flow)}] });
    await mesh.pause("sequence/flow");
    await mesh.send("sequence/flow", { type: "test" });
    console.log((await mesh.get("sequence/flow")).backlog);
    await mesh.stop();
  `;

  const result = await millrace([], { command: await scratchFile(defer, "user.mjs", program) });

  expect(result).toEqual({ code: 0, stdout: "1\n", stderr: "" });
});

async function pretendingOldNode(defer: Defer) {
  const script = 'Object.defineProperty(process.versions, "node", { value: "20.5.1" });';
  return { NODE_OPTIONS: `--require "${await scratchFile(defer, "old.cjs", script)}"` };
}

test("a Node that is too old is told so, before the command is loaded", async ({ defer }) => {
  // It lies alone in its folder, so it would crash if it needed any other file for the message.
  const command = await scratchFile(defer, "millrace.mjs", await readFile(COMMAND));

  expect(await millrace(["--version"], { env: await pretendingOldNode(defer), command })).toEqual({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/^error: Millrace needs Node 20.12 or later, .* 20.5.1\..*\n$/),
  });
});

test.for([
  ["client", "createClient"],
  ["testing", "startMesh"],
])("millrace/%s refuses a Node that is too old", async ([name, entry], { defer }) => {
  const program = `import { ${entry} } from "${libraryUrl(name)}"; await ${entry}();`;
  const command = await scratchFile(defer, "user.mjs", program);

  const { stderr } = await millrace([], { env: await pretendingOldNode(defer), command });

  expect(stderr).toContain("MillraceError: Millrace needs Node 20.12 or later");
});
