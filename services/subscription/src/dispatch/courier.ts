import { setTimeout as sleep } from "node:timers/promises";
import { type CloudEvent, type HeaderList, toHttp } from "@millrace/events";
import { displayName, type Route, type Target, uriOf } from "@millrace/model";
import { type Baggage, pack, type Store } from "@millrace/store";
import type { Call, HttpCaller, Response } from "./http.ts";
import { UNWANTED_BODY_BYTES } from "./reply.ts";
import { finalSetback, isSuccess, type Setback, setbackOf } from "./verdict.ts";

/** One event on its way to one target. */
export interface Errand {
  readonly event: CloudEvent;
  readonly baggage: Baggage;
  /** The same on every attempt, so that a channel stores the event once. */
  readonly key: string;
  readonly route: Route;
  readonly headers?: HeaderList;
  readonly bodyLimit?: Call["bodyLimit"];
  readonly reserve?: Call["reserve"];
  /** Whether waiting for a channel has become pointless, as after a change of policy. */
  isOutdated(): boolean;
}

export type Arrival =
  | {
      readonly kind: "taken";
      readonly response?: Response;
      /** There was somewhere to pass a reply on to, and no reply. */
      readonly endedEarly?: boolean;
    }
  /** Neither delivered nor failed: the whole delivery is to start again. */
  | { readonly kind: "interrupted" }
  | Setback;

const FIRST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 1_000;

/** Takes events to subscribers, reply addresses and sinks, inside the mesh or outside it. */
export class Courier {
  readonly #store: Store;
  readonly #http: HttpCaller;

  constructor(store: Store, http: HttpCaller) {
    this.#store = store;
    this.#http = http;
  }

  /** As `knativeerrordest` shows it. */
  addressOf(target: Target): string {
    return target.kind === "mesh" ? `nats:${this.#store.layout.address(target.to)}` : uriOf(target);
  }

  take(target: Target, errand: Errand): Promise<Arrival> {
    return target.kind === "mesh"
      ? this.#publish(target, errand)
      : this.#post(uriOf(target), errand);
  }

  async #post(url: string, errand: Errand): Promise<Arrival> {
    const { event, baggage, route, headers = [], bodyLimit = () => UNWANTED_BODY_BYTES } = errand;
    const encoded = toHttp(event, route.format);
    const message = { ...encoded, headers: [...encoded.headers, ...baggage.carried, ...headers] };

    const { timeoutMs } = route;
    const result = await this.#http.post({
      url,
      message,
      timeoutMs,
      bodyLimit,
      reserve: errand.reserve,
    });
    if (result.kind === "response" && isSuccess(result.status)) {
      return { kind: "taken", response: result };
    }
    return setbackOf(result, url, Date.now());
  }

  /** A channel that is not open yet, or a NATS that is away, is no fault of the event's. */
  async #publish(target: Target & { kind: "mesh" }, errand: Errand): Promise<Arrival> {
    const subject = this.#store.layout.address(target.to);
    const message = pack(errand.event, errand.baggage);
    const refusal = (code: number, why: string): Setback =>
      finalSetback("status", this.addressOf(target), code, `${displayName(target.to)} ${why}`);

    let fullSince: number | undefined;
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      const result = await this.#store.publish(subject, message, errand.key);
      const { kind } = result;
      if (kind === "stored") return { kind: "taken" };
      if (kind === "tooLarge") return refusal(413, "takes no message this large");
      if (kind === "full") {
        fullSince ??= performance.now();
        if (performance.now() - fullSince >= errand.route.timeoutMs) {
          const limit =
            result.bound === "limit"
              ? "--max-backlog or --max-backlog-bytes"
              : "JetStream's storage limit";
          return refusal(429, `is full (${limit})`);
        }
      }
      await sleep(waitMs);
      if (errand.isOutdated()) return { kind: "interrupted" };
    }
  }
}
