import type { CommonEffect, Decision, ActorMessage, Kind, ResourceName } from "@millrace/model";
import { type Log, type ActorBus, Supervisor } from "@millrace/runtime";
import { ConflictError } from "./nats/errors.ts";
import { nameAtEnd } from "./nats/layout.ts";
import type { Store } from "./store.ts";

/** What every service runs on. */
export interface Mesh {
  readonly store: Store;
  readonly bus: ActorBus;
  readonly log: Log;
}

export interface Service {
  stop(): Promise<void>;
}

/** One actor for each resource of some kinds. */
export interface ResourceActors<K extends Kind, Message> {
  readonly service: string;
  readonly kinds: readonly K[];
  names(): readonly ResourceName<K>[];
  /** Resolves to whether it expects an answer. The catalog is up to date when this is called. */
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
  /** Whether this replica is the one that runs it. */
  owns(name: ResourceName<K>): boolean;
}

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
        // Mail can outrun the news of the write that it speaks of.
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
