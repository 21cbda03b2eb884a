import type { Page } from "playwright-core";
import { expect } from "vitest";
import {
  at,
  channel,
  echo,
  eventHeaders,
  replying,
  sequence,
  subscription,
} from "../harness/index.ts";
import { button, link, linkTo, sees, test } from "./chromium.ts";

const ORDERS = "sequence/orders";

/** Presses Tab until the focus is on something with this text. */
async function tabTo(page: Page, text: RegExp) {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    const focused = await page.evaluate(
      () => document.activeElement?.closest("a, button")?.textContent,
    );
    if (text.test(focused ?? "")) return;
  }
  throw new Error(`Tab never reaches ${text}`);
}

test("a failure appears, and its dead letter is mended and replayed", async ({
  user,
  service,
  open,
}) => {
  const charge = await service((call) =>
    call.body.includes("EURO") ? { status: 422, body: "unknown currency" } : echo(call),
  );
  const ship = await service();
  await user.apply(
    sequence("orders", [
      { name: "charge", ...at(charge) },
      { name: "ship", ...at(ship) },
    ]),
  );
  const page = await open(user.url);
  await link(page, ORDERS).waitFor();
  let loads = 0;
  page.on("load", () => loads++);

  const data = '{"customer":9007199254740993,"currency":"EURO"}';
  await user.post(ORDERS, eventHeaders("order-1"), data);
  const card = page.getByRole("article").filter({ hasText: user.namespace });
  await card.getByRole("link", { name: "1 event failed for good" }).click();
  await sees(page, "Answered 422");
  await link(page, "sequence/orders step charge").click();
  await link(page, "order-1").click();
  await sees(page, '"customer": 9007199254740993');
  await sees(page, "unknown currency");

  const field = page.getByLabel("Data to send");
  const mended = (await field.inputValue()).replace("EURO", "EUR");
  await field.fill(mended);
  await button(page, "Preview the replay").click();
  await sees(page, "1 dead letter would be replayed with new data to step charge");
  await sees(page, `--data '${mended}' --server`);
  expect(charge.calls).toHaveLength(1);

  await button(page, "Replay 1 dead letter").click();
  await sees(page, "1 dead letter replayed");
  await expect
    .poll(() => ship.calls.map(({ id, body }) => [id, String(body)]))
    .toEqual([["order-1", '{"customer":9007199254740993,"currency":"EUR"}']]);
  await link(page, "This step's dead letters").click();
  await sees(page, "No dead letters");
  expect(loads).toBe(0);
});

test("a group is replayed alone, and the command beside the button works", async ({
  user,
  service,
  open,
}) => {
  const step = await service(({ id, attempt }) => (attempt > 1 ? 202 : id === "odd" ? 400 : 422));
  await user.apply(sequence("orders", [{ name: "charge", ...at(step) }]));
  await user.send(ORDERS, "a", "b", "odd");
  const page = await open(`${user.url}/#/dead/sequences/${user.namespace}/orders`);
  await sees(page, "3 dead letters, by step and error");
  await page.getByRole("row", { name: "Answered 422" }).getByRole("link").click();

  const command = await page.getByText("millrace dead replay").locator("..").textContent();
  // The response is empty, and so is the cause, which a shell needs in quotes.
  const words = command!.split(" ").map((word) => (word === "''" ? "" : word));
  expect(await user.must(words.slice(1))).toBe("2 dead letters would be replayed\n");
  await button(page, "Preview the replay").click();
  await sees(page, "2 dead letters would be replayed");
  await user.send(ORDERS, "late");
  await sees(page, "3 dead letters, the newest first");
  await button(page, "Replay 2 dead letters").click();
  await sees(page, "1 dead letter, the newest first");

  await button(page, "Preview the replay").click();
  await button(page, "Replay 1 dead letter").click();
  await sees(page, "None is left");
  await expect.poll(() => step.ids.slice(4).toSorted()).toEqual(["a", "b", "late"]);
});

test("by keyboard, a step shows its policy, and is paused and resumed", async ({
  user,
  service,
  open,
}) => {
  const [first, second] = await Promise.all([service(replying), service()]);
  const steps = [
    { name: "validate", ...at(first) },
    { name: "charge", ...at(second), delivery: { retry: 2 } },
  ];
  await user.apply(sequence("orders", steps, { delivery: { backoffDelay: "1s" } }));
  const page = await open(linkTo(user, ORDERS));
  await link(page, /charge/).waitFor();

  await tabTo(page, /charge/);
  await page.keyboard.press("Enter");
  await sees(page, "after 3 attempts, with 3s of waits between them");
  for (const name of ["retry 2 the step", "backoffDelay 1s the flow", "timeout 5m the default"]) {
    await page.getByRole("row", { name }).waitFor();
  }
  await sees(page, `millrace pause ${ORDERS} -n ${user.namespace} --step charge`);

  await tabTo(page, /Pause the step/);
  await page.keyboard.press("Enter");
  await link(page, /Paused charge/).waitFor();
  await user.send(ORDERS, "held");
  await link(page, /Ready validate 0\.\d calls\/s/).waitFor();
  await link(page, /Paused charge .* 1 waiting/).waitFor();
  expect(second.ids).toEqual([]);

  // The focus has stayed on the button through those polls.
  await page.keyboard.press("Space");
  await link(page, /Ready charge/).waitFor();
  await expect.poll(() => second.ids).toEqual(["held"]);
});

test("a test event is sent as typed, and the tail shows it", async ({ user, service, open }) => {
  const reader = await service();
  await user.apply(channel("news"), subscription("reader", "news", at(reader)));
  const page = await open(linkTo(user, "channel/news", "/events"));
  await button(page, "Start the tail").click();
  await sees(page, "Listening.");

  await page.getByLabel("Type").fill("news.flash");
  await page.getByLabel("Data").fill('{"n": 9007199254740993}');
  await button(page, "Send").click();
  await page
    .getByRole("listitem")
    .filter({ hasText: /news\.flash.*9007199254740993/ })
    .waitFor();
  await expect
    .poll(() => reader.calls.map(({ headers, body }) => [headers["ce-type"], String(body)]))
    .toEqual([["news.flash", '{"n": 9007199254740993}']]);
  await sees(page, `Accepted as ${reader.ids[0]}`);
});

test("markup in an event, a response and a message stays text", async ({ user, service, open }) => {
  const markup = (where: string) => `<img src=x onerror=alert(1)><b id=planted>${where}</b>`;
  const step = await service(() => ({ status: 400, body: markup("response") }));
  await user.apply(sequence("orders", [{ name: "charge", ...at(step) }]));
  const page = await open(linkTo(user, ORDERS, "/events"));
  const showsAsText = async (...places: string[]) => {
    for (const where of places) await sees(page, markup(where));
    expect(await page.locator("#planted, main img").count()).toBe(0);
  };

  await button(page, "Start the tail").click();
  await sees(page, "Listening.");
  const headers = { "ce-subject": encodeURI(markup("subject")), "content-type": "text/html" };
  await user.post(ORDERS, { ...eventHeaders("marked"), ...headers }, markup("data"));
  await showsAsText("subject", "data");
  await link(page, "Its dead letters").click();
  await showsAsText("response");
  await link(page, "step charge").click();
  await showsAsText("subject", "response");
  await link(page, "marked").click();
  await showsAsText("subject", "response", "data");

  // The gateway quotes the time that it refuses, and no field of the page would send one.
  await page.goto(linkTo(user, ORDERS, "/events"));
  await page.route("**/sequences/**", (route) => {
    const [event] = route.request().postDataJSON();
    return route.continue({ postData: [{ ...event, time: "<b id=planted>" }] });
  });
  await button(page, "Send").click();
  await page.getByRole("alert").filter({ hasText: "<b id=planted>" }).waitFor();
  await showsAsText();
});
