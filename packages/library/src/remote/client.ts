import { ApiError } from "@millrace/api";
import { toHttp } from "@millrace/events";
import { describeAddressableKinds, isAddressable } from "@millrace/model";
import { awaitDrained } from "@millrace/operations";
import type {
  Client,
  Description,
  NewEvent,
  Resource,
  SendOptions,
  SentEvent,
  StepOptions,
  WaitOptions,
} from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { type Amend, apply } from "./apply.ts";
import { checkKeys, stepOf, timeoutOf } from "./arguments.ts";
import { audit } from "./audit.ts";
import { backup, resumeAll } from "./backup.ts";
import { deadLetters, purge, replay, undo } from "./dead-letters.ts";
import { remove } from "./delete.ts";
import { fromWire, toWire } from "./event.ts";
import { withPublicErrors } from "./failure.ts";
import type { Gateway } from "./gateway.ts";
import { erase, history, timeline } from "./history.ts";
import { find, tail } from "./inspect.ts";
import { presentDescription, presentResource } from "./present.ts";
import { cancel, resend, retry } from "./redelivery.ts";
import { sendWebhook } from "./webhook.ts";

export function clientOver(gateway: Gateway, amend?: Amend): Client {
  const method = <Args extends unknown[], Result>(
    operation: (gateway: Gateway, ...args: Args) => Promise<Result>,
  ): ((...args: Args) => Promise<Result>) =>
    withPublicErrors((...args) => operation(gateway, ...args));

  return {
    apply: withPublicErrors((sources, options) => apply(gateway, sources, options, amend)),
    get: method(get),
    list: method(list),
    describe: method(describe),
    wait: method(wait),
    // The compiler cannot see that the result follows the argument, as the overloads say.
    delete: method(remove) as Client["delete"],
    send: method(send),
    sendWebhook: method(sendWebhook),
    pause: withPublicErrors((target, options) => setPaused(gateway, true, target, options)),
    resume: withPublicErrors((target, options) => setPaused(gateway, false, target, options)),
    find: method(find),
    tail: method(tail),
    deadLetters: method(deadLetters),
    replay: method(replay),
    undo: method(undo),
    purge: method(purge),
    history: method(history),
    timeline: method(timeline),
    resend: method(resend),
    retry: method(retry),
    cancel: method(cancel),
    erase: method(erase),
    audit: method(audit),
    backup: method(backup),
    resumeAll: method(resumeAll),
  };
}

async function get(gateway: Gateway, target: string): Promise<Resource | undefined> {
  try {
    return presentResource(await gateway.api.summary(gateway.nameOf(target)));
  } catch (error) {
    if (error instanceof ApiError && error.code === 404) return undefined;
    throw error;
  }
}

async function list(gateway: Gateway, kind?: string): Promise<Resource[]> {
  return (await gateway.api.summaries(gateway.scopeOf(kind))).map(presentResource);
}

async function describe(gateway: Gateway, target: string): Promise<Description> {
  return presentDescription(await gateway.api.describe(gateway.nameOf(target)));
}

async function wait(
  gateway: Gateway,
  target: string,
  state: string,
  options: WaitOptions = {},
): Promise<void> {
  checkKeys(options, ["timeoutMs"]);
  const name = gateway.nameOf(target);
  const timeoutMs = timeoutOf(options);
  if (state === "ready") return gateway.awaitEffect([name], timeoutMs);
  if (state !== "drained") throw new ArgumentError('say what to wait for: "ready" or "drained"');
  await awaitDrained(gateway.api, name, timeoutMs);
}

async function send(
  gateway: Gateway,
  target: string,
  event: NewEvent,
  options: SendOptions = {},
): Promise<SentEvent> {
  checkKeys(options, ["idempotencyKey"]);
  const to = gateway.nameOf(target);
  if (to.kind === "WebhookSource") {
    throw new ArgumentError("a WebhookSource takes no events; use sendWebhook");
  }
  if (!isAddressable(to)) {
    throw new ArgumentError(`events are sent to ${describeAddressableKinds()}`);
  }
  const { idempotencyKey: key } = options;
  if (key !== undefined && !/^[ -~]+$/.test(key)) {
    throw new ArgumentError("idempotencyKey must be printable ASCII, to fit in a header");
  }

  const wire = toWire(event);
  const { headers, body } = toHttp(wire, "binary");
  const keyHeader = key === undefined ? [] : [["idempotency-key", key] as const];
  const { run } = await gateway.api.publishMessage(to, {
    headers: [...headers, ...keyHeader],
    body,
  });
  const sent = fromWire(wire);
  // Were it enumerable, a copy of the event would be sent on with `run` as an extension.
  return "run" in sent ? sent : Object.defineProperty(sent, "run", { value: run });
}

async function setPaused(
  gateway: Gateway,
  paused: boolean,
  target: string,
  options: StepOptions = {},
): Promise<void> {
  checkKeys(options, ["step"]);
  await gateway.api.setPaused({ ...gateway.nameOf(target), step: stepOf(options), paused });
}
