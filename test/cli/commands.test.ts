import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { connect } from "@nats-io/transport-node";
import { describe, expect } from "vitest";
import { parse, stringify } from "yaml";
import { create } from "../harness/control.ts";
import {
  at,
  broker,
  channel,
  endpoint,
  eventHeaders,
  ids,
  millrace,
  Process,
  replying,
  scratchFolder,
  sequence,
  startNats,
  startUp,
  subscription,
  test,
  trigger,
  User,
} from "../harness/index.ts";

/** Writes each text, or each value as YAML, under its path in a new folder. */
async function folderOf(defer, files) {
  const folder = await scratchFolder(defer);
  for (const [path, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), isRaw ? content : stringify(content));
  }
  return folder;
}

async function startListener(defer, ...args) {
  const process = new Process(["listen", "--port", "0", ...args]);
  defer(() => process.stop());
  const [, url] = await process.printed(/Listening on (\S+)\n/, "stderr");
  return { url, process };
}

const linesOf = (text) => text.trimEnd().split("\n");
const event = (id, more) => ({ specversion: "1.0", id, source: "test", type: "t", ...more });

/** It failed with this status, said why on standard error, and showed no stack. */
function expectMistake({ code, stdout, stderr }, status, words) {
  expect(stderr).toMatch(words);
  expect(stderr).not.toMatch(/^\s+at |node:internal|Node\.js v/m);
  expect({ code, stdout, stderr }).toMatchObject({ code: status, stdout: "" });
}

describe("validate", () => {
  test("-o json prints the converted manifests, and warnings go to standard error", async () => {
    const stdin = [
      "apiVersion: messaging.knative.dev/v1alpha1",
      "kind: KafkaChannel",
      "metadata: { name: c }",
      "spec:",
      "  numPartitions: 3",
      "---",
      "{ apiVersion: apps/v1, kind: Deployment, metadata: { name: shop } }",
    ].join("\n");

    const args = ["validate", "-f", "-", "-o", "json", "-n", "north"];
    const { code, stdout, stderr } = await millrace(args, { stdin });

    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toEqual([
      { ...channel("c"), metadata: { name: "c", namespace: "north" } },
    ]);
    expect(linesOf(stderr)).toEqual([
      expect.stringMatching(/^<stdin>:5:3: warning: spec\.numPartitions/),
      expect.stringMatching(/^<stdin>:7:\d+: skipped Deployment "shop"/),
    ]);
  });

  test("a folder stands for its YAML files, and -R adds the folders inside", async ({ defer }) => {
    const cwd = await folderOf(defer, {
      "a.yaml": channel("a"),
      "b.yml": channel("b"),
      "notes.txt": "not: [yaml",
      ".hidden.yaml": "not: [yaml",
      "inner/c.yaml": channel("c"),
    });
    const valid = async (...args) =>
      (await millrace(["validate", ...args], { cwd })).stdout.match(/(?<=channel\/)\w/g);

    expect(await valid("-f", ".")).toEqual(["a", "b"]);
    expect(await valid("-f", ".", "-R")).toEqual(["a", "b", "c"]);
    expect(await valid("-f", "inner", "-f", "./a.yaml", "-f", ".")).toEqual(["c", "a", "b"]);
  });

  test("every error of every file is shown at its place", async ({ defer }) => {
    const cwd = await folderOf(defer, {
      "a.yaml": channel("c"),
      "b.yaml": channel("c"),
      "c.yaml": channel("d", { delivery: { retyr: 1 } }),
    });

    const run = await millrace(["validate", "-f", ".", "-o", "json"], { cwd });

    expectMistake(run, 1, /^b\.yaml:4:3: channel\/c .* defined twice: here and at a\.yaml:4:3$/m);
    expect(run.stderr).toMatch(/^c\.yaml:7:5: .*did you mean "retry"\?$/m);
  });
});

describe("a flow that is stuck", () => {
  test("apply --wait stores it, then says what holds it when the time is up", async ({
    user,
    service,
    defer,
  }) => {
    const step = await service();
    const stdin = JSON.stringify(sequence("flow", [{ name: "charge", ref: "till" }]));
    const apply = (timeout) => ["apply", "-f", "-", "--wait", "--timeout", timeout];

    const waiting = new Process([...apply("1m"), "--server", user.url, "-n", user.namespace], {
      stdin,
    });
    defer(() => waiting.stop());
    await waiting.printed(/waiting for sequence\/flow.*step charge.*Endpoint/, "stderr");
    const impatient = await user.cli(apply("100ms"), { stdin });
    await create(user, endpoint("till", step));

    expect(impatient).toMatchObject({ code: 1, stdout: expect.stringContaining("unchanged") });
    expect(impatient.stderr).toMatch(/after 100ms:\n.*step charge.*no Endpoint says where "till"/);
    expect(await waiting.exited).toBe(0);
  });

  test("get and describe say why, and their advice mends it", async ({ user, service }) => {
    const [first, till] = [await service(replying), await service()];
    const flow = sequence("flow", [at(first), { name: "charge", ref: "till" }]);
    await user.apply(flow, endpoint("till", till));
    await user.must(["delete", "endpoint/till"]);
    await user.send("sequence/flow", "a", "b");
    await user.drained("subscription/flow-kn-sequence-0");

    const [head, row, , why] = linesOf(await user.must(["get"]));
    expect(head).toMatch(/^NAME +READY +REASON +BACKLOG +DEAD +AGE$/);
    expect(row).toMatch(/^sequence\/flow +(False|Unknown) +\w+ +2 +0 +\d+s$/);
    expect(why).toMatch(/step charge.*no Endpoint says where "till" is/);

    const [, firstStep, secondStep] = (await user.must(["describe", "sequence/flow"])).split(
      /[├└]/,
    );
    expect(firstStep).toMatch(/step 0 +Ready/);
    expect(secondStep).toMatch(/step 1: charge +not Ready[^]*waiting +2 events/);
    const undrained = ["wait", "sequence/flow", "--for", "drained", "--timeout", "100ms"];
    expectMistake(await user.cli(undrained), 1, /still has 2 events.*millrace describe/);

    const advice = secondStep.match(/(apiVersion|kind|metadata|spec): .*/g).join("\n");
    const stdin = advice.replace("http://HOST:PORT", till.url);
    await user.must(["apply", "-f", "-"], { stdin });
    expect(await user.must(["wait", "sequence", "flow"])).toContain("is ready");
    expect(await user.must(["wait", "sequence/flow", "--for", "drained"])).toContain("is drained");
    expect(till.ids.toSorted()).toEqual(["a", "b"]);
  });

  test("describe shows the last dead letter, and how to see and replay them", async ({
    user,
    service,
  }) => {
    const step = await service(() => ({ status: 422, body: "no such card" }));
    await user.apply(sequence("flow", [at(step)]));
    await user.send("sequence/flow", "a");
    await user.drained("sequence/flow");

    const description = await user.must(["describe", "sequence/flow"]);

    expect(description).toMatch(/1 dead letter\n.*422.*no such card/);
    expect(description).toContain(`millrace dead replay sequence/flow -n ${user.namespace} --all`);
  });
});

test("get, describe and wait say what is paused, and how to resume it", async ({
  user,
  service,
}) => {
  const till = await service(replying);
  const delivery = {
    retry: 2,
    onNoReply: "continue",
    concurrency: 5,
    rateLimit: 20,
    ordered: true,
  };
  await user.apply(
    sequence("flow", [{ name: "charge", ...at(till), delivery }, at(await service())]),
    channel("c"),
  );
  await user.must(["pause", "sequence/flow", "--step", "charge"]);
  await user.must(["pause", "channel/c"]);
  await user.send("sequence/flow", "a");
  const resume = `millrace resume sequence/flow -n ${user.namespace} --step charge`;

  const [all, step, description, waited] = await Promise.all([
    user.must(["get"]),
    user.must(["get", "sequence/flow", "--step", "1"]),
    user.must(["describe", "sequence/flow"]),
    user.cli(["wait", "sequence/flow", "--for", "drained", "--timeout", "1ms"]),
  ]);

  expect(all).toMatch(/^sequence\/flow +True +Paused +1 .*\nchannel\/c +True +Paused/m);
  expect(all).toContain(`millrace resume channel/c -n ${user.namespace}\n`);
  expect(step).toMatch(/^NAME.*\nsubscription\/flow-kn-sequence-1 +True +- .*\n$/);
  expect(description).toMatch(/step 0: charge.*\n.*delivering +no \(Paused\), since \d{4}-/);
  expect(description.match(/Ready.*/g)).toEqual([
    "Ready, but not delivering (Paused)",
    "Ready, but not delivering (Paused)",
    "Ready",
  ]);
  expectMistake(await user.cli(["delete", "sequence/flow"]), 1, /step charge is paused, so resume/);
  expect(description).toContain("onNoReply continue, concurrency 5, rateLimit 20/s, ordered true");
  expectMistake(waited, 1, /still has 1 event[^]*step charge: it is paused/);
  for (const text of [all, description, waited.stderr]) expect(text).toContain(resume);
  await user.must(["resume", "sequence/flow", "--step", "charge"]);
  expect(await user.must(["get", "sequence/flow"])).not.toMatch(/paused/i);
});

test("get names the step that gave no reply, and advises until onNoReply is set", async ({
  user,
  service,
}) => {
  const till = await service();
  const flow = (more) => sequence("flow", [{ name: "charge", ref: "till" }, at(till)], more);
  await user.apply(flow({}), endpoint("till", till));
  await user.send("sequence/flow", "a");
  await expect.poll(async () => (await user.get("Sequence", "flow")).status.stopped?.count).toBe(1);

  expect(await user.must(["get"])).toMatch(
    /no further than step charge.*set delivery.onNoReply\n$/,
  );
  await user.apply(flow({ delivery: { onNoReply: "stop" } }));
  expect(await user.must(["get"])).toMatch(/1 event went no further than step charge.* ago\n$/);
  expect(await user.must(["describe", "sequence/flow"])).toMatch(/calls +endpoint\/till at http/);
});

test("an Endpoint that several Triggers miss is set out once", async ({ user }) => {
  const triggers = ids(4, "t").map((name) => trigger(name, "b", { ref: "till" }));
  const stdin = JSON.stringify([broker("b"), ...triggers]);
  await user.must(["apply", "-f", "-"], { stdin });
  await expect.poll(() => user.must(["get"])).toMatch(/t0.*t1.*t2.*t3.*no Endpoint says/);

  const { stderr } = await user.cli(["apply", "-f", "-", "--wait", "--timeout", "2s"], { stdin });

  expect(stderr).toMatch(/after 2s:\n.*t0.*t3.*where "till" is; see above\n$/);
  for (const text of [stderr, await user.must(["get"])]) {
    expect(text.match(/kind: Endpoint/g)).toHaveLength(1);
  }
});

test("slips around a dead letter lose nothing, and each gets its hint", async ({
  user,
  service,
  defer,
}) => {
  const step = await service(() => 422);
  await user.apply(sequence("slips", [at(step)]));
  await user.post("sequence/slips", { ...eventHeaders("a"), "ce-subject": "o-1" }, '{"order":1}');
  await user.drained("sequence/slips");
  const [letter] = await user.deadLetters();
  const cwd = await folderOf(defer, { "order.json": "{}" });
  const elsewhere = new User(user.url, "elsewhere");

  const [mended, bare, listed, found, described] = await Promise.all([
    user.cli(["dead", "replay", "--id", letter.id, "--data", "order.json"], { cwd }),
    user.cli(["dead", "replay", letter.id]),
    user.must(["dead", "list", "sequence/slips"]),
    user.cli(["find", "sequence/slips", "--where", "order=1", "--where", "id=a"]),
    elsewhere.cli(["describe", "sequence/slips"]),
  ]);

  expect(mended.code).toBe(1);
  expect(mended.stderr).toMatch(/--data @order.json\n.*kept: the new data is not valid JSON/);
  expect(await user.deadLetters()).toEqual([letter]);
  expect(step.calls).toHaveLength(1);
  expectMistake(bare, 2, `--id ${letter.id}`);
  expect(listed).toMatch(/SUBJECT.*\n\d+ +\d+s +step 0 +a +o-1 +1 +422\n$/);
  expect(found.stderr.match(/data\.\w+/g)).toEqual(["data.order"]);
  expectMistake(described, 1, `it exists in namespace ${user.namespace}\n`);
  const refusal = await elsewhere.post("sequence/slips", eventHeaders("b"));
  expect(refusal).toMatchObject({ status: 404, text: expect.not.stringContaining(user.namespace) });
});

test("up warns of secrets that it has no folder for", async ({ defer }) => {
  const till = endpoint("till", { url: "http://127.0.0.1:1" }, { signingSecret: "signing" });
  const up = await startUp(defer, ["-f", await folderOf(defer, { "a.yaml": till })]);

  await up.process.printed(/warning: .*\(signing\), but --secrets is not set/, "stderr");
});

test("validate does not speak of applying", async () => {
  const stdin = JSON.stringify(sequence("flow", []));
  expectMistake(await millrace(["validate", "-f", "-"], { stdin }), 1, /have 1 error\n$/);
});

test("describe names an Endpoint's headers and secrets, and shows no value", async ({ user }) => {
  const headers = { "X-Shop": "north", Authorization: { secret: "token", prefix: "Bearer " } };
  const till = endpoint("till", { url: "http://127.0.0.1:1" });
  await create(user, { ...till, spec: { ...till.spec, headers, signingSecret: "signing" } });

  const description = await user.must(["describe", "endpoint/till"]);

  expect(description).toMatch(/Authorization, from the secret token\n +X-Shop\n.*secret signing/);
  expect(description).not.toContain("north");
});

test("get lists a kind, one resource or all namespaces, also as JSON and YAML", async ({
  user,
  service,
}) => {
  const other = new User(user.url, `${user.namespace}-other`);
  await create(other, channel("far"));
  await user.apply(channel("near"), sequence("flow", [at(await service())]));
  const names = async (...args) =>
    JSON.parse(await user.must(["get", ...args, "-o", "json"])).items.map(
      ({ metadata }) => metadata.name,
    );

  expect(await names()).toEqual(["flow", "near"]);
  expect(await names("kafkachannels")).toEqual(["flow-kn-sequence-0", "near"]);
  expect(await user.must(["get", "channels", "-A"])).toMatch(/-other +channel\/far +True/);
  expect(parse(await user.must(["get", "channel", "near", "-o", "yaml"]))).toEqual(
    await user.get("Channel", "near"),
  );
  expect(await user.cli(["get", "parallels"])).toMatchObject({ code: 0, stdout: "" });
});

describe("send and listen", () => {
  test("one event arrives with its attributes, and its numbers digit for digit", async ({
    user,
    defer,
  }) => {
    const asJson = await startListener(defer, "--count", "1", "-o", "json");
    const asText = await startListener(defer, "--count", "1");
    await user.apply(
      channel("c"),
      subscription("json", "c", at(asJson)),
      subscription("text", "c", at(asText), { delivery: { format: "json" } }),
    );
    const data = '{"amount":9007199254740993,"rate":1.10}';
    const attributes = ["--attr", "id=a", "--attr", "subject=x=1, größe", "--attr", "shop=007"];

    const sent = await user.must([
      "send",
      "channel/c",
      "--type",
      "t",
      "--data",
      data,
      ...attributes,
    ]);

    expect(sent).toContain("accepted event a");
    expect([await asJson.process.exited, await asText.process.exited]).toEqual([0, 0]);
    expect(asJson.process.stdout).toContain(`"data":${data}`);
    expect(JSON.parse(asJson.process.stdout)).toMatchObject({
      id: "a",
      type: "t",
      subject: "x=1, größe",
      shop: "007",
      datacontenttype: "application/json",
    });
    expect(asText.process.stdout).toMatch(/subject +x=1, größe\n/);
    expect(asText.process.stdout).toContain(data);
    await user.drained("channel/c");
    expect(await user.deadLetters()).toEqual([]);
  });

  test("--data is sent byte for byte, with a content type that fits", async ({
    user,
    service,
    defer,
  }) => {
    const subscriber = await service();
    await user.apply(sequence("flow", [at(subscriber)]));
    const bytes = Buffer.from(ids(256).map((_, index) => index));
    const cwd = await folderOf(defer, { bytes, "order.json": '{ "a": 1e400 }\n' });

    for (const data of ["plain words", "@bytes", "@order.json"]) {
      const args = ["send", "sequence/flow", "--type", "t", "--data", data, "--attr", `id=${data}`];
      await user.must(args, { cwd });
      await expect.poll(() => subscriber.ids.map(decodeURIComponent)).toContain(data);
    }

    const got = subscriber.calls.map(({ headers, body }) => [headers["content-type"], body]);
    expect(got).toEqual([
      ["text/plain; charset=utf-8", Buffer.from("plain words")],
      ["application/octet-stream", bytes],
      ["application/json", Buffer.from('{ "a": 1e400 }\n')],
    ]);
  });

  test("a file holds one event, an array, or one on each line", async ({ user, defer }) => {
    const json = (id) => JSON.stringify(event(id, { data: 0 })).replace(":0", ":9007199254740993");
    const files = {
      one: json("one").replaceAll(",", ",\n  "),
      array: `[${ids(150, "array").map(json).join(",\n")}]`,
      lines: `${json("line0")}\r\n\r\n${json("line1")}\r\n`,
      utf16: Buffer.from(`\ufeff${json("utf16")}`, "utf16le"),
    };
    const expected = ["one", ...ids(150, "array"), ...ids(2, "line"), "utf16", "stdin"];
    const listener = await startListener(defer, "--count", `${expected.length}`, "-o", "json");
    await user.apply(sequence("flow", [at(listener)]));
    const cwd = await folderOf(defer, { ...files, broken: `${json("never")}\n{"id": "x"}\n` });
    const send = (path) => ["send", "sequence/flow", "-f", path];

    expectMistake(await user.cli(send("broken"), { cwd }), 1, /broken:2: /);
    for (const path of Object.keys(files)) await user.must(send(path), { cwd });
    expect(await user.must(send("-"), { stdin: json("stdin") })).toContain("accepted 1 event");

    expect(await listener.process.exited).toBe(0);
    const lines = linesOf(listener.process.stdout);
    expect(lines.map((line) => JSON.parse(line).id).toSorted()).toEqual(expected.toSorted());
    expect(lines.filter((line) => !line.includes('"data":9007199254740993'))).toEqual([]);
  });

  test("listen acknowledges exactly the events that it prints", async ({ defer }) => {
    const { url, process } = await startListener(defer, "--count", "5", "-o", "json");
    const statusOf = (body) =>
      fetch(url, {
        method: "POST",
        headers: { "content-type": "application/cloudevents+json" },
        body: JSON.stringify(body),
      }).then(
        ({ status }) => status,
        () => "cut off",
      );

    expect(await statusOf({ id: "no event" })).toBe(400);
    const statuses = await Promise.all(ids(20).map((id) => statusOf(event(id))));

    expect(await process.exited).toBe(0);
    const printed = linesOf(process.stdout).map((line) => JSON.parse(line).id);
    expect(printed).toHaveLength(5);
    expect(ids(20).filter((_, index) => statuses[index] === 202)).toEqual(
      ids(20).filter((id) => printed.includes(id)),
    );
  });
});

describe("control characters", () => {
  const NOISE = "\u001b[2J\u0007\r\u007f\u009b\u202e";
  const RAW = /[^\P{Cc}\n]|\u202e/u;

  test("in events and responses never reach the terminal raw", async ({ defer, service }) => {
    const mesh = await startUp(defer, ["--log-deliveries"]);
    const user = new User(mesh.url);
    const [asText, asJson] = [await startListener(defer), await startListener(defer, "-o", "json")];
    const failing = await service(() => ({ status: 400, body: NOISE }));
    await user.apply(
      channel("c"),
      ...[asText, asJson, failing].map((each, index) => subscription(`s${index}`, "c", at(each))),
    );
    const send = (...args) => user.cli(["send", "channel/c", "--type", "t", ...args]);

    const runs = [
      await send("--data", NOISE, "--attr", "id=a\u202e"),
      await send("--data", JSON.stringify([NOISE])),
      await send("--attr", `${NOISE}=${NOISE}`),
      await user.cli(["get", NOISE]),
      await user.cli(["get", "-o", NOISE]),
      await user.cli(["apply", "-f", "-"], { stdin: JSON.stringify(channel(NOISE)) }),
    ];
    await fetch(asText.url, {
      method: "POST",
      headers: { "content-type": "application/cloudevents+json" },
      body: JSON.stringify(event("b", { [NOISE]: NOISE })),
    });
    await user.drained("channel/c");
    runs.push(await user.cli(["describe", "channel/c"]));
    const listeners = [asText.process, asJson.process];
    for (const server of [...listeners, mesh.process]) await server.stop();

    expect(runs.map(({ code }) => code)).toEqual([0, 0, 2, 2, 2, 1, 0]);
    for (const { stdout, stderr } of [...runs, ...listeners]) {
      expect(stdout + stderr).not.toMatch(RAW);
    }
    expect(mesh.process.stderr).toContain("dead letter");
    expect(mesh.process.stderr).not.toMatch(RAW);
    expect(asText.process.stdout).toContain("\\u001b[2J");
    const data = linesOf(asJson.process.stdout).map((line) => JSON.parse(line).data);
    expect(data).toEqual([NOISE, [NOISE]]);
  });

  test("in a resource are escaped so that JSON and YAML read back the same", async ({ user }) => {
    const annotations = { noise: NOISE, mark: "a\u202eb", lines: "a\n\u2028b\n", end: "x\n\n" };
    await create(user, { ...channel("c"), metadata: { name: "c", annotations } });

    for (const format of ["json", "yaml"]) {
      const printed = await user.must(["get", "channel/c", "-o", format]);
      expect(printed).not.toMatch(RAW);
      expect(parse(printed).metadata.annotations).toEqual(annotations);
    }
  });
});

describe("up", () => {
  test("-f is in effect as it prints its addresses, and --watch follows edits", async ({
    defer,
    service,
  }) => {
    const subscriber = await service();
    const flow = (path) => stringify(sequence("flow", [{ uri: subscriber.url + path }]));
    const folder = await folderOf(defer, { "flow.yaml": flow("/first") });
    const file = join(folder, "flow.yaml");
    const { url, process } = await startUp(defer, ["-f", folder, "--watch"]);
    const user = new User(url);
    const pathOf = async (id) => {
      await user.send("sequence/flow", id);
      await expect.poll(() => subscriber.ids).toContain(id);
      return subscriber.calls.at(-1).path;
    };
    const edit = async (path, generation) => {
      await writeFile(file, flow(path));
      const read = () => user.get("Sequence", "flow");
      await expect.poll(read).toMatchObject({ metadata: { generation } });
      await user.must(["wait", "sequence/flow"]);
    };
    expect(await pathOf("a")).toBe("/first");

    await edit("/second", 2);
    expect(await pathOf("b")).toBe("/second");

    await writeFile(file, flow("/third").replace("steps", "stpes"));
    await process.printed(/flow\.yaml:6:3: [^]*still running what was applied before/, "stderr");
    expect(await pathOf("c")).toBe("/second");

    await edit("/fourth", 3);
    expect(await pathOf("d")).toBe("/fourth");
    expect(await process.stop("SIGINT")).toBe(0);
    expect(linesOf(process.stdout)).toHaveLength(1);
  });

  test("demo --once tells its story, and loses nothing", async () => {
    const { code, stdout, stderr } = await millrace(["demo", "--once"]);

    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toContain("3 dead letters replayed");
    expect(stdout).toMatch(/(\d+) accepted, \1 arrived, 0 lost/);
  });
});

describe("mistakes", () => {
  const UP = ["up", "--port", "0", "--nats-port", "0"];
  const portOf = (url) => new URL(url).port;

  test("asking for help is none", async () => {
    for (const args of [["--help"], ["help", "dead"], ["--version"]]) {
      expect(await millrace(args)).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/./),
        stderr: "",
      });
    }
  });

  test.for([
    ["aply", /Did you mean apply/],
    ["apply", /--filename/],
    ["get --wide", /unknown option/],
    ["get canals", /"canals" is not a kind/],
    ["describe sequences", /KIND\/NAME/],
    ["wait channel/c --timeout 5", /duration such as/],
    ["send channel/c", /--type/],
    ["send endpoint/e --type t", /a channel, a broker, a sequence or a parallel/],
    ["send channel/c --type t --attr time=noon", /time/],
    ["delete channel/c -f c.yaml", /not both/],
  ])("%s is a wrong call, with status 2", async ([command, words], { user }) => {
    expectMistake(await user.cli(command.split(" ")), 2, words);
  });

  test.for([
    "get channel/c",
    "describe channel/c",
    "delete channel/c",
    "wait channel/c --timeout 50ms",
    "wait channel/c --for drained",
    "send channel/c --type t",
  ])("%s fails with status 1 if there is no such channel", async (command, { user }) => {
    expectMistake(await user.cli(command.split(" ")), 1, /channel\/c.* does not exist/);
  });

  test("a file that is missing or empty", async ({ user, defer }) => {
    const cwd = await folderOf(defer, { "empty.yaml": "" });
    const missing = /cannot read gone: no such file/;

    expectMistake(await millrace([...UP, "--ephemeral", "-f", "gone"], { cwd }), 1, missing);
    expectMistake(await user.cli(["apply", "-f", "gone"], { cwd }), 1, missing);
    expectMistake(await user.cli(["send", "channel/c", "-f", "gone"], { cwd }), 1, missing);
    expectMistake(await user.cli(["apply", "-f", "empty.yaml"], { cwd }), 1, /no manifests/);
    expectMistake(await user.cli(["send", "channel/c", "-f", "empty.yaml"], { cwd }), 1, /empty/);
  });

  test("a port that is taken", async ({ service }) => {
    const taken = portOf((await service()).url);
    const up = [...UP, "--ephemeral"];

    expectMistake(await millrace([...up, "--port", taken]), 1, /is taken.* --port/);
    expectMistake(await millrace([...up, "--nats-port", taken]), 1, /is taken.* --nats-port/);
    expectMistake(await millrace(["listen", "--port", taken]), 1, /is taken.* --port/);
  });

  test("a server that is down, or is not Millrace", async ({ service, mesh }) => {
    const other = await service(() => ({ status: 200, body: "{}" }));
    const get = (url) => millrace(["get", "--server", url]);

    expectMistake(await get(other.url), 1, /not as Millrace does/);
    expectMistake(await get(mesh.nats.replace("nats:", "http:")), 1, /cannot reach Millrace/);
    await other.stop();
    expectMistake(await get(other.url), 1, /nothing listens there\n.*millrace up/);
  });

  test("a --nats that is down", async ({ defer }) => {
    const nats = await startNats(defer);
    await nats.stop();

    const run = await millrace(["up", "--port", "0", "--nats", nats.url]);

    expectMistake(run, 1, `cannot connect to NATS at ${nats.url}`);
  });

  test("a data folder that is in use, or of a newer format", async ({ defer }) => {
    const data = await scratchFolder(defer);
    const owner = await startUp(defer, ["--data", data]);
    const up = () => millrace([...UP, "--data", data]);

    expectMistake(await up(), 1, `in use by another millrace up (pid ${owner.process.pid})`);

    const nats = await connect({ servers: owner.nats });
    await nats.request("$KV.millrace_resources.format", JSON.stringify({ version: 999 }));
    await nats.close();
    const newer = /format version 999.*upgrade Millrace/;
    const serve = ["serve", "channel", "--port", "0", "--nats", owner.nats];
    expectMistake(await millrace(serve), 1, newer);
    await owner.process.stop();
    expectMistake(await up(), 1, newer);
  });
});
