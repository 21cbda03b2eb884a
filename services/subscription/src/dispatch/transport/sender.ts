import { setTimeout as sleep } from "node:timers/promises";
import type { Evaluator } from "@millrace/expressions";
import { channelAt, displayName, type Target, uriOf } from "@millrace/model";
import { causeOf, pack, type Store } from "@millrace/store";
import { finalFailure, type SendFailure } from "../failure/send-failure.ts";
import type { HttpCaller } from "./http.ts";
import type { SendOptions, SendRequest, SendResult } from "./send.ts";
import { ServiceCaller } from "./service-caller.ts";
import { Transformer } from "./transformer.ts";

const FIRST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 1_000;

/** Sends events to subscribers, reply addresses and sinks, inside the mesh or outside it. */
export class Sender {
  readonly #store: Store;
  readonly #services: ServiceCaller;
  readonly #transformer: Transformer;

  constructor(store: Store, http: HttpCaller, evaluator: Evaluator) {
    this.#store = store;
    this.#services = new ServiceCaller(http, store.jetStream.client);
    this.#transformer = new Transformer(evaluator, () => store.sizes, this.send.bind(this));
  }

  /** As `knativeerrordest` shows it. */
  addressOf(target: Target): string {
    return target.kind === "mesh" ? `nats:${this.#store.layout.address(target.to)}` : uriOf(target);
  }

  send(target: Target, request: SendRequest, options: SendOptions): Promise<SendResult> {
    if (target.kind === "mesh") return this.#publish(target, request);
    if (target.kind === "transform") return this.#transformer.send(target, request, options);
    return this.#services.call(target, request, options);
  }

  /** Breaks off any call that is still under way. */
  close(): Promise<void> {
    return this.#services.close();
  }

  /** Waits while the channel is not open yet or NATS is away, since neither is the event's fault. */
  async #publish(target: Target & { kind: "mesh" }, request: SendRequest): Promise<SendResult> {
    const { layout, resources, writer, runs } = this.#store;
    const { to, brokerUid } = target;
    const subject = brokerUid ? layout.consumerSubject(brokerUid, brokerUid) : layout.address(to);
    const message = runs.passOn(pack(request.event, request.meta), request.key, request.run);
    const refusal = (code: number, why: string): SendFailure =>
      finalFailure("status", this.addressOf(target), code, `${displayName(target.to)} ${why}`);

    let fullSince: number | undefined;
    for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
      const uid = brokerUid ?? channelAt(resources, to)?.metadata.uid;
      const result = await writer.publish({ uid, subject, message, id: request.key });
      const { kind } = result;
      if (kind === "stored") {
        return { kind: "accepted", outputs: [{ stream: uid ?? "", sequence: result.sequence }] };
      }
      if (kind === "tooLarge") return refusal(413, "takes no message this large");
      if (kind === "full") {
        fullSince ??= performance.now();
        if (performance.now() - fullSince >= request.route.timeoutMs) {
          const limit =
            result.bound === "limit" ? "--max-backlog or --max-backlog-bytes" : causeOf(result);
          return refusal(429, `is full (${limit})`);
        }
      }
      await sleep(waitMs);
      if (request.isOutdated()) return { kind: "interrupted" };
    }
  }
}
