import { Client } from "@millrace/api";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import {
  at,
  broker,
  echo,
  eventHeaders,
  ids,
  ofType,
  ref,
  replying,
  sequence,
  startUp,
  trigger,
  User,
} from "../harness/index.ts";
import { button, link, linkTo, sees, test } from "./chromium.ts";

const ORDERS = "sequence/orders";

/** The mesh is shared with other tests, so a search keeps to this user's flow. */
const runsLink = ({ url, namespace }: User, query = "") =>
  `${url}/#/runs?in=sequences/${namespace}/orders${query}`;

const row = (page: Page, name: RegExp) =>
  page.getByRole("list", { name: "Deliveries" }).getByRole("button", { name });

async function find(page: Page, value: string) {
  await page.getByLabel("Find").fill(value);
  await page.keyboard.press("Enter");
}

/** Sends one event, and returns the link of its run. */
async function startRun(user: User, target: string, id: string, body = "{}", headers = {}) {
  const answer = await user.post(target, { ...eventHeaders(id), ...headers }, body);
  return `${user.url}/#/runs/${answer.headers.get("run-id")}`;
}

test("an order's number leads to its timeline, and to a resend", async ({
  user,
  service,
  open,
}) => {
  const charge = await service((call) =>
    call.attempt === 1
      ? { status: 503, body: "try later" }
      : echo(call, { "ce-id": `paid-${call.id}` }),
  );
  const ship = await service();
  const steps = [
    { name: "charge", ...at(charge), delivery: { retry: 2, backoffDelay: "10ms" } },
    { name: "ship", ...at(ship) },
  ];
  await user.apply(sequence("orders", steps, { history: { index: ["data.order"] } }));
  await startRun(user, ORDERS, "wanted", '{"order":1042,"card":9007199254740993}');
  await startRun(user, ORDERS, "other", '{"order":1043}');
  await user.drained(ORDERS);

  const page = await open(runsLink(user));
  await page.getByRole("heading", { name: "2 runs" }).waitFor();
  await find(page, "1042");
  await page.getByRole("heading", { name: "1 run" }).waitFor();
  await link(page, "wanted").click();

  await row(page, /^charge .* Delivered 2 attempts/).press("Enter");
  const attempts = page.getByRole("list", { name: "Attempts" }).first();
  await expect
    .poll(() => attempts.textContent())
    .toMatch(/Attempt 1 Answered 503 .*try later.*Attempt 2 Answered 200/);
  await sees(page, '"card": 9007199254740993');
  expect(await button(page, /Retry now|Cancel/).count()).toBe(0);

  await button(page, "Resend to step ship…").click();
  await sees(page, "1 event would be sent to step ship again");
  await sees(page, `millrace resend ${ORDERS} -n ${user.namespace} --step ship --run`);
  expect(ship.calls).toHaveLength(2);
  await button(page, "Resend 1 event").click();
  await sees(page, "1 event resent.");
  await row(page, /^ship resend .* Delivered/).waitFor();
  await user.drained(ORDERS);
  expect(ship.ids.toSorted()).toEqual(["paid-other", "paid-wanted", "paid-wanted"]);
  expect(charge.calls).toHaveLength(4);
});

test("a waiting event is retried, cancelled and replayed from its timeline", async ({
  user,
  service,
  open,
}) => {
  const step = await service(() => 503);
  const delivery = { retry: 5, backoffDelay: "1h", backoffMax: "1h" };
  await user.apply(sequence("orders", [{ name: "ship", ...at(step), delivery }]));
  const page = await open(await startRun(user, ORDERS, "stuck"));
  await user.send(ORDERS, "bystander");
  await sees(page, /attempt 2 is due in \d+[hm]/);

  await button(page, "Retry now").click();
  await sees(page, /attempt 3 is due in \d+[hm]/);
  await button(page, "Cancel this delivery…").click();
  await button(page, "Cancel 1 event").click();
  await sees(page, "It was cancelled while it waited.");

  await link(page, /^dead letter \d+$/).click();
  await sees(page, "Set aside at");
  expect(await page.locator("main").textContent()).not.toContain("499");
  await link(page, "See its timeline").click();

  step.behaviour = () => 202;
  await button(page, "Preview the replay").click();
  await button(page, "Replay 1 dead letter").click();
  await row(page, /^ship replay .* Delivered/).waitFor();
  await page.getByRole("status").filter({ hasText: "Done" }).waitFor();
  expect(step.ids.toSorted()).toEqual(["bystander", "stuck", "stuck", "stuck"]);

  await page.goto(linkTo(user, ORDERS, "?step=orders-kn-sequence-0"));
  await sees(page, "4 calls, 3 failed");
  await sees(page, "1 event waits for a retry");
  await link(page, "See its run").click();
  await page.getByRole("heading", { name: "bystander" }).waitFor();
});

test("a test event and the tail link to a run, which names the Triggers that matched", async ({
  user,
  service,
  open,
}) => {
  await user.apply(
    broker("hub"),
    sequence("orders", [{ name: "charge", ...at(await service(replying)) }]),
    trigger("tests", "hub", ref("Sequence", "orders"), ofType("dev.millrace.test")),
    trigger("others", "hub", at(await service()), ofType("other")),
  );
  const page = await open(linkTo(user, "broker/hub", "/events"));
  await button(page, "Start the tail").click();
  await sees(page, "Listening.");
  await button(page, "Send").click();
  const fromTail = await link(page, "timeline").first().getAttribute("href");
  await link(page, "Follow its run").click();
  expect(new URL(page.url()).hash).toBe(fromTail);

  await row(page, /^charge .* Delivered/).waitFor();
  const routed = row(page, /^hub .* Routed to 1 Trigger/);
  if ((await routed.getAttribute("aria-expanded")) === "false") await routed.click();
  const matched = page.getByRole("list", { name: "Triggers that matched" });
  expect(await matched.textContent()).toBe("tests");
});

test("runs are found by any field, state and time, and a search can be stopped", async ({
  user,
  service,
  open,
}) => {
  await user.apply(sequence("orders", [at(await service(({ id }) => (id === "bad" ? 400 : 202)))]));
  const bad = await startRun(user, ORDERS, "bad", '{"customer":{"email":"ann@example.com"}}');
  await user.send(ORDERS, ...ids(26));
  await startRun(user, ORDERS, "good", '{"customer":{"email":"bob@example.com"}}');
  await user.drained(ORDERS);
  const page = await open(runsLink(user));
  const shown = () => page.locator("tbody .main a").allTextContents();
  await button(page, "Show older runs").click();
  await page.getByRole("heading", { name: "28 runs" }).waitFor();

  await find(page, "ann@example.com");
  await link(page, "data.customer.email").click();
  await expect.poll(shown).toEqual(["bad"]);
  expect(await page.getByLabel("Field", { exact: true }).inputValue()).toBe("data.customer.email");

  await page.goto(runsLink(user));
  await page.getByLabel("State").selectOption("Dead");
  await page.getByLabel("When").selectOption("Last hour");
  await button(page, "Search").click();
  await sees(page, "--state dead --since 1h");
  await expect.poll(shown).toEqual(["bad"]);
  await page.goto(runsLink(user, "&until=2020-01-01T00:00:00Z"));
  await sees(page, "No run matches");
  await page.goto(runsLink(user, `&q=${bad.split("/").at(-1)}`));
  await expect.poll(shown).toEqual(["bad"]);

  // The request is never answered.
  await page.route("**/millrace/v1/**", (route) =>
    route.request().postData()?.includes("slow") ? undefined : route.continue(),
  );
  await find(page, "slow");
  await button(page, "Stop").click();
  await sees(page, "You stopped the search");
});

test("with history off, an old link finds where an event waits or is dead", async ({
  defer,
  service,
  open,
}) => {
  const user = new User((await startUp(defer, ["--history", "0"])).url);
  await user.apply(sequence("orders", [{ name: "charge", ...at(await service(() => 400)) }]));
  await startRun(user, ORDERS, "gone", "{}", { "ce-subject": "order/7" });
  await user.drained(ORDERS);
  await user.must(["pause", ORDERS]);
  await user.send(ORDERS, "waits");

  const page = await open(`${user.url}/#/search?id=waits`);
  await page.getByRole("row", { name: /waits .* (Waiting|Running)/ }).waitFor();
  await sees(page, "History is off (--history 0).");
  await find(page, "never sent");
  await sees(page, "No run matches");
  await page.goto(`${user.url}/#/search?subject=order%2F7`);
  await link(page, /dead letter \d+/).click();
  await sees(page, "What went wrong");
});

test("a dead letter is still found once its run is too old", async ({ user, service, open }) => {
  const history = { keep: "1s", index: ["data.order"] };
  await user.apply(sequence("orders", [at(await service(() => 400))], { history }));
  const timeline = await startRun(user, ORDERS, "old", '{"order":7}');
  await user.drained(ORDERS);
  const run = timeline.split("/").at(-1)!;
  const client = new Client({ server: user.url });
  await expect.poll(() => client.timeline(run).catch((error) => error.code)).toBe(404);

  const page = await open(runsLink(user, "&q=7"));
  await sees(page, "History is complete only from");
  await link(page, /dead letter \d+/).click();
  await link(page, "See its timeline").click();
  await sees(page, "Nothing of this run is kept");
});

test("markup in a run's data and responses stays text", async ({ user, service, open }) => {
  const markup = (where: string) => `<img src=x onerror=alert(1)><b id=planted>${where}</b>`;
  const step = await service(() => ({ status: 400, body: markup("response") }));
  await user.apply(sequence("orders", [{ name: "charge", ...at(step) }]));
  const headers = { "ce-subject": encodeURI(markup("subject")), "content-type": "text/html" };
  await startRun(user, ORDERS, "marked", markup("data"), headers);
  await user.drained(ORDERS);

  const page = await open(runsLink(user));
  const showsAsText = async (...places: string[]) => {
    for (const where of places) await sees(page, markup(where));
    expect(await page.locator("#planted, main img").count()).toBe(0);
  };
  await showsAsText("subject", "data");
  await link(page, markup("subject")).click();
  await showsAsText("response", "subject", "data");
  await page.goBack();
  await find(page, markup("search"));
  await sees(page, "No run matches");
  await showsAsText("search");
});
