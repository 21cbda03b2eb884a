import type { LetterGroupKey, Place } from "@millrace/api";
import { DEAD_REASONS, findKind, flowOfChildName, KINDS, type ResourceName } from "@millrace/model";
import { normalized, type RunSearch, readState, readTime } from "./run-search.ts";

/** A view and its parameters, as the URL's hash encodes them. A reload shows the same view. */
export type HashRoute =
  | { readonly view: "overview" | "audit" | "unknown" }
  | { readonly view: "graph"; readonly of: ResourceName; readonly step?: string }
  | { readonly view: "events"; readonly of: ResourceName }
  | { readonly view: "dead"; readonly of?: ResourceName }
  | { readonly view: "group"; readonly key: LetterGroupKey; readonly before?: number }
  | { readonly view: "letter"; readonly id: string }
  | ({ readonly view: "runs" } & RunSearch)
  | { readonly view: "run"; readonly run: string };

export function pathOf({ kind, namespace, name }: ResourceName): string {
  return `${KINDS[kind].plural}/${namespace}/${name}`;
}

/** Names end up in shell commands that people paste, so a URL may carry only valid names. */
const NAME = /^[a-z0-9][\w.-]*$/i;

export function readPath(path: string): ResourceName | undefined {
  const [plural = "", namespace = "", name = ""] = path.split("/");
  const kind = findKind(plural)?.kind;
  return kind && NAME.test(namespace) && NAME.test(name) ? { kind, namespace, name } : undefined;
}

export function hrefOf(route: HashRoute): string {
  switch (route.view) {
    case "graph":
      return linked(pathOf(route.of), { step: route.step });
    case "events":
      return linked(`${pathOf(route.of)}/events`);
    case "dead":
      return linked(route.of ? `dead/${pathOf(route.of)}` : "dead");
    case "group": {
      const { key, before } = route;
      return linked(`dead/${pathOf(key)}/${key.reason}/${key.code}`, {
        cause: key.cause,
        before: before?.toString(),
      });
    }
    case "letter":
      return linked(`dead/${route.id}`);
    case "runs": {
      const { field, value, of, state, since, until } = route;
      return linked("runs", { q: value, by: field, in: of && pathOf(of), state, since, until });
    }
    case "run":
      return linked(`runs/${route.run}`);
    case "audit":
      return linked("audit");
    default:
      return linked("");
  }
}

function linked(path: string, query: Record<string, string | undefined> = {}): string {
  const given = Object.entries(query).filter(
    (pair): pair is [string, string] => pair[1] !== undefined,
  );
  return `#/${path}${given.length > 0 ? `?${new URLSearchParams(given).toString()}` : ""}`;
}

export function readRoute(hash: string): HashRoute {
  const [, path = "", search] = /^#?\/?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const query = new URLSearchParams(search);
  const [first, ...rest] = path.split("/");
  if (first === "") return { view: "overview" };
  if (first === "dead") return readDeadRoute(rest, query);
  if (first === "runs") return readRunsRoute(rest, query);
  if (first === "audit") return { view: "audit" };
  if (first === "search") return readSearchRoute(query);
  const of = readPath(path);
  if (of === undefined) return { view: "unknown" };
  if (rest[2] === "events") return { view: "events", of };
  return { view: "graph", of, step: query.get("step") ?? undefined };
}

function readRunsRoute([run = ""]: readonly string[], query: URLSearchParams): HashRoute {
  if (run !== "") return NAME.test(run) ? { view: "run", run } : { view: "unknown" };
  const search = normalized({
    field: query.get("by") ?? undefined,
    value: query.get("q") ?? undefined,
    of: readPath(query.get("in") ?? ""),
    state: readState(query.get("state")),
    since: readTime(query.get("since")),
    until: readTime(query.get("until")),
  });
  return { view: "runs", ...search };
}

/** The first release's links, `#/search?id=ID` and `#/search?subject=SUBJECT`. */
function readSearchRoute(query: URLSearchParams): HashRoute {
  const field = ["subject", "id"].find((name) => query.has(name));
  const value = field && query.get(field);
  const of = readPath(query.get("in") ?? "");
  return { view: "runs", ...normalized({ field, value: value ?? undefined, of }) };
}

function readDeadRoute(parts: readonly string[], query: URLSearchParams): HashRoute {
  const [id = "", , , word, code = ""] = parts;
  if (id === "") return { view: "dead" };
  if (/^[1-9]\d*$/.test(id)) return { view: "letter", id };
  const of = readPath(parts.join("/"));
  if (of && word === undefined) return { view: "dead", of };

  const reason = DEAD_REASONS.find((each) => each === word);
  if (of === undefined || reason === undefined || !/^\d+$/.test(code)) return { view: "unknown" };
  const before = Number(query.get("before")) || undefined;
  const cause = query.get("cause") ?? undefined;
  return { view: "group", key: { ...of, reason, code: Number(code), cause }, before };
}

export function subscriptionAt({ kind, namespace, subscription }: Place): ResourceName {
  return { kind, namespace, name: subscription };
}

/** The route to one step, on its flow's graph if it belongs to a flow. */
export function stepRoute(place: Place, home?: ResourceName): HashRoute {
  const name = subscriptionAt(place);
  return { view: "graph", of: home ?? flowOfChildName(name) ?? name, step: name.name };
}
