/** Turns a Subscription's spec into what its dispatcher does, with every reference resolved. */

import { destinationIdentity } from "../flow/positions.ts";
import type { Catalog } from "../resource/catalog.ts";
import { type AnySubscription, displayName, isRetiring } from "../resource/resource.ts";
import { type CallSpec, callOf, operationOf } from "./call.ts";
import { conductOf, withDefaults } from "./delivery.ts";
import { inputOf, type Lookup, resolveDestination, resolveSink } from "./destination.ts";
import { type Action, hasFlowControl, type Route, type UndoPlan, uriOf } from "./policy.ts";
import type { DeliverySpec, Destination } from "./spec.ts";
import { ITEMS_AT_ONCE, type Task, type UndoSpec } from "./task.ts";

/** A lookup, with the field to name if it has a problem. */
export type FieldLookup = Lookup & { readonly field: string };

/** A call as it is written, whether it is a whole step or one of several. */
interface WrittenCall extends CallSpec {
  readonly name: string;
  readonly destination: Destination;
  readonly undo?: UndoSpec;
  readonly delivery: DeliverySpec;
}

/** How many events a step works on at once, when its limits apply to its calls instead. */
const EVENTS_AT_ONCE = 64;
/** An undo is retried as its call is. The call's `statuses` and limits say nothing of the undo. */
const INHERITED_BY_UNDO = /^(?:retry|backoff|timeout)/;

/** Resolves one Subscription's action, and keeps each lookup that it makes for that. */
export class ActionResolver {
  readonly lookups: FieldLookup[] = [];
  readonly #subscription: AnySubscription;
  readonly #catalog: Catalog;
  readonly #delivery: DeliverySpec;

  /** `delivery` is the Subscription's, after inheritance and before defaults. */
  constructor(subscription: AnySubscription, catalog: Catalog, delivery: DeliverySpec) {
    this.#subscription = subscription;
    this.#catalog = catalog;
    this.#delivery = delivery;
  }

  /** It is valid only if no lookup has a problem. It lacks `reply` and `deadLetterSink`. */
  resolve(): Action | undefined {
    const { kind, spec } = this.#subscription;
    if (kind === "Trigger" && spec.listen) {
      return { kind: "listen", ...spec.listen, ...conductOf(withDefaults(this.#delivery)) };
    }
    const task = kind === "Subscription" ? spec.task : undefined;
    return task ? this.#resolveTask(task) : this.#routeOf("subscriber", this.#ownCall);
  }

  get #ownCall(): WrittenCall {
    const { kind, spec, part } = this.#subscription;
    return {
      ...callOf(spec),
      name: part?.label ?? "",
      destination: spec.subscriber,
      undo: kind === "Subscription" ? spec.undo : undefined,
      delivery: this.#delivery,
    };
  }

  #resolveTask(task: Task): Action | undefined {
    const { when, ...own } = this.#ownCall;
    const { concurrency, rateLimit: _rateLimit, ...unlimited } = this.#delivery;
    const conduct = conductOf(withDefaults(unlimited));
    // One replica must make all the calls that have a limit. A `concurrency` here sees to that.
    const leaseFor = (calls: readonly Route[]): { concurrency?: number } =>
      calls.some(hasFlowControl) ? { concurrency: EVENTS_AT_ONCE } : {};

    if (task.kind === "forEach") {
      const call = this.#routeOf("subscriber", own);
      if (call === undefined) return undefined;
      const itemsAtOnce = task.concurrency ?? concurrency ?? ITEMS_AT_ONCE;
      const { kind, items } = task;
      return { kind, when, items, itemsAtOnce, call, ...conduct, ...leaseFor([call]) };
    }
    if (task.kind === "parallel") {
      const calls = task.calls.flatMap(({ name, ref, uri, CACerts, ...call }) => {
        const route = this.#routeOf(`call ${name}`, {
          ...call,
          name: `${own.name}/${name}`,
          destination: { ref, uri, CACerts },
          delivery: { ...this.#delivery, ...call.delivery },
        });
        return route ? { ...route, name } : [];
      });
      return { kind: "parallel", when, calls, ...conduct, ...leaseFor(calls) };
    }
    if (task.kind === "waitFor") this.#lookUpBroker(task.broker);
    return { kind: "wait", when, result: own.result, wait: task, ...conduct };
  }

  #routeOf(field: string, call: WrittenCall): Route | undefined {
    const { target: subscriber } = this.#lookUp(field, call.destination, call);
    const undo = call.undo && undoPlanOf(call, call.undo, this.#subscription.metadata.namespace);
    if (undo) this.#lookUp(`undo of ${undo.name}`, undo.destination, undo);
    if (subscriber === undefined) return undefined;
    const conduct = conductOf(withDefaults(call.delivery));
    return { kind: "route", subscriber, ...callOf(call), ...(undo && { undo }), ...conduct };
  }

  #lookUp(field: string, destination: Destination, { request }: CallSpec): Lookup {
    const { metadata, part } = this.#subscription;
    const find = part?.role === "sink" ? resolveSink : resolveDestination;
    const lookup = find(destination, metadata.namespace, this.#catalog);
    const problem = lookup.problem ?? (request && whyNotHttp(lookup));
    this.lookups.push({ ...lookup, problem, field });
    return lookup;
  }

  #lookUpBroker(name: string): void {
    const { namespace } = this.#subscription.metadata;
    const wanted = { kind: "Broker", namespace, name } as const;
    const broker = this.#catalog.get(wanted);
    const state = broker ? "is being deleted" : `does not exist in namespace ${namespace}`;
    const problem = broker && !isRetiring(broker) ? undefined : `${displayName(wanted)} ${state}`;
    this.lookups.push({ field: "waitFor", input: broker ? inputOf(broker) : wanted, problem });
  }
}

/** Why a `request` cannot be sent to what was found, if it cannot. */
export function whyNotHttp({ target }: Lookup): string | undefined {
  if (target === undefined || target.kind === "http") return undefined;
  return `it is at ${uriOf(target)}, and "request" needs an http or https URL`;
}

function undoPlanOf(call: WrittenCall, undo: UndoSpec, namespace: string): UndoPlan {
  const { request, delivery, ...own } = undo;
  const inherited = Object.entries(call.delivery).filter(([name]) => INHERITED_BY_UNDO.test(name));
  return {
    name: call.name,
    undoes: JSON.stringify([destinationIdentity(call.destination, namespace), operationOf(call)]),
    destination: (own.ref ?? own.uri) === undefined ? call.destination : own,
    request,
    delivery: { ...Object.fromEntries(inherited), ...delivery },
  };
}
