/** Webhooks, stage 2: reads the body, and checks that the provider sent it. */

import type { IncomingMessage } from "node:http";
import type { WebhookSource } from "@millrace/model";
import { type Scheme, verify } from "@millrace/webhooks";
import { type BodyLimit, headersOf, readBody } from "../http/body.ts";
import { WebhookRefusal } from "./refusal.ts";
import type { Keys, SourceKeys } from "./source-keys.ts";

/** Resolves to the body, decompressed. Nothing is decompressed before it has been verified. */
export async function readVerified(
  request: IncomingMessage,
  source: WebhookSource,
  { signature }: Scheme,
  sourceKeys: SourceKeys,
  limit: BodyLimit,
): Promise<Uint8Array> {
  if (signature === undefined) return readBody(request, headersOf(request), limit);

  // No request is refused on the word of the cache, so a secret that was just added works at once.
  const cached = sourceKeys.cached(source);
  const keys = usable(cached?.kind === "keys" ? cached : await sourceKeys.read(source));
  const proof = signature.proofOf(request);
  if (proof === undefined) throw new WebhookRefusal(401, "unsigned");

  return readBody(request, headersOf(request), limit, async (raw) => {
    let verdict = verify(signature, keys, proof, raw, Date.now());
    if (verdict === "wrongSignature") {
      const fresh = usable(await sourceKeys.read(source));
      if (fresh !== keys) verdict = verify(signature, fresh, proof, raw, Date.now());
    }
    if (verdict === "wrongSignature") throw new WebhookRefusal(401, "signature");
    if (verdict === "wrongTime") throw new WebhookRefusal(401, "timestamp");
  });
}

/** The answer is 503 so that the provider tries again. It does not name the secret to a stranger. */
function usable(keys: Keys): readonly Buffer[] {
  if (keys.kind === "missing") throw new WebhookRefusal(503, "secret");
  return keys.keys;
}
