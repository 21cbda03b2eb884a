import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { formatDiagnostic, readManifests } from "@millrace/model/manifest";
import { describe, expect } from "vitest";
import { parseAllDocuments } from "yaml";
import { attributesOf } from "../harness/events.ts";
import { broker, echo, endpoint, test, User } from "../harness/index.ts";

/** Manifests from the docs, eventing, specs and eventing-natss repositories of Knative. */
const SAMPLES = process.env.MILLRACE_KNATIVE_SAMPLES ?? "";
/** Also waits for each PingSource's own tick, which takes up to two minutes. */
const AWAITS_TICKS = process.env.MILLRACE_KNATIVE_TICKS === "1";
const TICK_WAIT_MS = 150_000;

const PING = "dev.knative.sources.ping";
const MINUTE_MS = 60_000;

const filesIn = (folder) =>
  readdirSync(join(SAMPLES, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => join(folder, file));

const documentsIn = (file) =>
  parseAllDocuments(readFileSync(join(SAMPLES, file), "utf8")).flatMap((each) => each.toJS() ?? []);

const OUR_KINDS = /^(\w*Channel|Subscription|Sequence|Parallel|Broker|Trigger|PingSource)$/;

/** Today's Knative refuses these too. */
const REFUSALS = {
  "misc/v1alpha1-trigger.yaml":
    'misc/v1alpha1-trigger.yaml:40:5: spec.filter.sourceAndType is a retired spelling; write "attributes"',
};

const evaluate = (expression, call) => runInNewContext(expression, { event: attributesOf(call) });
const withData = (answer, data) => ({ ...answer, body: JSON.stringify(data) });

/** What each of the samples' images does, given its environment. */
const IMAGES = {
  event_display: () => () => 200,
  appender:
    ({ MESSAGE, TYPE }) =>
    (call) =>
      withData(echo(call, TYPE && { "ce-type": TYPE }), { message: messageOf(call) + MESSAGE }),
  "filter-nodejs":
    ({ FILTER }) =>
    (call) =>
      evaluate(FILTER, call) ? echo(call) : 200,
  "transformer-nodejs":
    ({ TRANSFORMER }) =>
    (call) =>
      withData(echo(call), evaluate(TRANSFORMER, call)),
  "switcher-nodejs":
    ({ EXPRESSION, CASES }) =>
    (call) =>
      JSON.parse(CASES)[call.path.slice(1)] === evaluate(EXPRESSION, call) ? echo(call) : 200,
};

const messageOf = ({ body }) => JSON.parse(body).message;

function behaviourOf({ spec }) {
  const [{ image, env = [] }] = spec.template.spec.containers;
  const program = image.split("/").at(-1).split(":")[0];
  return IMAGES[program](Object.fromEntries(env.map(({ name, value }) => [name, value])));
}

/** The calls of a chain in which each service sees the marks of those before it. */
const chain = (sent, names, lastType = PING) =>
  names.map((name, index) => {
    const marks = Array.from({ length: index }, (_, step) => ` - Handled by ${step}`);
    return `${name}/ ${index === names.length - 1 ? lastType : PING} ${sent}${marks.join("")}`;
  });

function branches(sent, filters, prefix, isEven) {
  const [parity, verdict] = isEven ? ["even", "we are even!"] : ["odd", "this is odd!"];
  return [
    ...filters.map((filter) => `${filter} ${PING} ${sent}`),
    `${prefix}${parity}-transformer/ ${PING} ${sent}`,
    `${prefix}event-display/ ${PING} ${verdict}`,
  ];
}

const THREE = ["first", "second", "third"];
const SWITCHER = ["me-even-odd-switcher/0", "me-even-odd-switcher/1"];

/** `calls` gives all that a ping must cause, from its message and the parity of its minute. */
const FLOWS = [
  { name: "sequence-terminal", calls: (sent) => chain(sent, THREE) },
  {
    name: "sequence-reply-to-event-display",
    calls: (sent) => chain(sent, [...THREE, "event-display"], "samples.http.mod3"),
  },
  {
    name: "sequence-reply-to-sequence",
    calls: (sent) => chain(sent, [...THREE, "fourth", "fifth", "sixth", "event-display"]),
  },
  {
    name: "sequence-with-broker-trigger",
    assumes: [broker("default")],
    calls: (sent) => chain(sent, [...THREE, "sequence-display"], "samples.http.mod3"),
  },
  {
    name: "parallel-multiple-branches",
    calls: (sent, isEven) => branches(sent, ["even-filter/", "odd-filter/"], "", isEven),
  },
  {
    name: "parallel-mutual-exclusivity",
    // Its filters' host names say so.
    namespace: "default",
    calls: (sent, isEven) => branches(sent, SWITCHER, "me-", isEven),
  },
];

async function run({ name, namespace = name, assumes = [], calls }, mesh, service) {
  const user = new User(mesh.url, namespace);
  const folder = join("flows", name);
  const documents = filesIn(folder).flatMap(documentsIn);
  const standIns = await Promise.all(
    documents
      .filter(({ kind }) => kind === "Service")
      .map(async (each) => [each.metadata.name, await service(behaviourOf(each))]),
  );
  const endpoints = standIns.map(([itsName, standIn]) => endpoint(itsName, standIn));
  await user.must(["apply", "-f", join(SAMPLES, folder), "-f", "-", "--wait"], {
    stdin: JSON.stringify([...endpoints, ...assumes]),
  });

  const { metadata, spec } = documents.find(({ kind }) => kind === "PingSource");
  expect(await user.ready("PingSource", metadata.name)).toMatchObject({ status: "True" });
  const sink = `${spec.sink.ref.kind.toLowerCase()}/${spec.sink.ref.name}`;
  const source = `/apis/v1/namespaces/${namespace}/pingsources/${metadata.name}`;
  const pings = [0, 1].map((minute) => ({
    id: `minute-${minute}`,
    time: new Date(minute * MINUTE_MS).toISOString(),
  }));
  for (const { id, time } of pings) {
    const headers = {
      "ce-specversion": "1.0",
      "ce-id": id,
      "ce-time": time,
      "ce-source": source,
      "ce-type": PING,
      "content-type": spec.contentType,
    };
    expect(await user.post(sink, headers, spec.data)).toMatchObject({ status: 202 });
  }

  const made = () =>
    standIns.flatMap(([to, standIn]) => standIn.calls.map((call) => ({ to, ...call })));
  if (AWAITS_TICKS) {
    const tick = () => made().find(({ id }) => !id.startsWith("minute-"));
    await expect.poll(tick, { timeout: TICK_WAIT_MS, interval: 500 }).toBeDefined();
    expect(attributesOf(tick())).toMatchObject({ source });
    pings.push({ id: tick().id, time: tick().headers["ce-time"] });
  }

  const seen = () =>
    pings.map(({ id }) =>
      made()
        .filter((call) => call.id === id)
        .map((call) => `${call.to}${call.path} ${call.headers["ce-type"]} ${messageOf(call)}`)
        .toSorted(),
    );
  const wanted = pings.map(({ time }) => {
    const isEven = Math.round(Date.parse(time) / MINUTE_MS) % 2 === 0;
    return calls(JSON.parse(spec.data).message, isEven).toSorted();
  });
  await expect.poll(seen, { message: name }).toEqual(wanted);
  await user.drained(sink);
  expect(seen()).toEqual(wanted);
  expect(await user.deadLetters()).toEqual([]);
}

describe.skipIf(!SAMPLES)("Knative's samples, in the folder MILLRACE_KNATIVE_SAMPLES", () => {
  test("have no flow that is not run here", () => {
    const folders = readdirSync(join(SAMPLES, "flows"));

    expect(folders.toSorted()).toEqual(FLOWS.map(({ name }) => name).toSorted());
  });

  test.for(SAMPLES ? filesIn("") : [])("%s is read as Knative reads it", (name) => {
    const bytes = readFileSync(join(SAMPLES, name));
    const ours = documentsIn(name).filter(({ kind }) => OUR_KINDS.test(kind));

    const { manifests, diagnostics } = readManifests([{ name, bytes }], "default");

    const errors = diagnostics.filter(({ severity }) => severity === "error");
    const refusals = name in REFUSALS ? [REFUSALS[name]] : [];
    expect(errors.map(formatDiagnostic)).toEqual(refusals);
    expect(manifests).toHaveLength(ours.length - refusals.length);
  });

  // One test, since vitest would run only five at once, and the sixth would wait for a later tick.
  test("each flow runs from end to end", { timeout: 2 * TICK_WAIT_MS }, async ({
    mesh,
    service,
  }) => {
    await Promise.all(FLOWS.map((flow) => run(flow, mesh, service)));
  });
});
