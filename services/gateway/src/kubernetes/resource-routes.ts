import { ApiError, type Served } from "@millrace/api";
import {
  displayName,
  isObject,
  KIND_SPELLINGS,
  type KindSpelling,
  type Manifest,
  nameOf,
  type Resource,
  type ResourceName,
  versionsOf,
} from "@millrace/model";
import type { Finding } from "@millrace/model/manifest";
import type { Store } from "@millrace/store";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { readAs, readJson } from "../http/body.ts";
import { LineWriter } from "../http/lines.ts";
import { inScope, limitedTo, mustGet, notFound } from "../resources/read/lookup.ts";
import { type Presenter, type Presenters } from "../resources/read/present.ts";
import { refuseChild } from "../resources/write/admission.ts";
import { deleteResource } from "../resources/write/delete.ts";
import { checkPreconditions, convertBody } from "../resources/write/edits.ts";
import { type Saved, save } from "../resources/write/save.ts";
import { withResourceNamed } from "./invalid.ts";
import { asApplied, withAppliedNulls } from "./patch/last-applied.ts";
import { type Patch, patchOfType } from "./patch/patch.ts";
import { kubernetesRoutes } from "./routes.ts";
import { selectorsOf } from "./selectors.ts";
import { tabulator } from "./table.ts";
import { History } from "./watch/history.ts";
import { isSet, watchOptionsOf } from "./watch/options.ts";
import { type Watch, type WatchEvent, watch } from "./watch/watch.ts";

interface Route {
  readonly Params: Readonly<Record<"group" | "version" | "plural", string>> & {
    readonly namespace?: string;
    readonly name?: string;
  };
  readonly Querystring: Readonly<Record<string, string | undefined>>;
}
type Request = FastifyRequest<Route>;

interface Context {
  readonly store: Store;
  readonly history: History;
  readonly watchers: Set<LineWriter<WatchEvent>>;
  readonly presenter: (request: Request) => Presenter;
}

const ALL = "/apis/:group/:version/:plural";
const MANY = "/apis/:group/:version/namespaces/:namespace/:plural";
const ONE = `${MANY}/:name`;

const WRITES = ["POST", "PUT", "PATCH", "DELETE"];
const METHODS = {
  [ALL]: ["GET"],
  [MANY]: ["GET", "POST"],
  [ONE]: ["GET", "PUT", "PATCH", "DELETE"],
};

/** Kubernetes' clients put these in the body of a DELETE, not in its query. */
const deleteOptionsSchema = z.object({
  dryRun: z.array(z.literal("All")).nullish(),
  preconditions: z.unknown().optional(),
  /** `kubectl delete --force` sends zero. */
  gracePeriodSeconds: z.number().nullish(),
  propagationPolicy: z.string().nullish(),
});

/** Resources, under the routes and in the shapes that Kubernetes' clients expect. */
export function resourceRoutes(app: FastifyInstance, store: Store, presenters: Presenters): void {
  const presenter = (request: Request): Presenter => asAsked(request, presenters(request));
  const context: Context = { store, presenter, history: new History(store), watchers: new Set() };
  app.addHook("preClose", async () => {
    context.history.stop();
    for (const watcher of context.watchers) watcher.end();
  });

  kubernetesRoutes(app, store);
  for (const path of [ALL, MANY, ONE]) {
    app.get<Route>(path, (request, reply) => read(context, request, reply));
  }
  app.post<Route>(MANY, (request, reply) => create(context, request, reply));
  app.put<Route>(ONE, (request, reply) => update(context, request, reply, (_stored, body) => body));
  app.patch<Route>(ONE, (request, reply) =>
    update(context, request, reply, patchOfType(request.headers["content-type"])),
  );
  app.delete<Route>(ONE, (request, reply) => remove(context, request, reply));

  for (const [url, allowed] of Object.entries(METHODS)) {
    const method = WRITES.filter((each) => !allowed.includes(each));
    app.route<Route>({ url, method, handler: refuseMethod(allowed.join(", ")) });
  }
}

function refuseMethod(allowed: string): (request: Request, reply: FastifyReply) => never {
  return (request, reply) => {
    spellingOf(request);
    reply.header("allow", allowed);
    throw new ApiError(405, `this path takes ${allowed}, not ${request.method}`);
  };
}

async function read(
  { store, history, watchers, presenter }: Context,
  request: Request,
  reply: FastifyReply,
): Promise<object | undefined> {
  const { resources } = store;
  const { query, headers, params } = request;
  const { namespace, name } = params;
  const scope = limitedTo(request.caller, { kind: spellingOf(request).kind, namespace, name });
  const type = typeAsked(request);
  const present = presenter(request);
  const selection = selectorsOf(query);
  const tabulate = tabulator(headers.accept, query.includeObject);
  const shape = (one: Served): object => tabulate?.([one], one.metadata.resourceVersion) ?? one;
  const list = (): Served[] =>
    inScope(resources, scope)
      .filter(({ metadata }) => selection.byName(metadata) && selection.byLabel(metadata.labels))
      .map(present);
  await resources.sync();

  if (isSet(query.watch)) {
    const options = watchOptionsOf(query);
    const writer = new LineWriter<WatchEvent>(reply, (object) => ({ type: "ERROR", object }));
    watchers.add(writer);
    writer.onClose(() => watchers.delete(writer));
    watch({ ...options, store, history, scope, selection, type, present, list, shape }, writer);
    return undefined;
  }
  if (name !== undefined) {
    const one = present(mustGet(resources, nameIn(request)));
    // Every other client gets the one spelling that is stored.
    return shape(isApplying(request) ? asApplied(one, resources.settings.maxSteps) : one);
  }
  const resourceVersion = String(resources.version);
  if (tabulate) return tabulate(list(), resourceVersion);
  return { ...type, kind: `${type.kind}List`, metadata: { resourceVersion }, items: list() };
}

async function create(
  { store, presenter }: Context,
  request: Request,
  reply: FastifyReply,
): Promise<Served> {
  const { kind, namespace } = nameIn(request);
  const body = await readJson(request.raw);
  const { manifest, warnings } = await withResourceNamed(
    typeAsked(request).kind,
    metadataIn(body)?.name,
    () => convertBody(store, asWritten(request, body), { kind, namespace }),
  );
  const name = nameOf(manifest);
  const edit = (stored: Resource | undefined): typeof manifest => {
    if (stored === undefined) return manifest;
    throw new ApiError(409, `${displayName(name)} already exists`, { reason: "AlreadyExists" });
  };
  const { resource } = await saveFor(request, store, name, edit);
  warn(reply.code(201), warnings);
  return presenter(request)(resource);
}

async function update(
  { store, presenter }: Context,
  request: Request,
  reply: FastifyReply,
  patch: Patch,
): Promise<Served> {
  const name = nameIn(request);
  const present = presenter(request);
  const body = await readJson(request.raw);
  let warnings: readonly Finding[] = [];
  const edit = (stored: Resource | undefined): Manifest => {
    if (stored === undefined) throw notFound(name, store.resources);
    refuseChild(stored);
    const document = patch(present(stored), body);
    checkPreconditions(store, stored, metadataIn(document));
    const converted = convertBody(store, asWritten(request, document), name);
    warnings = converted.warnings;
    return converted.manifest;
  };
  const { resource } = await withResourceNamed(typeAsked(request).kind, name.name, () =>
    saveFor(request, store, name, edit),
  );
  warn(reply, warnings);
  return present(resource);
}

async function saveFor(
  request: Request,
  store: Store,
  name: ResourceName,
  edit: (stored: Resource | undefined) => Manifest,
): Promise<Saved> {
  const dryRun = isDryRun(request);
  request.change.describe({ ...name, dryRun });
  const saved = await save(store, name, edit, dryRun);
  if (saved.action !== "unchanged") request.change.add(1);
  return saved;
}

async function remove(
  { store, presenter }: Context,
  request: Request,
  reply: FastifyReply,
): Promise<object> {
  const name = nameIn(request);
  const body = hasBody(request) ? await readAs(request.raw, deleteOptionsSchema) : {};
  if (body.propagationPolicy === "Orphan") {
    throw new ApiError(400, "children cannot outlive their owner; delete without --cascade=orphan");
  }
  await store.resources.sync();
  const { uid } = mustGet(store.resources, name).metadata;

  const deletion = {
    force: isSet(request.query.force) || body.gracePeriodSeconds === 0,
    dryRun: isDryRun(request) || Boolean(body.dryRun?.length),
    preconditions: body.preconditions,
  };
  request.change.describe({ ...name, ...deletion });
  const remains = await deleteResource(store, name, deletion);
  request.change.add(1);
  if (remains !== undefined) {
    reply.code(202);
    return presenter(request)(remains);
  }
  // Without the uid, kubectl would go on to wait for a successor of the same name to go.
  const { group, plural } = spellingOf(request);
  const details = { group, kind: plural, name: name.name, uid };
  return { apiVersion: "v1", kind: "Status", status: "Success", details };
}

function isApplying({ headers }: Request): boolean {
  return headers["kubectl-command"] === "kubectl apply";
}

function asWritten(request: Request, document: unknown): unknown {
  return isApplying(request) ? withAppliedNulls(document) : document;
}

function metadataIn(document: unknown): Readonly<Record<string, unknown>> | undefined {
  return isObject(document) && isObject(document.metadata) ? document.metadata : undefined;
}

function spellingOf({ params }: Request): KindSpelling {
  const { group, version, plural } = params;
  const found = KIND_SPELLINGS.find((each) => each.group === group && each.plural === plural);
  if (found && versionsOf(found.group).includes(version)) return found;
  throw new ApiError(404, `there is no resource ${plural} in ${group}/${version}`);
}

function nameIn(request: Request): ResourceName {
  const { namespace = "", name = "" } = request.params;
  return { kind: spellingOf(request).kind, namespace, name };
}

/** Uses the kind and version that the client asked for, such as KafkaChannel for a Channel. */
function asAsked(request: Request, present: Presenter): Presenter {
  const type = typeAsked(request);
  return (resource) => ({ ...present(resource), ...type }) as Served;
}

function typeAsked(request: Request): Watch["type"] {
  const { group, version } = request.params;
  return { apiVersion: `${group}/${version}`, kind: spellingOf(request).spelling };
}

function isDryRun({ query }: Request): boolean {
  if (query.dryRun === undefined) return false;
  if (query.dryRun === "All") return true;
  throw new ApiError(400, 'dryRun must be "All", or be left out');
}

function hasBody({ headers }: Request): boolean {
  return Number(headers["content-length"]) > 0 || headers["transfer-encoding"] !== undefined;
}

function warn(reply: FastifyReply, warnings: readonly Finding[]): void {
  const quoted = warnings.map(({ message }) => JSON.stringify(message.replace(/[^ -~]/g, "?")));
  if (quoted.length > 0)
    reply.header(
      "warning",
      quoted.slice(0, 20).map((text) => `299 - ${text}`),
    );
}
