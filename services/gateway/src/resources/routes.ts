import { ApiError, type Served } from "@millrace/api";
import {
  API_VERSIONS,
  displayName,
  KIND_SPELLINGS,
  type KindSpelling,
  nameOf,
  type Resource,
  type ResourceName,
} from "@millrace/model";
import type { Finding } from "@millrace/model/manifest";
import type { Store } from "@millrace/store";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import { z } from "zod";
import { readAs, readJson } from "../http/body.ts";
import { LineWriter } from "../http/lines.ts";
import { refuseChild } from "./admission.ts";
import { deleteResource } from "./delete.ts";
import { checkPreconditions, convertBody, manifestOf } from "./edits.ts";
import { inScope, mustGet, notFound } from "./lookup.ts";
import { mergePatch } from "./merge-patch.ts";
import { selectorsOf } from "./selectors.ts";
import { type Presenter, type Presenters } from "./serve.ts";
import { type WatchEvent, watch } from "./watch.ts";
import { save } from "./write.ts";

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
  readonly presenter: (request: Request) => Presenter;
}

const ALL = "/apis/:group/:version/:plural";
const MANY = "/apis/:group/:version/namespaces/:namespace/:plural";
const ONE = `${MANY}/:name`;

const MERGE_PATCH = /^application\/(merge-patch\+)?json\s*(;|$)/i;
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
});

/** Resources, under the routes and in the shapes that Kubernetes' clients expect. */
export function resourceRoutes(app: FastifyInstance, store: Store, presenters: Presenters): void {
  const presenter = (request: Request): Presenter => asAsked(request, presenters(request));
  const context = { store, presenter };
  const watchers = new Set<LineWriter<WatchEvent>>();
  app.addHook("preClose", async () => {
    for (const watcher of watchers) watcher.end();
  });

  async function read(request: Request, reply: FastifyReply): Promise<object | undefined> {
    const { kind, spelling } = spellingOf(request);
    const { group, version, namespace, name } = request.params;
    const scope = { kind, namespace, name };
    const present = presenter(request);
    const selection = selectorsOf(request.query);
    const list = (): Served[] =>
      inScope(store.resources, scope)
        .filter(({ metadata }) => selection.byName(metadata) && selection.byLabel(metadata.labels))
        .map(present);
    await store.resources.sync();

    if (isSet(request.query.watch)) {
      const since = knownVersion(request);
      const writer = new LineWriter<WatchEvent>(reply);
      watchers.add(writer);
      writer.onClose(() => watchers.delete(writer));
      watch(store, { scope, selection, list, since }, writer);
      return undefined;
    }
    if (name !== undefined) return present(mustGet(store.resources, nameIn(request)));
    return {
      apiVersion: `${group}/${version}`,
      kind: `${spelling}List`,
      metadata: { resourceVersion: String(store.resources.version) },
      items: list(),
    };
  }

  for (const path of [ALL, MANY, ONE]) app.get<Route>(path, read);
  app.post<Route>(MANY, (request, reply) => create(context, request, reply));
  app.put<Route>(ONE, (request, reply) => update(context, request, reply, (_stored, body) => body));
  app.patch<Route>(ONE, (request, reply) => {
    if (!MERGE_PATCH.test(request.headers["content-type"] ?? "")) {
      throw new ApiError(415, "a patch must have the type application/merge-patch+json");
    }
    return update(context, request, reply, (stored, body) => mergePatch(manifestOf(stored), body));
  });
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

async function create(
  { store, presenter }: Context,
  request: Request,
  reply: FastifyReply,
): Promise<Served> {
  const { kind, namespace } = nameIn(request);
  const { manifest, warnings } = convertBody(store, await readJson(request.raw), {
    kind,
    namespace,
  });
  const name = nameOf(manifest);
  const edit = (stored: Resource | undefined): typeof manifest => {
    if (stored === undefined) return manifest;
    throw new ApiError(409, `${displayName(name)} already exists`, { reason: "AlreadyExists" });
  };
  const { resource } = await save(store, name, edit, isDryRun(request));
  warn(reply.code(201), warnings);
  return presenter(request)(resource);
}

async function update(
  { store, presenter }: Context,
  request: Request,
  reply: FastifyReply,
  combine: (stored: Resource, body: unknown) => unknown,
): Promise<Served> {
  const name = nameIn(request);
  const body = await readJson(request.raw);
  let warnings: readonly Finding[] = [];
  const { resource } = await save(
    store,
    name,
    (stored) => {
      if (stored === undefined) throw notFound(name);
      refuseChild(stored);
      checkPreconditions(store, stored, (body as { metadata?: unknown } | null)?.metadata);
      const converted = convertBody(store, combine(stored, body), name);
      warnings = converted.warnings;
      return converted.manifest;
    },
    isDryRun(request),
  );
  warn(reply, warnings);
  return presenter(request)(resource);
}

async function remove(
  { store, presenter }: Context,
  request: Request,
  reply: FastifyReply,
): Promise<object> {
  const body = hasBody(request) ? await readAs(request.raw, deleteOptionsSchema) : {};
  const remains = await deleteResource(store, nameIn(request), {
    force: isSet(request.query.force),
    dryRun: isDryRun(request) || Boolean(body.dryRun?.length),
    preconditions: body.preconditions,
  });
  if (remains === undefined) return { apiVersion: "v1", kind: "Status", status: "Success" };
  reply.code(202);
  return presenter(request)(remains);
}

function spellingOf({ params }: Request): KindSpelling {
  const { group, version, plural } = params;
  const found = KIND_SPELLINGS.find((each) => each.group === group && each.plural === plural);
  if (found && API_VERSIONS.includes(version)) return found;
  throw new ApiError(404, `there is no resource ${plural} in ${group}/${version}`);
}

function nameIn(request: Request): ResourceName {
  const { namespace = "", name = "" } = request.params;
  return { kind: spellingOf(request).kind, namespace, name };
}

/** Answers in the spelling of the question: a KafkaChannel to who asks for one. */
function asAsked(request: Request, present: Presenter): Presenter {
  const { group, version } = request.params;
  const asked = { apiVersion: `${group}/${version}`, kind: spellingOf(request).spelling };
  return (resource) => ({ ...present(resource), ...asked }) as Served;
}

function isSet(flag: string | undefined): boolean {
  return flag === "true" || flag === "1";
}

function isDryRun({ query }: Request): boolean {
  if (query.dryRun === undefined) return false;
  if (query.dryRun === "All") return true;
  throw new ApiError(400, 'dryRun must be "All", or be left out');
}

function hasBody({ headers }: Request): boolean {
  return Number(headers["content-length"]) > 0 || headers["transfer-encoding"] !== undefined;
}

function knownVersion({ query: { resourceVersion = "" } }: Request): number {
  if (/^\d*$/.test(resourceVersion)) return Number(resourceVersion);
  throw new ApiError(400, "resourceVersion must be one that a list or an event gave");
}

function warn(reply: FastifyReply, warnings: readonly Finding[]): void {
  const quoted = warnings.map(({ message }) => JSON.stringify(message.replace(/[^ -~]/g, "?")));
  if (quoted.length > 0)
    reply.header(
      "warning",
      quoted.slice(0, 20).map((text) => `299 - ${text}`),
    );
}
