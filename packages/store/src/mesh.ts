import type { ActorMessage, CommonEffect, Decision, Kind, ResourceName } from "@millrace/model";
import { type ActorBus, type Log, Supervisor } from "@millrace/runtime";
import { ConflictError } from "./nats/errors.ts";
import { nameAtEnd } from "./nats/layout.ts";
import type { Store } from "./store.ts";

/** What every service is given to run on: the store, the bus between actors, and the log. */
export interface Mesh {
  readonly store: Store;
  readonly bus: ActorBus;
  readonly log: Log;
}

export interface Service {
  stop(): Promise<void>;
}

/** Describes a service's actors. It runs one for each resource of the given kinds. */
export interface ResourceActors<K extends Kind, Message> {
  readonly service: string;
  readonly kinds: readonly K[];
  names(): readonly ResourceName<K>[];
  /**
   * Takes one turn of an actor, and resolves to whether the actor now waits for an answer. This
   * process's copy of the resources is brought up to date before each turn.
   */
  turn(
    name: ResourceName<K>,
    mail: readonly Message[],
  ): Promise<Pick<Decision<unknown>, "waiting">>;
}

/** Performs a decision's effects in order, up to the first that fails. */
export async function carryOut<Effect>(
  decision: Decision<Effect>,
  perform: (effect: Effect) => Promise<void>,
): Promise<Decision<Effect>> {
  for (const effect of decision.effects) await perform(effect);
  return decision;
}

export interface RunningActors<K extends Kind> extends Service {
  wake(name: ResourceName<K>): void;
  /** Whether this replica is the one that runs the resource's actor. */
  owns(name: ResourceName<K>): boolean;
}

/** Starts this replica's share of a service's actors. */
export function runActors<K extends Kind, Message>(
  { store, bus, log }: Mesh,
  actors: ResourceActors<K, Message>,
): RunningActors<K> {
  const { layout } = store;
  const supervisor = new Supervisor<Message>(
    {
      members: layout.members(actors.service),
      subjects: actors.kinds.map((kind) => layout.actors(kind)),
      addresses: () => actors.names().map((name) => layout.actor(name)),
      isRoutine: (error) => error instanceof ConflictError || !store.connected,
      async turn(address, mail) {
        // A message can arrive before this process has heard of the write that it refers to.
        await store.resources.sync();
        const name = nameAtEnd(address) as ResourceName<K>;
        const { waiting } = await actors.turn(name, mail);
        return waiting ? "waiting" : "idle";
      },
    },
    bus,
    log,
  );
  store.jetStream.client.on("reconnect", () => supervisor.wakeAll());
  store.resources.on("settings", () => supervisor.wakeAll());
  return {
    wake: (name) => supervisor.wake(layout.actor(name)),
    owns: (name) => supervisor.owns(layout.actor(name)),
    stop: () => supervisor.stop(),
  };
}

export function sendToActor({ store, bus }: Mesh, { to, message }: ActorMessage): void {
  bus.send(to === "dispatchers" ? store.layout.dispatchers : store.layout.actor(to), message);
}

/** Performs one of the effects that actors of every kind can ask for. */
export async function performCommon(mesh: Mesh, effect: CommonEffect): Promise<void> {
  const { resources } = mesh.store;
  switch (effect.kind) {
    case "send":
      return sendToActor(mesh, effect);
    case "writeRecord":
      return resources.writeRecord(effect.uid, effect.record, effect.previous);
    case "erase":
      return resources.erase(effect.resource);
  }
}
