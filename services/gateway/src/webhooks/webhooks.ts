import type { IncomingMessage, ServerResponse } from "node:http";
import { dataSettingOf } from "@millrace/events";
import type { Evaluator } from "@millrace/expressions";
import { entryOf, type WebhookSource } from "@millrace/model";
import type { BodyBudget, ReadinessProbe } from "@millrace/runtime";
import type { Mesh } from "@millrace/store";
import { dataOf, deliveryOf, schemeOf, withoutCredentials } from "@millrace/webhooks";
import type { Credentials } from "../access/guard.ts";
import { INGRESS_ROUTES } from "../access/route-table.ts";
import type { FastPath } from "../http/app.ts";
import type { BodyLimit } from "../http/body.ts";
import { toApiError } from "../http/failure.ts";
import { authenticator } from "../ingress/authenticate.ts";
import { messageIdsOf } from "../ingress/idempotency.ts";
import { type OnAnswer, refuse } from "../ingress/ingress.ts";
import { checkAllStored } from "../ingress/publish.ts";
import { receiptHeaders } from "../ingress/receipt.ts";
import { type Composed, compose } from "./compose.ts";
import { causeOf, type RefusalCause, WebhookRefusal } from "./refusal.ts";
import { cachedSource, confirmedSource, resolveSourceName, type SourceName } from "./resolve.ts";
import type { SourceKeys } from "./source-keys.ts";
import { readVerified } from "./verified-body.ts";

interface Parts extends Credentials {
  readonly probe: ReadinessProbe;
  readonly evaluator: Evaluator;
  readonly budget: BodyBudget;
  readonly sourceKeys: SourceKeys;
  readonly onAnswer: OnAnswer;
  readonly onRefusal: (source: WebhookSource, cause: RefusalCause) => void;
}

interface Answer {
  readonly headers: Readonly<Record<string, string | number>>;
  readonly body?: string;
}

/** The body is empty, because Slack would show any text to the user who typed a command. */
const EMPTY_BODY = { "content-length": 0 };
const CHALLENGE_HEADERS = { "content-type": "text/plain; charset=utf-8" };
const REFUSAL_HEADERS = { allow: "POST" };
/** Some senders give a basic password only after they have been asked for one. */
const ASK_FOR_TOKEN = { ...REFUSAL_HEADERS, "www-authenticate": 'Basic realm="millrace", Bearer' };

/**
 * Takes providers' requests for WebhookSources, in four stages: resolve, verify, compose and
 * publish. As in ordinary ingress, a stage refuses a request by throwing an `ApiError`, and the
 * answer is a success only once JetStream has stored the event.
 */
export function webhooks({ store, log }: Mesh, parts: Parts): FastPath {
  const { probe, evaluator, budget, sourceKeys, onAnswer, onRefusal } = parts;
  const ofUnverified = authenticator(parts, INGRESS_ROUTES.unverifiedWebhook);
  const ofVerified = authenticator(parts, INGRESS_ROUTES.verifiedWebhook);

  function handle(request: IncomingMessage, response: ServerResponse): boolean {
    const name = resolveSourceName(request.url ?? "");
    if (name) void answer(name, request, response);
    return name !== undefined;
  }

  async function answer(
    name: SourceName,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    let source: WebhookSource | undefined;
    try {
      const found = cachedSource(store, name) ?? (await confirmedSource(store, name, probe));
      source = found;
      const authenticate = found.spec.provider === "none" ? ofUnverified : ofVerified;
      const keyOwner = authenticate?.(request, name);
      if (request.method !== "POST") throw new WebhookRefusal(405, "method");
      const { headers, body } = await budget.during((reserve) =>
        accept(name, found, request, reserve, keyOwner),
      );
      response.writeHead(200, headers).end(body);
    } catch (error) {
      const failure = toApiError(error, log);
      const asksForToken = failure.code === 401 && source?.spec.provider === "token";
      refuse(response, failure, asksForToken ? ASK_FOR_TOKEN : REFUSAL_HEADERS);
      if (source) onRefusal(source, causeOf(failure));
    }
    if (request.method === "POST") onAnswer(name, response.statusCode);
  }

  async function accept(
    name: SourceName,
    source: WebhookSource,
    request: IncomingMessage,
    reserve: BodyLimit["reserve"],
    keyOwner: string | undefined,
  ): Promise<Answer> {
    const { sizes } = store;
    const scheme = schemeOf(source.spec);
    const limit = { bytes: sizes.dataBytes, setting: dataSettingOf(sizes), reserve };
    const body = await readVerified(request, source, scheme, sourceKeys, limit);

    const delivery = deliveryOf(scheme, request, dataOf(body, request.headers["content-type"]));
    const { challenge } = delivery;
    if (challenge !== undefined) return { headers: CHALLENGE_HEADERS, body: challenge };
    const head = withoutCredentials(scheme, request);
    return publish(name, await compose(source, delivery, head, sizes, evaluator), keyOwner);
  }

  /** The Channel's stream remembers message ids for the source's `dedupe`, and drops a repeat. */
  async function publish(
    name: SourceName,
    { message, deliveryId }: Composed,
    keyOwner: string | undefined,
  ): Promise<Answer> {
    const channel = entryOf(name);
    const uid = store.resources.get(channel)?.metadata.uid;
    const subject = store.layout.address(channel);
    const id =
      deliveryId === undefined ? undefined : messageIdsOf(subject, deliveryId, keyOwner)(0);
    const result = await store.writer.publish({ uid, subject, message, id, isNew: true });
    checkAllStored(store, name, [result]);
    return { headers: Object.assign(receiptHeaders(uid, [result]), EMPTY_BODY) };
  }

  return handle;
}
