import type { HeaderList, Message } from "@millrace/events";
import { displayName, historyOfStream, ownerOfStreamId } from "@millrace/model";
import { RepeatedWarning } from "@millrace/runtime";
import {
  type ChannelWrite,
  causeOf,
  keyOfPassedOn,
  keysOfEvent,
  NO_ATTEMPT,
  type Published,
  writeLetter,
} from "@millrace/store";
import { deadListCommand } from "../observe/dead-letter-log.ts";
import type { DispatchContext } from "../context.ts";
import type { DecodedEvent } from "../decode.ts";
import { checkHopLimit } from "../failure/hop-limit.ts";
import { finalFailure, type SendFailure } from "../failure/send-failure.ts";
import type { Cap } from "./cap.ts";

/** One event, as a router would store it for one Trigger. */
export interface Copy {
  readonly write: ChannelWrite & { readonly id: string };
  /** The event as the router read it. */
  readonly decoded: DecodedEvent;
  readonly carried: HeaderList;
  /** Whether an earlier try may have stored it, as a copy or as a dead letter. */
  readonly isRepeat: boolean;
}

/** The event is stored as a dead letter, and not as a copy. */
export interface Overflowed {
  readonly kind: "overflowed";
}

const OVERFLOWED: Overflowed = { kind: "overflowed" };

/** Stores the dead letters of one Trigger's events that are past its cap. */
export class OverflowLetters {
  readonly #context: DispatchContext;
  readonly #overflowWarning: RepeatedWarning;
  readonly #refusalWarning: RepeatedWarning;

  constructor(context: DispatchContext) {
    this.#context = context;
    this.#overflowWarning = new RepeatedWarning(context.log);
    this.#refusalWarning = new RepeatedWarning(context.log);
  }

  /** The letter that an earlier try stored. A cluster cannot be asked. */
  async find(cap: Cap, copy: Copy): Promise<Published | Overflowed | undefined> {
    const { deadLetterStore, resources } = this.#context.store;
    if (resources.settings.streamReplicas > 1) return undefined;
    const found = await deadLetterStore.findAdded(cap.binding.subscription, keyOf(cap, copy));
    return found?.kind === "stored" ? OVERFLOWED : found;
  }

  /** Undefined if the letter cannot be stored now. */
  async add(cap: Cap, copy: Copy): Promise<Published | Overflowed | undefined> {
    const { decoded, carried, isRepeat } = copy;
    const hops = decoded.meta.hops + 1;
    const failed = this.#failureOf(cap, hops);
    const key = keyOf(cap, copy);
    const letter = writeLetter({
      origin: { uid: cap.binding.revision.uid, step: undefined },
      run: decoded.run,
      content: decoded.content,
      failure: failed.failure,
      meta: { carried, hops, key },
      attempts: 0,
      time: new Date(),
    });

    const result = await this.#store(cap, letter, key);
    if (result.kind === "stored") {
      if (!result.isRepeat) this.#report(cap, copy, failed);
      this.#record(cap, decoded, failed, result.sequence);
      return OVERFLOWED;
    }
    // With no clear answer the letter may be stored. The router's next try finds that out.
    if (result.kind === "unavailable" && !isRepeat) return result;
    this.#warnOfRefusal(cap, result);
    return undefined;
  }

  /** Other letters may use up the reserve of storage. These must not, as one event can make many. */
  #store({ binding }: Cap, letter: Message, key: string): Promise<Published> {
    const { headroom, deadLetterStore } = this.#context.store;
    const bytes = letter.headers.reduce(
      (sum, [name, value]) => sum + name.length + value.length,
      letter.body.length,
    );
    return headroom.during(bytes, false, () =>
      deadLetterStore.add(binding.subscription, letter, key),
    );
  }

  #failureOf({ maxBacklog, binding, destination }: Cap, hops: number): SendFailure {
    const address = this.#context.sender.addressOf(destination);
    const why = `the backlog of ${displayName(binding.subscription)} was at its maxBacklog of ${maxBacklog}`;
    // A sink that leads back to the Broker would make the event overflow again, without end.
    return checkHopLimit(hops, address) ?? finalFailure("overflow", address, 429, why);
  }

  /** The Trigger has no copy of the event, so its record in history points at the router's. */
  #record({ binding }: Cap, decoded: DecodedEvent, { failure }: SendFailure, letter: number): void {
    const { resources, historyWriter } = this.#context.store;
    const stream = ownerOfStreamId(binding.channelUid);
    const { keepMs, index } = historyOfStream(stream, resources);
    if (keepMs === 0) return;
    const note = Buffer.from(failure.detail).toString();
    historyWriter.add({
      ...NO_ATTEMPT,
      run: decoded.run,
      reader: { ...binding.subscription, uid: binding.revision.uid, stream },
      sequence: decoded.sequence,
      storedAtMs: decoded.storedAtMs,
      timeMs: Date.now(),
      outcome: "dead",
      keys: keysOfEvent(decoded.event, index),
      particulars: { reason: failure.reason, note, letter },
    });
  }

  /** Metrics and traces count the letter as the Trigger's, although the router made it. */
  #report(cap: Cap, { decoded, carried }: Copy, failed: SendFailure): void {
    const { maxBacklog, binding, policy } = cap;
    const { subscription } = binding;
    const { event, position } = decoded;
    const info = { subscription, policy, event, attempt: 0, toSink: false, carried, position };
    const observation = this.#context.observe(info);
    observation.end({ ...failed, decision: { kind: "dead" } });
    observation.letterStored?.();
    this.#overflowWarning.warn(
      `${displayName(subscription)}: its backlog is at its maxBacklog of ${maxBacklog}, ` +
        `so further events become dead letters; see \`${deadListCommand(subscription)} --reason overflow\``,
      { subscription, maxBacklog },
    );
  }

  #warnOfRefusal({ maxBacklog, binding: { subscription } }: Cap, refusal: Published): void {
    const { maxDeadLetters } = this.#context.store.resources.settings;
    const cause =
      refusal.kind === "full" && refusal.bound === "limit"
        ? `${maxDeadLetters} are stored (--max-dead-letters); replay or purge some`
        : causeOf(refusal);
    this.#refusalWarning.warn(
      `${displayName(subscription)}: its backlog grows past its maxBacklog of ${maxBacklog}, ` +
        `as no dead letter can be stored: ${cause}`,
      { subscription, maxBacklog },
    );
  }
}

/** The key that the Trigger's delivery of the copy would have had. */
function keyOf({ binding }: Cap, { write }: Copy): string {
  return keyOfPassedOn(binding.revision.uid, binding.channelUid, write.id);
}
