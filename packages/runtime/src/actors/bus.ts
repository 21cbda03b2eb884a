import type { NatsConnection } from "@nats-io/transport-node";
import { Packr } from "msgpackr";
import type { Log } from "../log/log.ts";

const VERSION = 1;

/** No extension types, so that any msgpack library can read the traffic. */
const PLAIN_MSGPACK = { useRecords: false, skipValues: [undefined] };

/** Carries messages between actors, at most once, as msgpack over core NATS. */
export class ActorBus {
  readonly #nats: NatsConnection;
  readonly #log: Log;
  readonly #packr = new Packr(PLAIN_MSGPACK);

  constructor(nats: NatsConnection, log: Log) {
    this.#nats = nats;
    this.#log = log;
  }

  send(subject: string, message: object): void {
    if (this.#nats.isClosed()) return;
    this.#nats.publish(subject, this.#packr.pack({ version: VERSION, ...message }));
  }

  /** Returns a function that stops listening. */
  listen<Message>(
    subject: string,
    receive: (message: Message, subject: string) => void,
  ): () => void {
    const subscription = this.#nats.subscribe(subject, {
      callback: (error, delivered) => {
        if (error) return;
        try {
          const { version, ...message } = this.#packr.unpack(delivered.data) as {
            version: unknown;
          };
          if (version !== VERSION) throw new Error(`its version is not ${VERSION}`);
          receive(message as Message, delivered.subject);
        } catch (err) {
          this.#log.warn({ err }, `dropped an unreadable message on ${subject}`);
        }
      },
    });
    return () => subscription.unsubscribe();
  }
}
