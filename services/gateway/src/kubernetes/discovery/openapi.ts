import type { KindSpelling } from "@millrace/model";
import {
  type Dialect,
  type JsonSchema,
  manifestJsonSchemas,
  type NamedSchemas,
} from "@millrace/model/manifest";
import { PATCH_TYPES } from "../patch/patch.ts";
import { type GroupVersion, kindsIn } from "./groups.ts";

const GVK = "x-kubernetes-group-version-kind";
const DIALECT: Dialect = {
  target: "openapi-3.0",
  home: "#/components/schemas/",
  adjust: showFieldsOfChoice,
};

const text = (description: string): JsonSchema => ({ type: "string", description });

/** What all kinds have in common. No schema validates a status, as no client writes one. */
const STATUS: JsonSchema = {
  type: "object",
  description: "Written by Millrace. Each kind adds fields of its own to these.",
  "x-kubernetes-preserve-unknown-fields": true,
  properties: {
    observedGeneration: { type: "integer", description: "The generation that this is about." },
    address: {
      type: "object",
      description: "Where it takes events, if it takes any.",
      properties: { url: text("For HTTP."), subject: text("For NATS.") },
    },
    conditions: {
      type: "array",
      description: "Ready, and what it follows from.",
      items: {
        type: "object",
        required: ["type", "status"],
        properties: {
          type: text("Such as Ready."),
          status: text("True, False or Unknown."),
          reason: text("Why it is not True, in one word."),
          message: text("Why it is not True, in full."),
          suggestion: {
            type: "object",
            description: "Set if the message suggests a manifest: the message, in its parts.",
            properties: {
              problem: text("What is wrong, in short."),
              detail: text("What the message adds to that."),
              manifest: {
                type: "array",
                description: "The manifest's lines.",
                items: { type: "string" },
              },
            },
          },
          severity: text("Set on a condition that does not feed Ready."),
          lastTransitionTime: text("When its status last changed."),
          advice: text("On Delivering: what to do, where the reason alone does not tell."),
          lastFailureTime: text(
            "On Delivering: when the last call failed, if none succeeded since.",
          ),
        },
      },
    },
  },
};

/** The OpenAPI v3 document of one version of a group. */
export function openApiDocument({ group, version }: GroupVersion): object {
  const kinds = kindsIn({ group, version });
  return {
    openapi: "3.0.0",
    info: { title: "Millrace", version },
    paths: Object.assign({}, ...kinds.map((kind) => pathsOf(kind, version))),
    components: { schemas: Object.assign({}, ...kinds.map((kind) => schemasOf(kind, version))) },
  };
}

/** As Kubernetes names it: `dev.knative.flows.v1.Sequence`. */
function schemaName({ group, spelling }: KindSpelling, version: string): string {
  return [...group.split(".").toReversed(), version, spelling].join(".");
}

function schemasOf(spelling: KindSpelling, version: string): NamedSchemas {
  const name = schemaName(spelling, version);
  const schemas = manifestJsonSchemas(name, spelling, DIALECT);
  const { properties, ...manifest } = schemas[name] ?? {};
  const { metadata, spec } = properties as NamedSchemas;
  const served = {
    description: `${/^[AEIOU]/.test(spelling.kind) ? "An" : "A"} ${spelling.kind}, as Millrace runs it.`,
    ...manifest,
    // The server adds a uid, a generation and more to the metadata that a user writes.
    properties: {
      ...properties,
      metadata: {
        description: "Its name and labels.",
        ...metadata,
        additionalProperties: undefined,
      },
      spec: { description: "What is asked for.", ...spec },
      status: STATUS,
    },
    [GVK]: [{ group: spelling.group, version, kind: spelling.spelling }],
  };
  return { ...schemas, [name]: served };
}

/** `kubectl explain` does not look into `anyOf`, and would show a `ref` with no fields. */
function showFieldsOfChoice(schema: JsonSchema): void {
  const mapping = schema.anyOf?.find(({ properties }) => properties !== undefined);
  if (mapping) schema.properties = mapping.properties;
}

function pathsOf(spelling: KindSpelling, version: string): object {
  const { group, plural } = spelling;
  const resource = { schema: { $ref: DIALECT.home + schemaName(spelling, version) } };
  const asJson = { "application/json": resource };
  const parameter = (place: "path" | "query", name: string): object => ({
    name,
    in: place,
    required: place === "path",
    schema: { type: "string" },
  });
  const operation = (action: string, query: readonly string[], content?: object): object => ({
    "x-kubernetes-action": action,
    [GVK]: { group, version, kind: spelling.spelling },
    parameters: query.map((name) => parameter("query", name)),
    requestBody: content && { required: true, content },
    responses: { default: { description: "The result, or a Status that says what failed." } },
  });

  const list = operation("list", ["labelSelector", "fieldSelector", "watch", "resourceVersion"]);
  // Where it finds `fieldValidation`, kubectl leaves validation to the server.
  const write = ["dryRun", "fieldValidation"];
  // Where it finds no strategic patch, `kubectl apply` makes a merge patch.
  const patches = { [PATCH_TYPES.merge]: { schema: {} }, [PATCH_TYPES.json]: { schema: {} } };
  const root = `/apis/${group}/${version}`;
  return {
    [`${root}/${plural}`]: { get: list },
    [`${root}/namespaces/{namespace}/${plural}`]: {
      parameters: [parameter("path", "namespace")],
      get: list,
      post: operation("post", write, asJson),
    },
    [`${root}/namespaces/{namespace}/${plural}/{name}`]: {
      parameters: [parameter("path", "namespace"), parameter("path", "name")],
      get: operation("get", []),
      put: operation("put", write, asJson),
      patch: operation("patch", write, patches),
      delete: operation("delete", ["dryRun", "force"]),
    },
  };
}
