import { type ChannelEffect, decideChannel, storedChannel } from "@millrace/channel";
import { decideFlow, type FlowEffect, withCutoff } from "@millrace/coordinator";
import {
  type ActorMessage,
  type Binding,
  flowOf,
  isOlder,
  nameOf,
  type Policy,
  type ResourceName,
  sameName,
  sameRevision,
} from "@millrace/model";
import { admit, decideSubscription } from "@millrace/subscription";
import { Conflict, compareAndSet, Ledger } from "./ledger.ts";

export const NOW = "2030-01-01T00:00:00Z";

interface Stream {
  open: boolean;
  consumers: Map<string, Policy | undefined>;
}

/** A turn that has begun. Each `next()` does one read or one effect, so turns can interleave. */
export type Turn = Generator<void, void>;

/** The real actors' decisions, with just enough around them to carry out their effects. */
export class World {
  readonly ledger = new Ledger();
  readonly streams = new Map<string, Stream>();
  readonly bindings = new Map<string, Binding>();
  /** For each dispatcher replica, the policy that it has cached, by Subscription uid. */
  readonly dispatchers = [new Map<string, Policy>(), new Map<string, Policy>()];
  /** Every message ever sent. Any of them may arrive at any time, or never. */
  readonly sent: ActorMessage[] = [];
  #uids = 0;

  /** Each begins as a UUID does, since the id of a run is made from that part. */
  readonly newUid = () => `${String(++this.#uids).padStart(8, "0")}-0000`;

  get actors(): ResourceName[] {
    const kinds = ["Channel", "Subscription", "Sequence", "Parallel"];
    const resources = kinds.flatMap((kind) => this.ledger.list(kind));
    const names = resources.flatMap((resource) =>
      [nameOf(resource), flowOf(resource) ?? []].flat(),
    );
    return names.filter(
      (name, index) => names.findIndex((other) => sameName(name, other)) === index,
    );
  }

  *turn(actor, actorMessages: ActorMessage[]): Turn {
    const mail = actorMessages.map(({ message }) => message) as never[];
    const catalog = this.ledger.snapshot();
    let effects: readonly (ChannelEffect | FlowEffect)[];

    if (actor.kind === "Channel") {
      const stored = storedChannel(actor, catalog, [...this.bindings.values()]);
      if (stored === undefined) return;
      yield;
      const stream = this.streams.get(stored.channel.metadata.uid);
      const state = stream ? (stream.open ? "open" : "closed") : "missing";
      const consumers = new Map(
        [...(stream?.consumers ?? [])].map(([uid, p]) => [uid, p?.revision]),
      );
      ({ effects } = decideChannel({ ...stored, stream: state, consumers }, mail, NOW));
    } else if (actor.kind === "Subscription") {
      ({ effects } = decideSubscription(actor, catalog, mail, NOW));
    } else {
      ({ effects } = decideFlow(actor, catalog, mail, { now: NOW, newUid: this.newUid }));
    }

    for (const effect of effects) {
      yield;
      try {
        this.#perform(effect);
      } catch (error) {
        if (error instanceof Conflict) return;
        throw error;
      }
    }
  }

  /** The policy under which a replica would deliver an event that arrived now, if any. */
  activePolicy(replica: number, channelUid: string, uid: string) {
    const binding = this.bindings.get(`${channelUid}.${uid}`);
    const held = this.dispatchers[replica].get(uid);
    const isBehind = binding && isOlder(held?.revision, binding.revision);
    return admit(isBehind ? this.streams.get(channelUid)?.consumers.get(uid) : held, binding);
  }

  serve(replica: number, { channel, channelUid, revision }: Binding) {
    const policy = this.activePolicy(replica, channelUid, revision.uid);
    if (policy) this.dispatchers[replica].set(revision.uid, policy);
    if (sameRevision(policy?.revision, revision)) {
      this.sent.push({ to: channel, message: { kind: "serving", revision } });
    }
  }

  #perform(effect: ChannelEffect | FlowEffect) {
    switch (effect.kind) {
      case "send":
        return void this.sent.push(effect);
      case "writeRecord":
        return this.ledger.writeRecord(effect.uid, effect.record, effect.previous);
      case "writeChild":
        return this.ledger.write(effect.child, effect.previous);
      case "cutOff":
        return this.ledger.write(withCutoff(effect.subscription, 0), effect.subscription);
      case "retireIfFinished":
        return this.#perform(effect.retirement);
      case "erase":
        return this.ledger.erase(effect.resource);
      case "raiseBinding": {
        const { binding, previous } = effect;
        return compareAndSet(
          this.bindings,
          `${binding.channelUid}.${binding.revision.uid}`,
          binding,
          previous,
        );
      }
      case "setPolicy": {
        // No compare-and-set here, as in JetStream: a late write overwrites a newer policy.
        const { consumers } = this.#stream(effect.binding.channelUid);
        if (!consumers.has(effect.policy.revision.uid)) throw new Conflict();
        return void consumers.set(effect.policy.revision.uid, effect.policy);
      }
      default:
        return this.#performOnStream(effect);
    }
  }

  #performOnStream(effect) {
    const { uid } = effect.channel.metadata;
    if (effect.kind === "createStream" && !this.streams.has(uid)) {
      this.streams.set(uid, { open: false, consumers: new Map() });
    }
    if (effect.kind === "openStream") this.#stream(uid).open = true;
    if (effect.kind === "createConsumer" && !this.#stream(uid).consumers.has(effect.uid)) {
      this.#stream(uid).consumers.set(effect.uid, undefined);
    }
    if (effect.kind === "deleteConsumer") {
      this.streams.get(uid)?.consumers.delete(effect.uid);
      this.bindings.delete(`${uid}.${effect.uid}`);
    }
    if (effect.kind === "retire") {
      this.streams.delete(uid);
      for (const key of this.bindings.keys())
        if (key.startsWith(`${uid}.`)) this.bindings.delete(key);
      this.ledger.erase(effect.channel);
    }
  }

  #stream(uid: string) {
    const stream = this.streams.get(uid);
    if (stream === undefined) throw new Conflict();
    return stream;
  }
}
