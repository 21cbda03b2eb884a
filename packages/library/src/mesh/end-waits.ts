import { nameOf, type ResourceName } from "@millrace/model";
import { awaitDrained } from "@millrace/operations";
import { checkKeys, timeoutOf } from "../remote/arguments.ts";
import type { Gateway } from "../remote/gateway.ts";
import { commandOf } from "../remote/redelivery.ts";
import type { EndWaitsOptions, EndWaitsResult } from "../testing-types.ts";

const DRAIN_TIMEOUT_MS = 10_000;

export async function endWaits(
  gateway: Gateway,
  target: string,
  options: EndWaitsOptions = {},
): Promise<EndWaitsResult> {
  checkKeys(options, ["step", "run", "where", "timeoutMs"]);
  const { api } = gateway;
  const command = commandOf(gateway, target, options);
  const timeoutMs = timeoutOf(options, DRAIN_TIMEOUT_MS);
  const flow = gateway.nameOf(target);

  // An awaited event that the test has just sent must be heard first, or its wait would time out.
  for (const name of [...(await listenersOf(gateway, flow)), flow]) {
    await awaitDrained(api, name, timeoutMs);
  }
  const { done } = await api.retry({ ...command, scheduledOnly: true });
  return { ended: done };
}

/** Each `waitFor` hears its Broker through a Trigger that has the name of its Subscription. */
async function listenersOf({ api }: Gateway, flow: ResourceName): Promise<ResourceName[]> {
  const { subscriptions } = await api.describe(flow);
  return subscriptions.flatMap(({ resource }) =>
    resource.kind === "Subscription" && resource.spec.task?.kind === "waitFor"
      ? { ...nameOf(resource), kind: "Trigger" as const }
      : [],
  );
}
