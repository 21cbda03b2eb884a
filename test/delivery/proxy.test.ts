import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request as forward } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { connect } from "node:net";
import { expect } from "vitest";
import { makeCertificates } from "../harness/certificates.ts";
import {
  at,
  channel,
  millrace,
  replying,
  sequence,
  startUp,
  subscription,
  test,
  User,
} from "../harness/index.ts";

const PASSWORD = "s3cr@t";
const CREDENTIALS = `Basic ${btoa(`ops:${PASSWORD}`)}`;

async function listen(defer, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close().closeAllConnections());
  return server.address().port;
}

/** A forward proxy that wants a password, and notes each request that it lets through. */
async function startProxy(defer) {
  const seen: string[] = [];
  const proxy = createServer((request, response) => {
    const { "proxy-authorization": given, ...headers } = request.headers;
    if (given !== CREDENTIALS) return void response.writeHead(407).end();
    seen.push(`${request.method} ${request.url}`);
    request.pipe(
      forward(request.url!, { method: request.method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  });
  proxy.on("connect", (request, client) => {
    seen.push(`CONNECT ${request.url}`);
    const target = connect(Number(request.url!.split(":")[1]), "127.0.0.1");
    for (const socket of [client, target]) {
      socket.on("error", () => {});
      defer(() => socket.destroy());
    }
    client.write("HTTP/1.1 200 Connected\r\n\r\n");
    client.pipe(target).pipe(client);
  });
  const port = await listen(defer, proxy);
  return {
    seen,
    urlWith: (password) => `http://ops:${encodeURIComponent(password)}@127.0.0.1:${port}`,
  };
}

test("--proxy carries HTTP and HTTPS calls, except to those in NO_PROXY", async ({
  defer,
  service,
}) => {
  const proxy = await startProxy(defer);
  const [far, near] = [await service(replying), await service(replying)];
  const { ca, server } = await makeCertificates(defer);
  const secureIds: unknown[] = [];
  const identity = { cert: await readFile(server.cert), key: await readFile(server.key) };
  const securePort = await listen(
    defer,
    createHttpsServer(identity, (request, response) => {
      secureIds.push(request.headers["ce-id"]);
      response.writeHead(202).end();
    }),
  );
  const direct = new URL(near.url).host;
  const env = { MILLRACE_PROXY: proxy.urlWith(PASSWORD), NO_PROXY: direct, no_proxy: direct };
  const user = new User((await startUp(defer, [], { env })).url);
  const secure = { uri: `https://127.0.0.1:${securePort}`, CACerts: await readFile(ca, "utf8") };
  await user.apply(sequence("flow", [{ uri: `${far.url}/charge?a=1` }, at(near), secure]));

  await user.send("sequence/flow", "a");
  await user.drained("sequence/flow");

  expect([far.ids, near.ids, secureIds]).toEqual([["a"], ["a"], ["a"]]);
  expect(proxy.seen).toEqual([`POST ${far.url}/charge?a=1`, `CONNECT 127.0.0.1:${securePort}`]);
});

test("a proxy's refusal is a failed call, and its password shows nowhere", async ({
  defer,
  service,
}) => {
  const [proxy, step] = [await startProxy(defer), await service()];
  const env = { NO_PROXY: "", no_proxy: "" };
  const { url, process } = await startUp(defer, ["--proxy", proxy.urlWith("wrong-word")], { env });
  const user = new User(url);
  await user.apply(channel("in"), subscription("out", "in", at(step)));

  await user.send("channel/in", "a");
  await user.drained("channel/in");

  const [{ id }] = await user.deadLetters();
  const shown = await user.must(["dead", "show", "--id", id]);
  expect(shown).toContain("407");
  expect(shown + process.stderr + process.stdout).not.toContain("wrong-word");
  expect(step.ids).toEqual([]);
});

test.for([
  "socks5://ops:hunter2@127.0.0.1:1",
  "http://ops:hunter2%@127.0.0.1:1",
  "http://ops:hunter2@",
])("--proxy %s is refused without being repeated", async (proxy) => {
  const { code, stderr } = await millrace(["up", "--proxy", proxy]);

  expect(code).toBe(2);
  expect(stderr).toContain("--proxy must be an address");
  expect(stderr).not.toContain("hunter2");
});
