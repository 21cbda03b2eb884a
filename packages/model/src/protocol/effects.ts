import { equalJson } from "../resource/equal.ts";
import type { Resource } from "../resource/resource.ts";
import type { StatusRecord } from "../status/record.ts";
import type { ActorMessage } from "./messages.ts";

/** What every kind of actor can do. */
export type CommonEffect =
  | ({ readonly kind: "send" } & ActorMessage)
  /** Compare-and-set: it fails unless `previous` is still what is stored. */
  | {
      readonly kind: "writeRecord";
      readonly uid: string;
      readonly record: StatusRecord;
      readonly previous: StatusRecord | undefined;
    }
  /** Records the deletion, and removes the resource and its status. */
  | { readonly kind: "erase"; readonly resource: Resource };

export interface Decision<Effect> {
  /** Performed in order, up to the first that fails. So an effect may rely on those before it. */
  readonly effects: readonly Effect[];
  /** The actor expects an answer, and takes another turn soon even if none comes. */
  readonly waiting: boolean;
}

export function send(envelope: ActorMessage): CommonEffect {
  return { kind: "send", ...envelope };
}

/** Writes nothing when nothing has changed, so that an idle mesh makes no writes. */
export function writeRecord(
  { metadata }: Resource,
  record: StatusRecord,
  previous: StatusRecord | undefined,
): CommonEffect[] {
  if (equalJson(record, previous)) return [];
  return [{ kind: "writeRecord", uid: metadata.uid, record, previous }];
}
