/** Turns a valid manifest into the one spelling that is stored. Nothing here can fail. */

import { cesqlWarning, type FilterExpression } from "@millrace/events/filter";
import { apiVersionOf } from "../kinds/table.ts";
import type {
  Branch,
  BrokerSpec,
  ChannelSpec,
  ChannelTemplate,
  DeliverySpec,
  Destination,
  EndpointSpec,
  FlowSpec,
  HeaderSource,
  Manifest,
  ManifestMetadata,
  ParallelSpec,
  PingSourceSpec,
  Reference,
  SequenceSpec,
  Step,
  SubscriptionSpec,
  TriggerSpec,
} from "../resource/resource.ts";
import { fieldWithLocalZone } from "../schedule/schedule.ts";
import { spellingOf } from "./api-version.ts";
import { serviceOf } from "./destination/usage.ts";
import { type FieldPath, type Finding, finding } from "./diagnostics/finding.ts";
import { pingSource } from "../kinds/ping-source/event-size.ts";
import type { WrittenBroker, WrittenTrigger } from "../kinds/broker/schema.ts";
import type { WrittenChannel, WrittenChannelTemplate } from "../kinds/channel/schema.ts";
import type { WrittenDelivery } from "./schema/delivery.ts";
import type { WrittenDestination } from "./schema/destination.ts";
import type { WrittenEndpoint } from "../kinds/endpoint/schema.ts";
import type { WrittenFlow, WrittenParallel, WrittenSequence } from "./schema/flow.ts";
import type { WrittenManifest } from "./schema/manifest.ts";
import type { WrittenMetadata } from "./schema/metadata.ts";
import type { WrittenPingSource } from "../kinds/ping-source/schema.ts";
import type { WrittenSubscription } from "../kinds/subscription/schema.ts";
import { isForeignKind } from "./destination/target-kind.ts";
import { placeholderIn, withScheme } from "./destination/url.ts";
import { nearest, quote } from "./diagnostics/wording.ts";

/** Where in the manifest a value is, and where warnings about it are collected. */
interface Site {
  readonly path: FieldPath;
  readonly warnings: Finding[];
}

const CHANNEL = { apiVersion: apiVersionOf("Channel"), kind: "Channel" } as const;

function at({ path, warnings }: Site, ...segments: FieldPath): Site {
  return { path: [...path, ...segments], warnings };
}

function warn({ path, warnings }: Site, problem: string): void {
  warnings.push(finding(path, problem));
}

function warnOfIgnored(settings: object, site: Site): void {
  for (const [name, value] of Object.entries(settings)) {
    if (value === undefined) continue;
    const hint = nearest(name, ["delivery"]) === undefined ? "" : '; did you mean "delivery"?';
    warn(at(site, name), `has no meaning in Millrace and is ignored${hint}`);
  }
}

function reference(written: NonNullable<WrittenDestination["ref"]>, site: Site): Reference {
  if (typeof written === "string") return { name: written };
  const { address, ...target } = written;
  warnOfIgnored({ address }, site);
  if (isForeignKind(target.kind)) {
    const instead = `events go to the Endpoint ${quote(target.name)}, as they would for a Service`;
    warn(at(site, "kind"), `is ${quote(target.kind)}, which Millrace does not run; ${instead}`);
  }
  const kind = spellingOf(target.kind)?.kind;
  if (kind === undefined) return target;
  return { apiVersion: apiVersionOf(kind), kind, name: target.name, namespace: target.namespace };
}

function absoluteUri(uri: string, site: Site): string {
  const absolute = withScheme(uri);
  if (absolute !== uri) warn(site, `has no scheme; reading it as ${quote(absolute)}`);
  return absolute;
}

function warnOfPlaceholder(uri: string | undefined, site: Site): void {
  const placeholder = placeholderIn(uri ?? "");
  if (placeholder === undefined) return;
  warn(
    site,
    `holds ${quote(placeholder)}, which is not filled in; every event goes to this one address`,
  );
}

/** An Endpoint's url is not known here, and can change. */
function mayUseTls(target: Destination): boolean {
  return /^https:/i.test(target.uri ?? "") || serviceOf(target) !== undefined;
}

function destination({ ref, uri, CACerts, audience }: WrittenDestination, site: Site): Destination {
  warnOfIgnored({ audience }, site);
  warnOfPlaceholder(uri, at(site, "uri"));
  const target =
    ref === undefined
      ? { uri: absoluteUri(uri ?? "", at(site, "uri")) }
      : { ref: reference(ref, at(site, "ref")), uri };
  if (CACerts !== undefined && !mayUseTls(target)) {
    warn(at(site, "CACerts"), "has no effect, since this destination is not called over https");
  }
  return { ...target, CACerts };
}

function optionalDestination(
  written: WrittenDestination | undefined,
  site: Site,
): Destination | undefined {
  if (written?.ref === undefined && written?.uri === undefined) return undefined;
  return destination(written, site);
}

function delivery(written: WrittenDelivery | undefined, site: Site): DeliverySpec | undefined {
  if (written === undefined) return undefined;
  const deadLetterSink = optionalDestination(written.deadLetterSink, at(site, "deadLetterSink"));
  return { ...written, deadLetterSink };
}

/** For the `delivery` of a subscriber whose answers go nowhere. */
function warnOfIdleOnNoReply(policy: DeliverySpec | undefined, site: Site): void {
  if ((policy?.onNoReply ?? "stop") === "stop") return;
  const problem = 'has no effect, since no step or "reply" comes after this subscriber';
  warn(at(site, "delivery", "onNoReply"), problem);
}

function channelTemplate(
  written: WrittenChannelTemplate | undefined,
  site: Site,
): ChannelTemplate | undefined {
  if (written === undefined) return undefined;
  const { delivery: policy, ...settings } = written.spec ?? {};
  warnOfIgnored(settings, at(site, "spec"));
  if (policy === undefined) return CHANNEL;
  return { ...CHANNEL, spec: { delivery: delivery(policy, at(site, "spec", "delivery")) } };
}

function channel(written: WrittenChannel, site: Site): ChannelSpec {
  const { channelTemplate: template, delivery: policy, ...settings } = written;
  warnOfIgnored(settings, site);
  return {
    channelTemplate: channelTemplate(template, at(site, "channelTemplate")),
    delivery: delivery(policy, at(site, "delivery")),
  };
}

function subscription(written: WrittenSubscription, site: Site): SubscriptionSpec {
  const spec = {
    channel: { ...CHANNEL, name: written.channel.name },
    subscriber: destination(written.subscriber, at(site, "subscriber")),
    reply: optionalDestination(written.reply, at(site, "reply")),
    delivery: delivery(written.delivery, at(site, "delivery")),
  };
  if (spec.reply === undefined) warnOfIdleOnNoReply(spec.delivery, site);
  return spec;
}

function triggerDelivery(
  written: WrittenDelivery | undefined,
  site: Site,
): DeliverySpec | undefined {
  if ((written?.onNoReply ?? "stop") !== "stop") {
    warn(at(site, "onNoReply"), "has no effect, since a Trigger's subscriber need not reply");
  }
  return delivery(written, site);
}

function broker({ config, delivery: policy }: WrittenBroker, site: Site): BrokerSpec {
  warnOfIgnored({ config }, site);
  return { delivery: triggerDelivery(policy, at(site, "delivery")) };
}

function warnOfPitfalls(expressions: readonly FilterExpression[] | undefined, site: Site): void {
  for (const [index, each] of expressions?.entries() ?? []) warnOfPitfall(each, at(site, index));
}

function warnOfStars(values: FilterExpression["exact"], site: Site, advice: string): void {
  for (const [name, value] of Object.entries(values ?? {})) {
    if (value.includes("*")) warn(at(site, name), `has a "*", which is no wildcard; ${advice}`);
  }
}

function warnOfPitfall(expression: FilterExpression, site: Site): void {
  const { exact, prefix, suffix, all, any, not, cesql } = expression;
  warnOfStars(exact, at(site, "exact"), 'use "prefix" or "suffix", without it');
  warnOfStars(prefix, at(site, "prefix"), "leave it out");
  warnOfStars(suffix, at(site, "suffix"), "leave it out");
  warnOfPitfalls(all, at(site, "all"));
  warnOfPitfalls(any, at(site, "any"));
  if (not !== undefined) warnOfPitfall(not, at(site, "not"));
  const pitfall = cesql === undefined ? undefined : cesqlWarning(cesql);
  if (pitfall !== undefined) warn(at(site, "cesql"), pitfall);
}

function trigger(written: WrittenTrigger, site: Site): TriggerSpec {
  const { filter, filters = [] } = written;
  if (filters.length > 0 && Object.keys(filter?.attributes ?? {}).length > 0) {
    const advice = 'move its attributes to an "exact" entry there';
    warn(at(site, "filter"), `is ignored, since "filters" takes its place; ${advice}`);
  }
  const usePrefix = 'use "prefix" or "suffix" under "filters", without it';
  warnOfStars(filter?.attributes, at(site, "filter", "attributes"), usePrefix);
  warnOfPitfalls(filters, at(site, "filters"));
  return {
    ...written,
    subscriber: destination(written.subscriber, at(site, "subscriber")),
    delivery: triggerDelivery(written.delivery, at(site, "delivery")),
  };
}

function step(written: WrittenSequence["steps"][number], site: Site): Step {
  const { name, subscriber, audience } = written;
  if (subscriber !== undefined) warnOfIgnored({ audience }, site);
  const target =
    subscriber === undefined
      ? destination(written, site)
      : destination(subscriber, at(site, "subscriber"));
  return { name, ...target, delivery: delivery(written.delivery, at(site, "delivery")) };
}

function branch(written: WrittenParallel["branches"][number], site: Site): Branch {
  return {
    name: written.name,
    filter: optionalDestination(written.filter, at(site, "filter")),
    subscriber: destination(written.subscriber, at(site, "subscriber")),
    reply: optionalDestination(written.reply, at(site, "reply")),
    delivery: delivery(written.delivery, at(site, "delivery")),
  };
}

function flow(written: WrittenFlow, site: Site): FlowSpec {
  return {
    channelTemplate: channelTemplate(written.channelTemplate, at(site, "channelTemplate")),
    reply: optionalDestination(written.reply, at(site, "reply")),
    delivery: delivery(written.delivery, at(site, "delivery")),
  };
}

function sequence(written: WrittenSequence, site: Site): SequenceSpec {
  const steps = written.steps.map((each, index) => step(each, at(site, "steps", index)));
  const spec = { steps, ...flow(written, site) };
  if (spec.reply === undefined) {
    warnOfIdleOnNoReply(steps.at(-1)?.delivery, at(site, "steps", steps.length - 1));
  }
  return spec;
}

function parallel(written: WrittenParallel, site: Site): ParallelSpec {
  const branches = written.branches.map((each, index) => branch(each, at(site, "branches", index)));
  const spec = { branches, ...flow(written, site) };
  for (const [index, { reply = spec.reply, delivery: policy }] of branches.entries()) {
    if (reply === undefined) warnOfIdleOnNoReply(policy, at(site, "branches", index));
  }
  return spec;
}

function ping(written: WrittenPingSource, site: Site): PingSourceSpec {
  const spec = pingSource(written, destination(written.sink, at(site, "sink")));
  const field = fieldWithLocalZone(spec);
  if (field !== undefined) {
    const advice = 'for another, write one like "Europe/Paris"';
    warn(at(site, field), `names the time zone "Local", which is read as UTC; ${advice}`);
  }
  return spec;
}

function warnOfHeader(name: string, source: HeaderSource, site: Site): void {
  if (typeof source === "string") {
    if (!/^(?:proxy-)?authorization$/i.test(name)) return;
    const advice = "put the value in a file in --secrets, and write { secret: NAME }";
    warn(site, `is stored and shown as plain text; ${advice}`);
  } else if (/^(?:basic|bearer|token)$/i.test(source.prefix ?? "")) {
    // YAML drops the space that ends an unquoted value.
    warn(at(site, "prefix"), `runs into the secret; write ${quote(`${source.prefix} `)} in quotes`);
  }
}

function endpoint({ url, headers, signingSecret }: WrittenEndpoint, site: Site): EndpointSpec {
  warnOfPlaceholder(url, at(site, "url"));
  for (const [name, source] of Object.entries(headers ?? {})) {
    warnOfHeader(name, source, at(site, "headers", name));
  }
  return { url, headers: sortedByKey(headers), signingSecret };
}

/** Sorted, so that reordering a file changes nothing that is stored. */
function sortedByKey<T>(
  record: Readonly<Record<string, T>> | undefined,
): Record<string, T> | undefined {
  const entries = Object.entries(record ?? {});
  if (entries.length === 0) return undefined;
  return Object.fromEntries(entries.toSorted(([one], [other]) => (one < other ? -1 : 1)));
}

function metadataOf(written: WrittenMetadata, defaultNamespace: string): ManifestMetadata {
  return {
    name: written.name,
    namespace: written.namespace ?? defaultNamespace,
    labels: sortedByKey(written.labels),
    annotations: sortedByKey(written.annotations),
  };
}

/** Absent fields come out as `undefined`. Warnings are added to `warnings`. */
export function normalize(
  written: WrittenManifest,
  defaultNamespace: string,
  warnings: Finding[],
): Manifest {
  const { kind, spec } = written;
  const apiVersion = apiVersionOf(kind);
  const metadata = metadataOf(written.metadata, defaultNamespace);
  const site: Site = { path: ["spec"], warnings };
  switch (kind) {
    case "Channel":
      return { apiVersion, kind, metadata, spec: channel(spec, site) };
    case "Subscription":
      return { apiVersion, kind, metadata, spec: subscription(spec, site) };
    case "Broker":
      return { apiVersion, kind, metadata, spec: broker(spec, site) };
    case "Trigger":
      return { apiVersion, kind, metadata, spec: trigger(spec, site) };
    case "Sequence":
      return { apiVersion, kind, metadata, spec: sequence(spec, site) };
    case "Parallel":
      return { apiVersion, kind, metadata, spec: parallel(spec, site) };
    case "PingSource":
      return { apiVersion, kind, metadata, spec: ping(spec, site) };
    case "Endpoint":
      return { apiVersion, kind, metadata, spec: endpoint(spec, site) };
  }
}
