import { ApiError, type Served } from "@millrace/api";
import { type Condition, conditionOf, gravestOf, healthOf, type Kind } from "@millrace/model";
import { age } from "@millrace/model/text";

interface Column {
  readonly name: string;
  readonly format?: "name";
  /** Above zero, only `-o wide` shows it. */
  readonly priority?: number;
  /** Unset, every kind has it. */
  readonly isFor?: (resource: Served) => boolean;
  readonly cell: (resource: Served) => string | undefined;
}

export type Tabulate = (resources: readonly Served[], resourceVersion: string) => object;

const META = "meta.k8s.io/v1";

/** What is paused or failing stays Ready, and must not look healthy for that. */
function trouble({ status }: Served): Condition | undefined {
  return gravestOf(healthOf(status));
}

function columnOf<K extends Kind>(
  kind: K,
  name: string,
  cell: (resource: Served<K>) => string | undefined,
): Column {
  return {
    name,
    isFor: (resource) => resource.kind === kind,
    cell: (resource) => cell(resource as Served<K>),
  };
}

/** The columns that only one kind has. */
const OWN_COLUMNS: Readonly<Record<Kind, readonly Column[]>> = {
  Sequence: [],
  Parallel: [],
  Channel: [],
  Subscription: [],
  Broker: [],
  Trigger: [
    columnOf("Trigger", "Broker", ({ spec }) => spec.broker),
    columnOf("Trigger", "Subscriber_URI", ({ status }) => status.subscriberUri),
  ],
  PingSource: [
    columnOf("PingSource", "Sink", ({ status }) => status.sinkUri),
    columnOf("PingSource", "Schedule", ({ spec }) => spec.schedule),
  ],
  WebhookSource: [
    columnOf("WebhookSource", "Provider", ({ spec }) => spec.provider),
    columnOf("WebhookSource", "Sink", ({ status }) => status.sinkUri),
  ],
  EventTransform: [columnOf("EventTransform", "Sink", ({ status }) => status.sinkUri)],
  Endpoint: [],
};

const COLUMNS: readonly Column[] = [
  { name: "Name", format: "name", cell: ({ metadata }) => metadata.name },
  {
    name: "URL",
    isFor: ({ status }) => status.address !== undefined,
    cell: ({ status }) => status.address?.url,
  },
  ...Object.values(OWN_COLUMNS).flat(),
  { name: "Age", cell: ({ metadata }) => age(metadata.creationTimestamp) },
  { name: "Ready", cell: ({ status }) => conditionOf(status, "Ready")?.status },
  { name: "Reason", cell: (resource) => trouble(resource)?.reason },
  { name: "Message", priority: 1, cell: (resource) => trouble(resource)?.message },
];

const ROW_OBJECTS = new Map<string, (resource: Served) => object | undefined>([
  ["Metadata", ({ metadata }) => ({ apiVersion: META, kind: "PartialObjectMetadata", metadata })],
  ["Object", (resource) => resource],
  ["None", () => undefined],
]);

/** Undefined unless the client asks for a Table, as `kubectl get` does. */
export function tabulator(accept = "", includeObject = "Metadata"): Tabulate | undefined {
  if (!accept.split(",").some(namesTable)) return undefined;
  const rowObject = ROW_OBJECTS.get(includeObject);
  if (!rowObject) throw new ApiError(400, "includeObject must be Metadata, Object or None");

  return (resources, resourceVersion) => {
    // A column is for all of a kind or for none, so the columns of a watch do not change.
    const columns = COLUMNS.filter(
      ({ isFor }) => isFor === undefined || resources.some((resource) => isFor(resource)),
    );
    return {
      apiVersion: META,
      kind: "Table",
      metadata: { resourceVersion },
      columnDefinitions: columns.map(definitionOf),
      rows: resources.map((resource) => ({
        cells: columns.map(({ cell }) => cell(resource) ?? ""),
        object: rowObject(resource),
      })),
    };
  };
}

function namesTable(mediaType: string): boolean {
  const parameters = mediaType.split(";").map((each) => each.trim());
  return ["as=Table", "v=v1", "g=meta.k8s.io"].every((each) => parameters.includes(each));
}

function definitionOf({ name, format, priority = 0 }: Column): object {
  return { name, type: "string", format: format ?? "", description: "", priority };
}
