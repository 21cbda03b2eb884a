import type { ResourceName } from "@millrace/model";
import { printable } from "@millrace/model/text";
import { qualifiedName, UsageError } from "@millrace/operations";
import { sendWebhook } from "@millrace/operations/send-webhook";
import { print } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import type { ClientFlags } from "../flags.ts";
import { contentTypeOf, type EventFlags, readAttribute, readData } from "../input/events.ts";
import { hintAtRun } from "../output/run-hint.ts";

export interface WebhookFlags extends ClientFlags, EventFlags {
  readonly secrets?: string;
}

/** `send` for a WebhookSource, which takes a provider's request rather than an event. */
export async function sendToSource(
  to: ResourceName<"WebhookSource">,
  flags: WebhookFlags,
): Promise<void> {
  const { id, datacontenttype, ...others } = Object.fromEntries(
    (flags.attr ?? []).map(readAttribute),
  );
  if (Object.keys(others).length > 0) {
    throw new UsageError("for a webhooksource, --attr can set only id and datacontenttype");
  }
  const body = await readData(flags.data);
  if (body === undefined) throw new UsageError("give the request's body with --data");

  const sent = await sendWebhook(clientOf(flags), to, {
    body,
    contentType: datacontenttype ?? contentTypeOf(body),
    type: flags.type,
    id,
    secretsFolder: flags.secrets,
    secretAdvice: "name its folder with --secrets",
  });
  const what = sent.id === undefined ? "the request" : `delivery ${printable(sent.id)}`;
  if (sent.challenge !== undefined) {
    print(`${qualifiedName(to)} answered the challenge with ${printable(sent.challenge)}`);
  } else if (sent.isDuplicate) print(`${qualifiedName(to)} dropped ${what} as a duplicate`);
  else print(`${qualifiedName(to)} accepted ${what}`);
  hintAtRun(sent.run);
}
