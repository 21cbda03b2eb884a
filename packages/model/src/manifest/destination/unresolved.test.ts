import { expect, test } from "vitest";
import {
  apiVersionOf,
  DEFAULT_SETTINGS,
  isParent,
  isSubscription,
  type Kind,
  type Manifest,
  nameOf,
  resolveSubscription,
  retire,
  revise,
  stagesOf,
  subscriptionManifest,
} from "../../index.ts";
import { plannedCatalog, unresolvedReferences } from "../index.ts";
import { markedPlace, read } from "../marked.fixtures.ts";

const yaml = (kind: Kind, name: string, spec: string) =>
  `apiVersion: ${apiVersionOf(kind)}\nkind: ${kind}\nmetadata: { name: ${name} }\nspec: { ${spec} }\n`;

const stored = (manifest: Manifest) => revise(undefined, manifest, { uid: "uid", now: "" });

const MESH = read(
  [
    yaml("Endpoint", "ok", "url: http://ok"),
    yaml("Endpoint", "bus", "url: 'nats:bus'"),
    yaml("EventTransform", "answer", "jsonata: { expression: $ }"),
    yaml("Channel", "in", ""),
    yaml("Broker", "hub", ""),
  ].join("---\n"),
).manifests.map(({ manifest }) => stored(manifest));

function check(marked: string, { mesh = MESH, pruned = [], settings = {} } = {}) {
  const { manifests, diagnostics } = read(marked);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  const list = (kind: Kind) => mesh.filter((each) => each.kind === kind);
  const catalog = plannedCatalog(
    { settings: { ...DEFAULT_SETTINGS, ...settings }, list },
    manifests.map(({ manifest }) => manifest),
    pruned,
  );
  const found = manifests.flatMap(({ manifest, locate }) =>
    unresolvedReferences(manifest, catalog).map(({ path, message }) => ({
      place: locate(path),
      message,
    })),
  );
  return { found, catalog, resource: catalog.get(nameOf(manifests[0].manifest)) };
}

/** Whether the running mesh would hold this resource's events. */
function isHeld({ resource, catalog }) {
  const subscriptions = isParent(resource)
    ? stagesOf(resource).map((part) => ({ ...stored(subscriptionManifest(resource, part)), part }))
    : [resource];
  return subscriptions.some((each) => resolveSubscription(each, catalog).action.kind === "hold");
}

const CHANNEL = "apiVersion: messaging.knative.dev/v1, kind: Channel";
const IN = `channel: { ${CHANNEL}, name: in }`;
const OK = "subscriber: { ref: ok }";
const SINK = "delivery: { retry: 1, deadLetterSink: { X } }";
const REQUEST = "request: { path: /a }";

/** Every place at which a destination can stand. `X` is where it goes. */
const PLACES: [Kind, use: "call" | "sink" | "request", spec: string][] = [
  ["Subscription", "call", `${IN}, subscriber: { X }`],
  ["Subscription", "request", `${IN}, subscriber: { X }, ${REQUEST}`],
  ["Subscription", "sink", `${IN}, ${OK}, reply: { X }`],
  ["Subscription", "sink", `${IN}, ${OK}, ${SINK}`],
  ["Trigger", "call", "broker: hub, subscriber: { X }"],
  ["Trigger", "request", `broker: hub, subscriber: { X }, ${REQUEST}`],
  ["Trigger", "sink", `broker: hub, ${OK}, ${SINK}`],
  ["Channel", "sink", SINK],
  ["Broker", "sink", SINK],
  ["Sequence", "call", "steps: [{ ref: ok }, { X }]"],
  ["Sequence", "call", "steps: [{ subscriber: { X } }]"],
  ["Sequence", "call", "steps: [{ name: a, forEach: data, X }]"],
  ["Sequence", "request", `steps: [{ X, ${REQUEST} }]`],
  ["Sequence", "request", `steps: [{ X, undo: { ${REQUEST} } }]`],
  ["Sequence", "request", `steps: [{ ref: ok, undo: { X, ${REQUEST} } }]`],
  ["Sequence", "call", "steps: [{ name: a, parallel: [{ name: b, ref: ok }, { name: c, X }] }]"],
  [
    "Sequence",
    "request",
    `steps: [{ name: a, parallel: [{ name: b, ref: ok, undo: { X, ${REQUEST} } }] }]`,
  ],
  ["Sequence", "sink", `steps: [{ ref: ok, ${SINK} }]`],
  ["Sequence", "sink", `steps: [{ ref: ok }], ${SINK}`],
  ["Sequence", "sink", "steps: [{ ref: ok }], reply: { X }"],
  ["Sequence", "sink", `steps: [{ ref: ok }], channelTemplate: { ${CHANNEL}, spec: { ${SINK} } }`],
  ["Parallel", "call", "branches: [{ subscriber: { X } }]"],
  ["Parallel", "request", `branches: [{ subscriber: { X }, ${REQUEST} }]`],
  ["Parallel", "call", `branches: [{ ${OK}, filter: { X } }]`],
  ["Parallel", "sink", `branches: [{ ${OK}, reply: { X } }]`],
  ["Parallel", "sink", `branches: [{ ${OK}, ${SINK} }]`],
  ["Parallel", "sink", `branches: [{ ${OK} }], reply: { X }`],
  ["PingSource", "sink", "schedule: '* * * * *', sink: { X }"],
  ["WebhookSource", "sink", "provider: none, sink: { X }"],
  ["WebhookSource", "sink", `provider: none, sink: { ref: ok }, ${SINK}`],
  ["EventTransform", "call", "jsonata: { expression: $ }, sink: { X }"],
];

test.for(PLACES)("a %s's %s is resolved as the mesh resolves it: %s", ([kind, use, spec]) => {
  const problems = {
    ok: undefined,
    absent: 'no Endpoint says where "absent" is',
    bus: use === "request" ? "needs an http or https URL" : undefined,
    ...(use !== "request" && {
      "{ kind: Sequence, name: absent }": "sequence/absent does not exist",
      "{ kind: EventTransform, name: answer }": use === "sink" ? "would be discarded" : undefined,
    }),
  };
  for (const [ref, problem] of Object.entries(problems)) {
    const marked = yaml(kind, "it", spec.replace("X", `»ref: ${ref}`));

    const result = check(marked);

    const wanted = { place: markedPlace(marked), message: expect.stringContaining(problem ?? "") };
    expect(result.found).toEqual(problem ? [wanted] : []);
    const delivers = isParent({ kind }) || isSubscription({ kind });
    expect(delivers && isHeld(result)).toBe(delivers && problem !== undefined);
  }
});

test.for([
  ["Subscription", `channel: { ${CHANNEL}, »name: absent }, ${OK}`, "channel/absent"],
  ["Trigger", `»broker: absent, ${OK}`, "broker/absent"],
  [
    "Sequence",
    "steps: [{ name: a, waitFor: { »broker: absent, type: t, key: id, timeout: 1h } }]",
    "broker/absent",
  ],
])("a %s needs what it reads", ([kind, spec, name]) => {
  const marked = yaml(kind, "it", spec);

  expect(check(marked).found).toEqual([
    { place: markedPlace(marked), message: expect.stringContaining(`${name} does not exist`) },
  ]);
});

test("a reference resolves to a later manifest, to a flow's Channel, and by --service-url", () => {
  const files = [
    yaml(
      "Subscription",
      "tap",
      `channel: { ${CHANNEL}, name: flow-kn-sequence-1 }, subscriber: { ref: any }`,
    ),
    yaml("Sequence", "flow", "steps: [{ ref: ok }, { ref: ok }]"),
  ].join("---\n");

  expect(check(files, { settings: { serviceUrl: "http://{name}" } }).found).toEqual([]);
  expect(check(files).found).toHaveLength(1);
});

test("nothing resolves to what is pruned or being deleted, or to another namespace's", () => {
  const trigger = yaml("Trigger", "it", `broker: hub, ${OK}`);
  const messages = (marked: string, options?: object) =>
    check(marked, options).found.map(({ message }) => message);

  expect(
    messages(trigger, { pruned: [{ kind: "Broker", namespace: "default", name: "hub" }] }),
  ).toEqual(["spec.broker does not resolve: broker/hub does not exist in namespace default"]);
  expect(messages(trigger, { mesh: MESH.map((each) => retire(each, "now", false)) })).toEqual([
    "spec.broker does not resolve: broker/hub is being deleted",
  ]);
  expect(messages(trigger.replace("name: it", "name: it, namespace: other"))).toHaveLength(2);
});
