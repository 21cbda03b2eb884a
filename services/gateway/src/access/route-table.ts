import { type Right, ROUTES } from "@millrace/api";

export interface Rule {
  /** `nothing` lets anyone in, and `token` any known token, whatever its role. */
  readonly needs: Right | "token" | "nothing";
  /** What the audit trail calls the request. Only a route that can change something has one. */
  readonly verb?: string;
  /**
   * A token that is limited to some namespaces must name one of them, in the path or in the body's
   * `namespace`. With this it may also name none, and the route itself keeps to the caller's.
   */
  readonly spansNamespaces?: true;
}

/** Stands for each of the console's files, whose names depend on the build. */
export const CONSOLE_FILES = "/CONSOLE-FILE";

/** These are answered ahead of Fastify, by handlers that look up their own rows. */
export const INGRESS_ROUTES = {
  events: "/:plural/:namespace/:name",
  verifiedWebhook: "/webhooks/:namespace/:name",
  unverifiedWebhook: "/webhooks/:namespace/:name with the provider none",
} as const;

const ALL = "/apis/:group/:version/:plural";
const MANY = "/apis/:group/:version/namespaces/:namespace/:plural";
const ONE = `${MANY}/:name`;
const NAMESPACE = "/api/v1/namespaces/:namespace";

/**
 * What every route needs, by its method and its path as it was registered. A route that is missing
 * here is closed to everyone, so forgetting one cannot open it.
 */
const ROUTE_TABLE: Readonly<Record<string, Rule>> = {
  "GET /healthz": { needs: "nothing" },
  "GET /readyz": { needs: "nothing" },
  "GET /metrics": { needs: "nothing" },
  [`GET ${CONSOLE_FILES}`]: { needs: "nothing" },
  [`GET ${ROUTES.whoami}`]: { needs: "token" },

  [`POST ${INGRESS_ROUTES.events}`]: { needs: "publish" },
  [`POST ${INGRESS_ROUTES.unverifiedWebhook}`]: { needs: "publish" },
  // The provider's signature takes the place of a token.
  [`POST ${INGRESS_ROUTES.verifiedWebhook}`]: { needs: "nothing" },

  [`GET ${ROUTES.audit}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.pending}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.summary}`]: { needs: "read" },
  [`POST ${ROUTES.summaries}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.description}`]: { needs: "read" },
  [`POST ${ROUTES.find}`]: { needs: "read" },
  [`POST ${ROUTES.tail}`]: { needs: "read" },
  [`POST ${ROUTES.listLetters}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.runs}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.timeline}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.traffic}`]: { needs: "read" },
  [`POST ${ROUTES.overview}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.graph}`]: { needs: "read" },
  [`POST ${ROUTES.letterGroups}`]: { needs: "read", spansNamespaces: true },
  [`POST ${ROUTES.letterPage}`]: { needs: "read" },
  [`POST ${ROUTES.letterNews}`]: { needs: "read", spansNamespaces: true },

  // The same route resumes, if its body says so.
  [`POST ${ROUTES.pause}`]: { needs: "operate", verb: "pause" },
  [`POST ${ROUTES.retry}`]: { needs: "operate", verb: "retry" },
  [`POST ${ROUTES.cancel}`]: { needs: "operate", verb: "cancel" },
  [`POST ${ROUTES.resend}`]: { needs: "operate", verb: "resend" },
  [`POST ${ROUTES.replayLetters}`]: { needs: "operate", verb: "replay", spansNamespaces: true },
  [`POST ${ROUTES.undoLetters}`]: { needs: "operate", verb: "undo", spansNamespaces: true },

  [`POST ${ROUTES.apply}`]: { needs: "admin", verb: "apply" },
  [`POST ${ROUTES.purgeLetters}`]: { needs: "admin", verb: "purge" },
  [`POST ${ROUTES.erase}`]: { needs: "admin", verb: "erase" },
  [`POST ${ROUTES.backup}`]: { needs: "admin", verb: "backup" },
  // It starts deliveries in every namespace.
  [`POST ${ROUTES.resumeAll}`]: { needs: "admin", verb: "resume" },

  // Resources, as kubectl reads and writes them.
  [`GET ${ALL}`]: { needs: "read", spansNamespaces: true },
  [`GET ${MANY}`]: { needs: "read" },
  [`GET ${ONE}`]: { needs: "read" },
  [`POST ${MANY}`]: { needs: "admin", verb: "apply" },
  [`PUT ${ONE}`]: { needs: "admin", verb: "apply" },
  [`PATCH ${ONE}`]: { needs: "admin", verb: "apply" },
  [`DELETE ${ONE}`]: { needs: "admin", verb: "delete" },

  // What kubectl asks besides.
  "GET /version": { needs: "read", spansNamespaces: true },
  "GET /api": { needs: "read", spansNamespaces: true },
  "GET /api/v1": { needs: "read", spansNamespaces: true },
  "GET /api/v1/events": { needs: "read", spansNamespaces: true },
  "GET /api/v1/namespaces": { needs: "read", spansNamespaces: true },
  [`GET ${NAMESPACE}`]: { needs: "read" },
  [`GET ${NAMESPACE}/events`]: { needs: "read" },
  "GET /apis": { needs: "read", spansNamespaces: true },
  "GET /apis/:group": { needs: "read", spansNamespaces: true },
  "GET /apis/:group/:version": { needs: "read", spansNamespaces: true },
  "GET /openapi/v2": { needs: "read", spansNamespaces: true },
  "GET /openapi/v3": { needs: "read", spansNamespaces: true },
  "GET /openapi/v3/apis/:group/:version": { needs: "read", spansNamespaces: true },

  // These writes only explain why they change nothing, so they have no verb.
  [`POST ${ALL}`]: { needs: "admin" },
  [`PUT ${ALL}`]: { needs: "admin" },
  [`PATCH ${ALL}`]: { needs: "admin" },
  [`DELETE ${ALL}`]: { needs: "admin" },
  [`PUT ${MANY}`]: { needs: "admin" },
  [`PATCH ${MANY}`]: { needs: "admin" },
  [`DELETE ${MANY}`]: { needs: "admin" },
  [`POST ${ONE}`]: { needs: "admin" },
  "POST /api/v1/namespaces": { needs: "admin" },
  [`PUT ${NAMESPACE}`]: { needs: "admin" },
  [`PATCH ${NAMESPACE}`]: { needs: "admin" },
  [`DELETE ${NAMESPACE}`]: { needs: "admin" },
};

/** Returns undefined for a route that is closed. */
export function ruleOf(method: string, path: string): Rule | undefined {
  return ROUTE_TABLE[`${method === "HEAD" ? "GET" : method} ${path}`];
}
