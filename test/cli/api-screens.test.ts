import { expect } from "vitest";
import { openApiShop } from "../harness/api-shop.ts";
import { eventTransform, Process, test } from "../harness/index.ts";

/** One fact on each line, without the tree and the padding. */
const factsOf = (text: string) =>
  text.split("\n").map((line) => line.replace(/^[│├└─ ]+/, "").replace(/ {2,}/g, " "));

test("describe, get and dead show calls, transforms and webhooks", async ({ defer, mesh }) => {
  const { user, stock, refused, misspelt } = await openApiShop(defer, mesh);
  await user.store(eventTransform("lost", "$", { sink: { ref: "nowhere" } }));
  const expected = {
    "describe sequence/orders": [
      "when data.total > 10",
      "request PUT /stock/{% data.sku %}/reservations",
      "query: page=1",
      "headers: X-Api-Key",
      'json: {"qty":"{% data.qty %}","gift":true,"note":null}',
      "result data.reservation = {% $response.body.id %}",
      "statuses retry 401; fail 404, 410 (from the step)",
      "form: amount={% data.total %}, cents=0",
      "result data.charge",
      "calls eventtransform/tidy",
    ],
    "describe endpoint/chat": [
      "url from the secret chat-url",
      'auth basic, as "shop", with the secret chat-password',
    ],
    "describe endpoint/payments": [
      'auth OAuth2, as "shop", with the secret payments-client',
      "scopes charges refunds",
    ],
    "describe eventtransform/tidy": [
      '"id": id,',
      `sink service/stock at ${stock.url}`,
      "reply none; the sink's answer is discarded",
    ],
    "describe eventtransform/lost": [
      /not Ready \(SinkResolveFailed\)/,
      /^held by sink: .*"nowhere"/,
    ],
    "describe webhooksource/shop": [
      `HTTP ${mesh.url}/webhooks/api-shop/shop`,
      "provider hmac",
      "secret shop-signing",
      "event subject = {% data.order %}",
      "refused 10 requests (signature 9, timestamp 1)",
      /^\S+Z timestamp: <b>x<\/b>\\u001b\[2J$/,
      "policy retry 3 (from the source)",
    ],
    "describe trigger/large": [/^errors 1 event counted as no match .* must evaluate to a number$/],
    get: [
      /^trigger\/large in api-shop: 1 event counted/,
      /^webhooksource\/shop in api-shop: refused 10 /,
    ],
    [`dead show --id ${refused.id},${misspelt.id}`]: [
      `PUT ${stock.url}/stock/tea%2Fgreen/reservations?page=1`,
      /^cause expression: request\.path: .* it has no value/,
    ],
  };

  for (const [command, facts] of Object.entries(expected)) {
    const text = await user.must(command.split(" "));
    for (const fact of facts) {
      expect(factsOf(text)).toContainEqual(
        typeof fact === "string" ? fact : expect.stringMatching(fact),
      );
    }
    expect(text).not.toContain("plain-key");
    expect(text).not.toContain("\u001b");
  }
  expect(refused.request).toMatch(/^PUT .*\n\n\{"qty":/s);
  expect(misspelt).not.toHaveProperty("request");

  const { stderr } = await user.cli(["delete", "eventtransform/tidy"]);
  expect(stderr).toContain("sequence/orders in api-shop still refers to it");
});

test.for([
  [
    "text",
    [],
    /^Request 1: PUT \/stock\/7\?page=1\n.*authorization +\[hidden]\n.*body +9007199254740993\n/s,
  ],
  [
    "JSON",
    ["-o", "json"],
    /^\{"request":\{"method":"PUT","path":"\/stock\/7\?page=1",.*"body":"9007199254740993"}}\n$/,
  ],
] as const)(
  "listen prints a plain call as %s, and does not count a health check",
  async ([, args, printed], { defer }) => {
    const listener = new Process(["listen", "--port", "0", "--count", "1", ...args]);
    defer(() => listener.stop());
    const [, url] = await listener.printed(/Listening on (\S+)\n/, "stderr");
    const headers = { "idempotency-key": "k", authorization: "Bearer t0ken" };

    const check = await fetch(url);
    const broken = await fetch(url, { method: "POST", headers: { ...headers, "ce-id": "1" } });
    const call = await fetch(`${url}/stock/7?page=1`, {
      method: "PUT",
      headers,
      body: "9007199254740993",
    });

    expect([check.status, broken.status, call.status, await listener.exited]).toEqual([
      400, 400, 202, 0,
    ]);
    expect(listener.stdout).toMatch(printed);
    expect(listener.stdout).not.toContain("t0ken");
  },
);
