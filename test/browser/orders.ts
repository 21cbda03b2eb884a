import type { Page } from "playwright-core";
import { expect } from "vitest";
import { Support } from "../harness/history.ts";
import { broker, type Defer, Service, sequence, User } from "../harness/index.ts";
import { json, untilLetters, untilScheduled } from "../harness/steps.ts";
import { button, link, sees } from "./chromium.ts";

export const MARKUP = "<img src=x>";

/** The calls that fail, by path. Each order's id is its fate. */
const FAILURES: Record<string, number> = {
  "/ship/refused": 422,
  "/ship/lost": 500,
  "/ship/stuck": 422,
  "/refund/stuck": 409,
  "/fraud/risky": 403,
};

/** A flow with a step of each sort, and a run in each state that those steps add. */
export async function openOrders(defer: Defer, url: string) {
  const user = new User(url, "orders");
  const support = new Support(user);
  const api = await Service.start(defer, ({ path }) =>
    FAILURES[path] ? json({ error: `no ${MARKUP}` }, FAILURES[path]) : json({ id: 1 }),
  );
  const request = (name: string) => ({ path: `/${name}/{% id %}` });
  const call = (name: string, more = {}) => ({
    name,
    uri: api.url,
    request: request(name),
    ...more,
  });
  const undo = (name: string) => ({ undo: { request: request(name) } });
  const waitFor = { broker: "office", type: "order.approved", key: "data.order", timeout: "48h" };
  const steps = [
    call("reserve", { forEach: "data.items", ...undo("release") }),
    { name: "checks", parallel: [call("fraud"), call("quote", undo("drop"))], onFailure: "hold" },
    { name: "approval", when: "data.total > 1000", waitFor },
    call("charge", undo("refund")),
    call("ship"),
    { name: "later", delay: "3d" },
    { name: "opening", until: "data.opens" },
  ];
  await user.apply(
    broker("office"),
    sequence("fulfil", steps, { onFailure: "undo", delivery: { retry: 0 } }),
  );

  const runs: Record<string, string> = {};
  for (const id of ["fine", "large", "refused", "lost", "stuck", "risky"]) {
    const total = id === "large" ? 5000 : 5;
    const data = { order: MARKUP, total, items: ["tea", "cup"], opens: "2020-01-01T00:00:00Z" };
    runs[id] = await support.send("sequence/fulfil", id, data);
  }
  const stored = await untilLetters(user, 5);
  await untilScheduled(support, "sequence/fulfil", 2);
  const letter = (id: string, undo: string) =>
    stored.find((each) => each.run === runs[id] && each.undo === undo)!.id;
  await expect.poll(() => support.stateOf(runs.refused)).toBe("undone");

  const flow = "sequences/orders/fulfil";
  const step = (index: number) => `${flow}?step=fulfil-kn-sequence-${index}`;
  const shows = (text: string | RegExp) => (page: Page) => sees(page, text);
  /** Each view's link, and how to bring it to its fullest. */
  const views = {
    overview: ["", shows(", 2 scheduled")],
    forEach: [step(0), shows("Items at once")],
    parallel: [step(1), shows("Call quote")],
    waitFor: [step(2), shows("48h, and then the step fails")],
    listener: [
      "brokers/orders/office",
      async (page) => {
        await link(page, /listener for Ready fulfil step approval/).click();
        await sees(page, "type = order.approved");
      },
    ],
    delayed: [`runs/${runs.fine}`, shows("is due in 3d")],
    awaiting: [`runs/${runs.large}`, shows("order.approved from broker/office")],
    timedOut: [
      `runs/${runs.large}`,
      async (page) => {
        await button(page, "Time out now…").click();
        await button(page, "Time out 1 event").click();
        await button(page, "Resend from the first step…").waitFor();
      },
    ],
    undone: [
      `runs/${runs.refused}`,
      (page) => button(page, "Resend from the first step…").waitFor(),
    ],
    undoFailed: [`runs/${runs.stuck}`, shows("Some of the undos")],
    dead: [`dead/${flow}`, shows("Undo failed")],
    group: [
      "dead/subscriptions/orders/fulfil-kn-sequence-1/status/403",
      async (page) => {
        await button(page, "Preview the undo").click();
        await Promise.all([sees(page, "would have the finished"), sees(page, "fraud:")]);
      },
    ],
    unknownLetter: [`dead/${letter("lost", "unknown")}`, shows("An undo leaves that call")],
    undoneLetter: [`dead/${letter("refused", "undone")}`, shows("It cannot be replayed")],
  } satisfies Record<string, [hash: string, fill: (page: Page) => Promise<unknown>]>;
  return { api, runs, views };
}
