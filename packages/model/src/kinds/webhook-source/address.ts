import type { Resource, ResourceName } from "../../resource/resource.ts";

export type WebhookSource = Resource<"WebhookSource">;

/** The path at which a gateway takes its requests. It is also the `source` of its events. */
export function webhookPath({ namespace, name }: Omit<ResourceName, "kind">): string {
  return `/webhooks/${namespace}/${name}`;
}
