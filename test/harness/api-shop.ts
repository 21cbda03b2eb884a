import { connect } from "@nats-io/transport-node";
import { expect } from "vitest";
import {
  broker,
  type Defer,
  endpoint,
  eventHeaders,
  eventTransform,
  ref,
  sequence,
  type Server,
  Service,
  trigger,
  User,
  webhookSource,
} from "./index.ts";

/** Markup and a control character, which every screen must show as text. */
const HOSTILE = "<b>x</b>\u001b[2J";

const RESERVE = {
  name: "reserve",
  ref: "stock",
  when: "data.total > 10",
  request: {
    method: "PUT",
    path: "/stock/{% data.sku %}/reservations",
    query: { page: 1 },
    headers: { "X-Api-Key": "plain-key" },
    json: { qty: "{% data.qty %}", gift: true, note: null },
  },
  result: { reservation: "{% $response.body.id %}" },
  delivery: { statuses: { retry: [401], fail: [404, 410] } },
};

/** One of each thing that calls an API, reshapes an event or takes a webhook. */
export function apiShopManifests(stock: { url: string }) {
  const oauth2 = {
    tokenUrl: `${stock.url}/token`,
    clientId: "shop",
    clientSecret: { secret: "payments-client" },
    scopes: ["charges", "refunds"],
  };
  const basic = { username: "shop", password: { secret: "chat-password" } };
  const expression =
    '{\n  "specversion": "1.0",\n  "id": id,\n  "type": type,\n  "source": source\n}';
  return [
    endpoint("stock", stock),
    endpoint("payments", stock, { auth: { oauth2 } }),
    endpoint("chat", { url: { secret: "chat-url" } }, { auth: { basic } }),
    eventTransform("tidy", expression, { sink: { ref: "stock" }, reply: { discard: true } }),
    sequence("orders", [
      RESERVE,
      {
        name: "charge",
        ref: "payments",
        request: { path: "/charges", form: { amount: "{% data.total %}", cents: 0 } },
        result: "charge",
      },
      { name: "tidy", ...ref("EventTransform", "tidy") },
    ]),
    broker("office"),
    trigger(
      "large",
      "office",
      { ref: "stock" },
      { filters: [{ jsonata: "data.total + 1 > 100" }], request: { text: "Order {% id %}" } },
    ),
    webhookSource("shop", ref("Sequence", "orders"), {
      provider: "hmac",
      secret: "shop-signing",
      hmac: { header: "X-Signature", prefix: "sha256=" },
      event: { subject: "{% data.order %}" },
      delivery: { retry: 3 },
    }),
  ];
}

/** Writes the record that gateways keep, so that a test can choose its times and its text. */
async function recordRefusals(mesh: Server, user: User) {
  const { uid } = (await user.get("WebhookSource", "shop")).metadata;
  const time = new Date().toISOString();
  const latest = [
    { time, cause: "signature", message: "the signature does not match" },
    { time, cause: "timestamp", message: HOSTILE },
  ];
  const nats = await connect({ servers: mesh.nats });
  const refusals = { counts: { timestamp: 1, signature: 9 }, latest };
  await nats.request(`$KV.millrace_resources.activity.${uid}`, JSON.stringify({ refusals }));
  await nats.close();
}

/**
 * The shop, with refusals, a filter error and two dead letters: `refused`, whose request got a 404,
 * and `misspelt`, whose template had no value.
 */
export async function openApiShop(defer: Defer, mesh: Server) {
  const user = new User(mesh.url, "api-shop");
  const stock = await Service.start(defer, () => ({ status: 404, body: "no such item" }));
  await user.apply(...apiShopManifests(stock));

  const send = (target: string, id: string, data: object) =>
    user.post(target, eventHeaders(id), JSON.stringify(data));
  await send("sequence/orders", "refused", { total: 20, sku: "tea/green", qty: HOSTILE });
  await send("sequence/orders", "misspelt", { total: 20, skew: "tea", qty: 1 });
  await send("broker/office", "text", { total: "many" });
  await recordRefusals(mesh, user);

  await user.drained("sequence/orders");
  const statusOf = async (kind, name) => (await user.get(kind, name)).status;
  await expect.poll(() => statusOf("Trigger", "large")).toHaveProperty("filterErrors.count", 1);
  await expect.poll(() => statusOf("WebhookSource", "shop")).toHaveProperty("refusals.counts");
  const letters = await user.deadLetters();
  const letterOf = (id: string) => letters.find(({ event }) => event.id === id);
  return { user, stock, refused: letterOf("refused"), misspelt: letterOf("misspelt") };
}
