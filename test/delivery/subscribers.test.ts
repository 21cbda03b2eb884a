import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer as createHttpsServer } from "node:https";
import { connect, createServer } from "node:net";
import { describe, expect } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { makeCertificates } from "../harness/certificates.ts";
import { at, endpoint, ids, sequence, startUp, test, User } from "../harness/index.ts";
import { rawService } from "../harness/raw-service.ts";

const ACCEPTED = "HTTP/1.1 202 Accepted\r\ncontent-length: 0\r\n\r\n";

const oneStep = (destination, delivery = {}) => sequence("flow", [{ ...destination, delivery }]);

async function deliver(user, ...eventIds) {
  for (const id of eventIds) {
    await user.send("sequence/flow", id);
    await user.drained("sequence/flow");
  }
}

async function listen(defer, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(() => server.close());
  return server.address().port;
}

/** An HTTPS service whose certificate comes from an authority of its own. */
async function httpsService(defer, answer = (response) => response.writeHead(202).end()) {
  const { ca, server } = await makeCertificates(defer);
  const identity = { cert: await readFile(server.cert), key: await readFile(server.key) };
  const heard: string[] = [];
  const https = createHttpsServer(identity, (request, response) => {
    heard.push(String(request.headers["ce-id"]));
    request.resume().on("end", () => answer(response));
  });
  defer(() => https.closeAllConnections());
  const port = await listen(defer, https);
  return { port, heard, ca, CACerts: await readFile(ca, "utf8"), uri: `https://127.0.0.1:${port}` };
}

describe.concurrent("an unusual answer", () => {
  test.for([
    ["100 Continue that was not asked for", `HTTP/1.1 100 Continue\r\n\r\n${ACCEPTED}`],
    [
      "several interim answers",
      `HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 102 Processing\r\n\r\n` +
        `HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n${ACCEPTED}`,
    ],
    ["a 204 with a body", "HTTP/1.1 204 No Content\r\ncontent-length: 2\r\n\r\nok"],
    ["a 204 with a length and no body", "HTTP/1.1 204 No Content\r\ncontent-length: 2\r\n\r\n"],
    ["a 204 in chunks", "HTTP/1.1 204 No Content\r\ntransfer-encoding: chunked\r\n\r\n0\r\n\r\n"],
    ["a 202 that is longer than it says", "HTTP/1.1 202 OK\r\ncontent-length: 1\r\n\r\nqueued"],
    ["a 202 whose body never ends", "HTTP/1.1 202 OK\r\ncontent-length: 9\r\n\r\nqueued"],
    ["a status with no reason", "HTTP/1.1 200\r\ncontent-length: 0\r\n\r\n"],
  ])("is one successful call: %s", async ([, answer], { user, defer, expect }) => {
    const step = await rawService(defer, (socket) => socket.write(answer));
    await user.apply(oneStep(at(step), { retry: 2, timeout: "3s" }));

    await deliver(user, "a", "b");

    expect(step.ids()).toEqual(["a", "b"]);
    expect(await user.deadLetters()).toEqual([]);
  });

  test("a refusal whose body breaks off keeps its status", async ({ user, defer, expect }) => {
    const answer = "HTTP/1.1 422 No\r\ncontent-length: 99\r\n\r\ncard decl";
    const step = await rawService(defer, (socket) => socket.end(answer));
    await user.apply(oneStep(at(step), { retry: 2 }));

    await deliver(user, "a");

    expect(await user.deadLetters()).toMatchObject([{ reason: "status", code: 422, attempts: 1 }]);
  });

  test("a redirect's dead letter says where to", async ({ user, service, expect }) => {
    const step = await service(() => ({ status: 307, headers: { location: "/orders/" } }));
    await user.apply(oneStep(at(step)));

    await deliver(user, "a");

    const [{ id }] = await user.deadLetters();
    expect(await user.must(["dead", "show", "--id", id])).toContain("Location: /orders/");
  });
});

describe.concurrent("a connection that the subscriber has closed", () => {
  test.for(["end", "resetAndDestroy"])(
    "by %s costs no attempt",
    async (close, { user, defer, expect }) => {
      const step = await rawService(defer, (socket, { ordinal }) =>
        ordinal === 1 ? socket.write(ACCEPTED) : socket[close](),
      );
      await user.apply(oneStep(at(step), { retry: 0 }));

      await deliver(user, "a", "b");

      const keys = step.requests.map(({ head }) => /^idempotency-key: (.*)/im.exec(head)![1]);
      expect(step.ids()).toEqual(["a", "b", "b"]);
      expect(keys[2]).toBe(keys[1]);
      expect(await user.deadLetters()).toEqual([]);
    },
  );

  test("is tried once more, and no further", async ({ user, defer, expect }) => {
    const step = await rawService(defer, (socket, { id }) =>
      id === "a" ? socket.write(ACCEPTED) : socket.end(),
    );
    await user.apply(oneStep(at(step), { retry: 0 }));

    await deliver(user, "a", "b");

    expect(step.ids()).toEqual(["a", "b", "b"]);
    expect(await user.deadLetters()).toMatchObject([{ reason: "network", attempts: 1 }]);
  });

  test("after part of an answer is a failed attempt", async ({ user, defer, expect }) => {
    const step = await rawService(defer, (socket, { id }) =>
      id === "a" ? socket.write(ACCEPTED) : socket.end("HTTP/1.1 2"),
    );
    await user.apply(oneStep(at(step), { retry: 0 }));

    await deliver(user, "a", "b");

    expect(step.ids()).toEqual(["a", "b"]);
    expect(await user.deadLetters()).toMatchObject([{ reason: "network" }]);
  });

  test("under TLS is told from a new one that fails", async ({ user, defer, expect }) => {
    const drops = [true, false, true, false];
    const step = await httpsService(defer, (response) =>
      drops.shift() ? response.destroy() : response.writeHead(202).end(),
    );
    await user.apply(oneStep({ uri: step.uri, CACerts: step.CACerts }, { retry: 0 }));

    await deliver(user, "new", "kept", "stale");

    expect(step.heard).toEqual(["new", "kept", "stale", "stale"]);
    expect(await user.deadLetters()).toMatchObject([{ event: { id: "new" } }]);
  });
});

describe.concurrent("a call", () => {
  test("names Millrace in User-Agent, unless its Endpoint sets one", async ({
    user,
    defer,
    expect,
  }) => {
    const step = await rawService(defer, (socket) => socket.write(ACCEPTED));
    const agents = () => step.requests.at(-1)!.head.match(/^user-agent: .*/gim);
    await user.apply(endpoint("shop", step), oneStep({ ref: "shop" }));
    await deliver(user, "a");
    expect(agents()).toEqual([`user-agent: millrace/${manifest.version}`]);

    await user.apply(endpoint("shop", step, { headers: { "User-Agent": "shop/2" } }));
    await deliver(user, "b");
    expect(agents()).toEqual(["User-Agent: shop/2"]);
  });

  test("may take all of its timeout to connect", async ({ user, defer, expect }) => {
    const step = await httpsService(defer);
    const slowRelay = createServer((client) => {
      const relay = () =>
        client.pipe(connect(step.port, "127.0.0.1").on("error", () => {})).pipe(client);
      // Past the 10 s at which the HTTP client would give up by itself.
      setTimeout(relay, 12_000);
      client.on("error", () => {});
    });
    const uri = `https://127.0.0.1:${await listen(defer, slowRelay)}`;
    await user.apply(oneStep({ uri, CACerts: step.CACerts }, { timeout: "60s" }));

    await deliver(user, "a");

    expect(step.heard).toEqual(["a"]);
    expect(await user.deadLetters()).toEqual([]);
  });
});

test("CACerts adds to the authorities in NODE_EXTRA_CA_CERTS", async ({ defer }) => {
  const [corporate, other] = [await httpsService(defer), await httpsService(defer)];
  const { url } = await startUp(defer, [], { env: { NODE_EXTRA_CA_CERTS: corporate.ca } });
  const user = new User(url);
  await user.apply(oneStep({ uri: corporate.uri, CACerts: other.CACerts }));

  await deliver(user, "a");

  expect(corporate.heard).toEqual(["a"]);
});

test("a Retry-After date with no zone is GMT, wherever the machine is", async ({
  defer,
  service,
}) => {
  const { url } = await startUp(defer, [], { env: { TZ: "Asia/Tokyo" } });
  const user = new User(url);
  const dueMs = Math.ceil(Date.now() / 1_000) * 1_000 + 6_000;
  const [weekday, day, month, year, time] = new Date(dueMs).toUTCString().split(/,? /);
  const headers = {
    "retry-after": `${weekday} ${month} ${day.replace(/^0/, " ")} ${time} ${year}`,
  };
  const calledAtMs: number[] = [];
  const step = await service(() =>
    calledAtMs.push(Date.now()) > 1 ? 202 : { status: 503, headers },
  );
  await user.apply(oneStep(at(step), { retry: 1, backoffDelay: "10ms" }));

  await deliver(user, "a");

  expect(calledAtMs[1]).toBeGreaterThanOrEqual(dueMs);
});

test("dead letters are logged when attempts are not, and repeats are added up", async ({
  defer,
  service,
}) => {
  const { url, process } = await startUp(defer);
  const user = new User(url);
  const step = await service(() => 422);
  await user.apply(oneStep(at(step)));

  await user.send("sequence/flow", ...ids(30));
  await user.drained("sequence/flow");
  await process.stop();

  const lines = process.stderr.split("\n").filter((line) => line.includes("dead letter"));
  expect(lines).toEqual([
    expect.stringContaining(`a dead letter from ${step.url}`),
    expect.stringContaining(`29 more dead letters, the last from ${step.url}`),
  ]);
  expect(lines[0]).toContain("(422)");
});
