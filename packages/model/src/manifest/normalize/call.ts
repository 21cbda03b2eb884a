import { isTemplate } from "@millrace/expressions/syntax";
import { type CallSpec, callOf } from "../../policy/call.ts";
import type { DeliverySpec } from "../../policy/spec.ts";
import { warnOfForeignPlaceholders } from "./placeholders.ts";
import { at, type Site, warn } from "./warnings.ts";

export function normalizeCall(
  written: CallSpec & { readonly delivery?: Pick<DeliverySpec, "onNoReply"> },
  site: Site,
): CallSpec {
  const { request, result, delivery } = written;
  const keeper = request ? "request" : result && "result";
  if (keeper && delivery?.onNoReply !== undefined) {
    warn(
      at(site, "delivery", "onNoReply"),
      `has no effect beside "${keeper}", which needs no reply`,
    );
  }
  for (const [name, value] of Object.entries(request?.headers ?? {})) {
    if (!/^(?:proxy-)?authorization$/i.test(name) || isTemplate(value)) continue;
    const advice = "set it on an Endpoint, from a secret";
    warn(at(site, "request", "headers", name), `is stored and shown as plain text; ${advice}`);
  }
  warnOfForeignPlaceholders({ request, result }, site);
  return callOf(written);
}
