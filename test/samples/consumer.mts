// A user's program, which is checked and run against the installed package.
import { type Client, createClient, RefusedError } from "millrace/client";
import { type CloudEvent, startMesh } from "millrace/testing";

async function deliver(): Promise<string> {
  await using mesh = await startMesh();
  const shop = await mesh.service("shop", () => {});
  await mesh.service("unused", (event) => ({ ...event, type: "order.charged" }));
  await mesh.api("stock", ({ path }) => ({ status: 200, headers: { location: path }, body: {} }));
  await mesh.apply({
    yaml: `
      apiVersion: flows.knative.dev/v1
      kind: Sequence
      metadata: { name: orders }
      spec: { steps: [{ ref: shop }] }`,
  });

  const client: Client = createClient({ server: mesh.url });
  await client.send("sequence/orders", { type: "order.placed", data: 9007199254740993n });
  const event: CloudEvent = await shop.next();
  const refusal: unknown = await mesh.describe("sequence/other").catch((error: unknown) => error);
  return `${event.type} ${String(event.data)} ${refusal instanceof RefusedError && refusal.status}`;
}

export const result: string = await deliver();

/** Were the types to decay to `any`, these would stop being errors. */
export async function mistakes(client: Client): Promise<void> {
  // @ts-expect-error -- an event needs a type
  await client.send("sequence/orders", { data: 1 });
  // @ts-expect-error -- prune takes a label selector
  await client.apply({ file: "flows" }, { strict: true, prune: true });
  // @ts-expect-error -- only a deletion by file has a result
  await client.delete("sequence/orders").then(({ deleted }) => deleted);
  await client.delete({ file: "flows" }).then(({ deleted }) => deleted);
  // @ts-expect-error -- there is no such state
  await client.wait("sequence/orders", "empty");
  // @ts-expect-error -- there is no such filter
  await client.purge({ status: 500 });
}
