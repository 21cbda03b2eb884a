import {
  apiVersionOf,
  type Catalog,
  type Child,
  type CoordinatorMessage,
  DEFAULT_SETTINGS,
  type Decision,
  isRetiring,
  type Kind,
  keyOf,
  type Manifest,
  nameOf,
  type Parent,
  type Resource,
  type ResourceName,
  resolveSubscription,
  retire,
  revise,
  type StatusRecord,
} from "@millrace/model";
import { withCutoff } from "./children.ts";
import type { FlowEffect } from "./effects.ts";
import { decideFlow } from "./flow.ts";

const NOW = "2030-01-01T00:00:00Z";

export const service = (name: string) => ({ uri: `http://127.0.0.1/${name}` });

export function manifest(kind: Parent["kind"], spec: object): Manifest {
  const metadata = { namespace: "default", name: "f" };
  return { apiVersion: apiVersionOf(kind), kind, metadata, spec } as Manifest;
}

export const sequence = (...steps: string[]) => manifest("Sequence", { steps: steps.map(service) });

export const parallel = (...branches: string[]) =>
  manifest("Parallel", { branches: branches.map((name) => ({ subscriber: service(name) })) });

export const pingSource = (sink: object) => manifest("PingSource", { schedule: "* * * * *", sink });

/** A child's kind and its name without the flow's prefix: "Channel 0", "Subscription filter-1". */
function labelOf({ kind, name }: ResourceName): string {
  return `${kind} ${name.replace(/^f-kn-[a-z]+-?/, "") || "entry"}`;
}

function summaryOf(effect: FlowEffect): string {
  switch (effect.kind) {
    case "writeChild": {
      const { child, previous } = effect;
      const removal = child.metadata.deletionGracePeriodSeconds === 0 ? "force" : "retire";
      const verb = isRetiring(child) ? removal : previous ? "update" : "create";
      return `${verb} ${labelOf(nameOf(child))}`;
    }
    case "cutOff":
      return `cutOff ${labelOf(nameOf(effect.subscription))}`;
    case "retireIfFinished": {
      const waitsFor = [effect.entryStep ?? [], effect.subscription].flat().map(nameOf);
      return `${summaryOf(effect.retirement)} after ${waitsFor.map(labelOf).join(" and ")}`;
    }
    case "send":
      return `send ${effect.message.kind} to ${labelOf(effect.to as ResourceName)}`;
    default:
      return effect.kind;
  }
}

/**
 * One flow and its children in memory. Each method is something that a user or an actor does, and
 * returns the scenario, so a table's `given` reads as the history that leads up to the decision.
 * Children are named as {@link labelOf} names them.
 */
export class Scenario implements Catalog {
  readonly settings = DEFAULT_SETTINGS;
  readonly #resources = new Map<string, Resource>();
  readonly #records = new Map<string, StatusRecord>();
  readonly #deleted = new Set<string>();
  #flow: Parent;
  #mail: CoordinatorMessage[] = [];
  #uids = 0;

  constructor(flow: Manifest) {
    this.#flow = revise(undefined, flow, { uid: "flow", now: NOW }) as Parent;
    this.#store(this.#flow);
  }

  get edition(): object {
    return {};
  }

  get<K extends Kind>(name: ResourceName<K>): Resource<K> | undefined {
    return this.#resources.get(keyOf(name)) as Resource<K> | undefined;
  }

  list<K extends Kind>(kind: K): Resource<K>[] {
    return [...this.#resources.values()].filter((each) => each.kind === kind) as Resource<K>[];
  }

  recordOf<K extends Kind>({ metadata }: Resource<K>): StatusRecord<K> | undefined {
    return this.#records.get(metadata.uid) as StatusRecord<K> | undefined;
  }

  activityOf(): undefined {
    return undefined;
  }

  isDeleted(uid: string): boolean {
    return this.#deleted.has(uid);
  }

  decide(): Decision<FlowEffect> {
    const newUid = () => `uid-${++this.#uids}`;
    return decideFlow(nameOf(this.#flow), this, this.#mail, { now: NOW, newUid });
  }

  /** The coordinator's next effects, in order, with a short line for each. */
  nextEffects(): string[] {
    return this.decide().effects.map(summaryOf);
  }

  /** The coordinator takes a turn. Every former stage turns out to have finished its events. */
  turn(): this {
    for (const effect of this.decide().effects) {
      if (effect.kind === "writeChild") this.#store(effect.child);
      if (effect.kind === "retireIfFinished") this.#store(effect.retirement.child);
      if (effect.kind === "cutOff") this.#store(withCutoff(effect.subscription, 7));
      if (effect.kind === "writeRecord") this.#records.set(effect.uid, effect.record);
    }
    return this.loseMail();
  }

  /** The other actors make every child Ready as it now is, and each step sends `stepReady`. */
  childrenReady(): this {
    const conditions = [{ type: "Ready", status: "True", lastTransitionTime: NOW }] as const;
    for (const { metadata } of this.list("Channel")) {
      const status = { observedGeneration: metadata.generation, conditions };
      this.#records.set(metadata.uid, { status, served: [] });
    }
    for (const step of this.list("Subscription")) {
      const { uid, generation } = step.metadata;
      const revision = { uid, generation, number: 1 };
      const status = { conditions, inputs: resolveSubscription(step, this).inputs };
      this.#records.set(uid, { status, revision, answer: "serving" });
      this.#mail.push({ kind: "stepReady", revision });
    }
    return this;
  }

  childFails(label: string, message: string): this {
    const { uid } = this.child(label).metadata;
    const record = this.#records.get(uid)!;
    const ready = { type: "Ready", status: "False", message, lastTransitionTime: NOW } as const;
    this.#records.set(uid, { ...record, status: { ...record.status, conditions: [ready] } });
    return this;
  }

  loseMail(): this {
    this.#mail = [];
    return this;
  }

  edit(flow: Manifest): this {
    this.#flow = revise(this.#flow, flow, { uid: "unused", now: NOW }) as Parent;
    return this.#store(this.#flow);
  }

  deleteFlow({ force = false } = {}): this {
    this.#flow = retire(this.#flow, NOW, force);
    return this.#store(this.#flow);
  }

  /** Removes the flow itself. Without a recorded deletion, it only seems to be missing. */
  eraseFlow({ isRecorded = true } = {}): this {
    this.#resources.delete(keyOf(nameOf(this.#flow)));
    if (isRecorded) this.#deleted.add(this.#flow.metadata.uid);
    return this;
  }

  erase(...labels: string[]): this {
    for (const label of labels) this.#resources.delete(keyOf(nameOf(this.child(label))));
    return this;
  }

  child(label: string): Child {
    const children = [...this.list("Channel"), ...this.list("Subscription")];
    const child = children.find((each) => labelOf(nameOf(each)) === label);
    if (child === undefined) throw new Error(`the flow has no ${label}`);
    return child;
  }

  #store(resource: Resource): this {
    this.#resources.set(keyOf(nameOf(resource)), resource);
    return this;
  }
}

/** A flow whose children are all Ready, and whose status says so. */
export const running = (flow: Manifest) => new Scenario(flow).turn().childrenReady().turn();

export interface Row {
  readonly name: string;
  readonly given: Scenario;
  /** As {@link Scenario.nextEffects} gives them. */
  readonly want: string[];
}
