import type { HeaderList } from "@millrace/events";
import { headersOf, headerValue, type NatsClient } from "@millrace/store";
import { type Call, type CallResult, type Response, startTimeout } from "./call.ts";

/** Undefined when our own connection was lost, which says nothing about the service. */
type Answer = CallResult | undefined;

const STREAM_REFUSAL = /^\{"error":\{"code":\d+,"err_code":\d+,.*"stream":/;
const REFUSAL_BYTES = 1_024;

/** Makes requests of services on NATS, and gives their answers an HTTP status. */
export class NatsCaller {
  readonly #client: NatsClient;
  readonly #underWay = new Set<(answer: Answer) => void>();

  constructor(client: NatsClient) {
    this.#client = client;
  }

  request(subject: string, call: Call): Promise<Answer> {
    return new Promise((resolve) => {
      const finish = (answer: Answer): void => {
        clearTimeout(timer);
        this.#underWay.delete(finish);
        resolve(answer);
      };
      const timer = startTimeout(call, finish);
      this.#underWay.add(finish);

      const { headers, body } = call.message;
      void this.#client.request(subject, body, headers, call.timeoutMs).then((answer) => {
        if (typeof answer !== "string") finish(responseOf(headersOf(answer), answer.data));
        else if (answer === "noResponders") finish(refusal(503, `nobody listens on ${subject}`));
        else if (answer === "tooLarge") finish(refusal(413, "it is over NATS's max_payload"));
        else if (answer === "disconnected") finish(undefined);
      });
    });
  }

  /** Breaks off any call that is still under way. */
  close(): void {
    for (const finish of this.#underWay) finish(undefined);
  }
}

function response(status: number, headers: HeaderList, body: Uint8Array): Response {
  return { kind: "response", transport: "nats", status, headers, body, truncated: false };
}

function refusal(status: number, explanation: string): Response {
  return response(status, [], Buffer.from(explanation));
}

export function responseOf(given: HeaderList | undefined, body: Uint8Array): Response {
  if (given === undefined) return refusal(502, "the answer's NATS headers are not valid");
  const headers = given.map(([name, value]) => [name.toLowerCase(), value] as const);
  const code = headerValue(headers, "nats-service-error-code");
  const description = headerValue(headers, "nats-service-error");

  if (code === undefined && description === undefined) {
    // Where a stream listens on the subject, only the body says that nothing was stored.
    const isRefused =
      body.length < REFUSAL_BYTES && STREAM_REFUSAL.test(Buffer.from(body).toString());
    return response(isRefused ? 503 : 200, headers, body);
  }
  // A service may number its errors as it likes.
  const status = /^[1-5]\d\d$/.test(code ?? "") ? Number(code) : 500;
  return response(status, headers, body.length > 0 ? body : Buffer.from(description ?? ""));
}
