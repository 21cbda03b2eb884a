import { readFileSync } from "node:fs";
import { join } from "node:path";
import Stripe from "stripe";
import { expect } from "vitest";
import { json } from "../harness/api.ts";
import { ROOT, type Service, type User } from "../harness/index.ts";
import { test } from "../harness/secrets.ts";

const SECTIONS = readFileSync(join(ROOT, "docs/recipes.md"), "utf8").split(/^## /m);

function blockOf(title: string, language: string) {
  const section = SECTIONS.find((each) => each.startsWith(title))!;
  return new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "ms").exec(section)![1];
}

/** Applies a recipe, with a stand-in in the place of each host that it names. */
async function applyRecipe(user: User, title: string, api: Service) {
  const stdin = blockOf(title, "yaml").replaceAll(/https:\/\/\w+\.example\.com/g, api.url);
  expect(stdin).not.toContain("https://");
  await user.must(["apply", "-f", "-", "--wait"], { stdin });
}

/** The arguments of a recipe's command, as a shell would split them. */
const argumentsOf = (title: string) =>
  [...blockOf(title, "sh").matchAll(/'(.*?)'|(\S+)/g)]
    .slice(1)
    .map(([, quoted, word]) => quoted ?? word);

const seenBy = ({ calls }: Service) =>
  calls.map(({ method, path, body }) => `${method} ${path} ${String(body)}`.trim());

test("Stripe into a flow", async ({ mesh, user, service }) => {
  const secret = "whsec_recipe";
  await mesh.put("stripe-signing", secret);
  const shop = await service(() => json({ id: 1042, needsShipping: true }));
  await applyRecipe(user, "Stripe", shop);

  for (const payment_status of ["unpaid", "paid"]) {
    const object = { payment_status, client_reference_id: "1042", amount_total: 900 };
    const body = JSON.stringify({
      id: `evt_${payment_status}`,
      type: "checkout.session.completed",
      data: { object },
    });
    const headers = {
      "content-type": "application/json",
      "stripe-signature": Stripe.webhooks.generateTestHeaderString({ payload: body, secret }),
    };
    expect(await user.post("webhook/stripe", headers, body)).toMatchObject({ status: 200 });
  }
  for (const target of ["webhooksource/stripe", "broker/payments", "sequence/paid"])
    await user.drained(target);

  expect(seenBy(shop)).toEqual([
    'PATCH /api/orders/1042 {"state":"paid","cents":900}',
    'POST /api/shipments {"order":1042}',
  ]);
});

test("GitHub to a chat message", async ({ mesh, user, service }) => {
  const chat = await service();
  await mesh.put("github-signing", "a secret for the recipe");
  await mesh.put("chat-url", `${chat.url}/hook`);
  await applyRecipe(user, "GitHub", chat);

  await user.must(argumentsOf("GitHub").map((word) => (word === "secrets" ? mesh.folder : word)));

  await expect.poll(() => seenBy(chat)).toEqual(['POST /hook {"text":"ada merged #7: Add tea"}']);
});

test("a REST API behind OAuth2", async ({ mesh, user, service }) => {
  await mesh.put("crm-client", "a secret for the recipe");
  let isKnown = false;
  const crm = await service(({ method, path, headers }) => {
    if (path === "/oauth/token") return json({ access_token: "the-crm-token", expires_in: 3_600 });
    if (headers.authorization !== "Bearer the-crm-token") return 401;
    if (method === "POST") isKnown = true;
    return isKnown ? json({}) : 404;
  });
  await applyRecipe(user, "A REST API", crm);

  for (const _time of ["first", "second"]) {
    await user.must(argumentsOf("A REST API"));
    await user.drained("sequence/signups");
  }

  expect(seenBy(crm)).toEqual([
    "POST /oauth/token grant_type=client_credentials&scope=contacts",
    "GET /v2/contacts/ada%40example.com",
    'POST /v2/contacts {"email":"ada@example.com","name":"ada@example.com"}',
    "GET /v2/contacts/ada%40example.com",
  ]);
});
