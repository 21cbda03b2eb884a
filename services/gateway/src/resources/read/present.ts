import type { Served } from "@millrace/api";
import {
  type ChannelStatus,
  type Condition,
  conditionOf,
  DELIVERING,
  type EventTransformStatus,
  ingressPath,
  intactOf,
  isSubscription,
  nameOf,
  type PingSourceStatus,
  type Resource,
  shownUrlOf,
  sinkOf,
  type Status,
  stopReportOf,
  type SubscriptionStatus,
  type TriggerStatus,
  uriOf,
  urisOf,
  type WebhookSourceStatus,
  webhookPath,
} from "@millrace/model";
import type { Store } from "@millrace/store";
import type { FastifyRequest } from "fastify";
import { deliveringAt, type Observations } from "./delivering.ts";
import { readinessAt } from "./readiness.ts";

/** Shows stored resources to one client, under the address by which it reached this gateway. */
export type Presenter = (resource: Resource) => Served;

export type Presenters = (request: FastifyRequest) => Presenter;

export function presenters(
  store: Store,
  publicUrl: string | undefined,
  observations: Observations,
): Presenters {
  return (request) => {
    const baseUrl = publicUrl ?? `${request.protocol}://${request.host}`;
    return (resource) => {
      const { apiVersion, kind, spec } = resource;
      const versions = store.resources.versionsOf(resource);
      const resourceVersion = String(Math.max(versions.spec, versions.status));
      const metadata = { ...resource.metadata, resourceVersion };
      const status = withActivity(
        statusOf(resource, store, baseUrl),
        resource,
        store,
        observations,
      );
      return { apiVersion, kind, metadata, spec, status } as Served;
    };
  };
}

function withActivity(
  status: Status,
  resource: Resource,
  store: Store,
  observations: Observations,
): Status {
  const delivering = deliveringAt(resource, store, observations) ?? pauseOfChannel(resource);
  if (delivering === undefined) return status;
  const conditions = [...status.conditions, delivering];
  return { ...status, conditions, stopped: stopReportOf(resource, store.resources) };
}

/** A Channel or Broker has the condition only while it is paused, so that kubectl shows that. */
function pauseOfChannel({ pausedSince }: Resource): Condition | undefined {
  if (pausedSince === undefined) return undefined;
  const cause = { reason: "Paused", message: "it is paused", lastTransitionTime: pausedSince };
  return { type: DELIVERING, status: "False", severity: "Info", ...cause };
}

function statusOf(
  resource: Resource,
  store: Store,
  baseUrl: string,
):
  | ChannelStatus
  | SubscriptionStatus
  | TriggerStatus
  | PingSourceStatus
  | WebhookSourceStatus
  | EventTransformStatus {
  const { resources, layout } = store;
  const stored = resources.recordOf(resource)?.status;
  const status = { ...stored, conditions: conditionsNow(resource, stored, store) };
  const absolute = (uri: string | undefined): string | undefined =>
    uri?.startsWith("/") ? baseUrl + uri : uri;

  // An Endpoint and an EventTransform have no actor, and so no stored status.
  const observedGeneration = resource.metadata.generation;
  if (resource.kind === "Endpoint") {
    return { observedGeneration, ...status, address: { url: shownUrlOf(resource.spec) } };
  }
  if (resource.kind === "EventTransform") {
    const { target } = sinkOf(resource, resources);
    return { observedGeneration, ...status, sinkUri: absolute(target && uriOf(target)) };
  }
  if (isSubscription(resource)) {
    const entries = Object.entries(urisOf(stored)).map(
      ([key, uri]) => [key, absolute(uri)] as const,
    );
    const uris = Object.fromEntries(entries);
    if (resource.kind !== "Trigger") return { ...status, physicalSubscription: uris };
    return { ...status, ...uris, filterErrors: resources.activityOf(resource)?.filterErrors };
  }
  if (resource.kind === "PingSource") {
    const sinkUri = absolute(resources.recordOf(resource)?.status.sinkUri);
    return { ...status, sinkUri, lastScheduleTime: resources.activityOf(resource)?.lastTick };
  }
  if (resource.kind === "WebhookSource") {
    const sinkUri = absolute(resources.recordOf(resource)?.status.sinkUri);
    const address = { url: baseUrl + webhookPath(resource.metadata) };
    return { ...status, address, sinkUri, refusals: resources.activityOf(resource)?.refusals };
  }
  const name = nameOf(resource);
  const address = { url: baseUrl + ingressPath(name), subject: layout.address(name) };
  const deadLetterSinkUri = absolute((stored as ChannelStatus | undefined)?.deadLetterSinkUri);
  return { ...status, address, deadLetterSinkUri };
}

/** A client that reads Ready and nothing else must not see the True of an earlier spec. */
function conditionsNow(resource: Resource, stored: Status | undefined, store: Store): Condition[] {
  const { creationTimestamp, deletionTimestamp } = resource.metadata;
  const since = deletionTimestamp ?? conditionOf(stored, "Ready")?.lastTransitionTime;
  const ready = {
    ...readinessAt(resource, store),
    lastTransitionTime: since ?? creationTimestamp,
  };
  const others = stored?.conditions.filter(({ type }) => type !== "Ready") ?? [];
  const intact = intactOf(resource, store.resources, Date.now());
  return [ready, ...others, ...(intact ? [intact] : [])];
}
