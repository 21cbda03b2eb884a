import type { Page } from "playwright-core";
import { expect } from "vitest";
import { BATCH, jsonEvent } from "../harness/events.ts";
import {
  at,
  type Behaviour,
  broker,
  channel,
  type Defer,
  echo,
  endpoint,
  eventHeaders,
  ofType,
  parallel,
  pingSource,
  ref,
  replying,
  Service,
  sequence,
  subscription,
  trigger,
  User,
} from "../harness/index.ts";
import { button, link, sees } from "./chromium.ts";

const DECLINED = '{"error": "unknown currency EURO"}';

/** A mesh with one of each kind, which can be given one of each trouble. */
export async function openShop(defer: Defer, url: string, triggers: number) {
  const [user, billing] = [new User(url), new User(url, "billing")];
  const start = (behaviour?: Behaviour) => Service.start(defer, behaviour);
  const [fine, charge, ship, enrich] = await Promise.all([1, 2, 3, 4].map(() => start(replying)));
  const sink = await start();
  const steps = [
    { name: "validate", ...at(fine) },
    { name: "charge", ref: "payments", delivery: { retry: 2, backoffDelay: "10ms" } },
    { name: "ship", ...at(ship), delivery: { retryFor: "1h", concurrency: 8 } },
  ];
  const branches = [
    { name: "email", filter: at(enrich), subscriber: at(sink) },
    { name: "warehouse", subscriber: at(fine), reply: ref("Channel", "audit") },
  ];
  const welcome = [
    { name: "enrich", ...at(enrich) },
    { name: "greet", ...at(sink) },
  ];
  const archive = await start();
  const exporting = [
    { name: "warehouse-inventory-export-europe-primary", subscriber: at(archive) },
    { name: "warehouse-inventory-export-europe-standby", subscriber: at(sink) },
    { subscriber: { uri: `${sink.url}/reports/daily` }, reply: ref("Channel", "audit") },
  ];
  const exports = (all: object[]) =>
    parallel("exports", all, { delivery: { deadLetterSink: at(sink) } });
  await Promise.all([
    user.apply(
      exports([...exporting, { name: "ftp", subscriber: { uri: `${sink.url}/ftp` } }]),
      endpoint("payments", charge),
      sequence("orders", steps, {
        delivery: { timeout: "10s" },
        history: { index: ["data.order"] },
      }),
      sequence("sign-ups", welcome),
      parallel("notify", branches),
      channel("audit"),
      subscription("archive", "audit", at(sink)),
      pingSource("nightly-report", at(sink), { schedule: "0 3 * * *" }),
    ),
    billing.apply(
      broker("invoices"),
      ...Array.from({ length: triggers }, (_, index) =>
        trigger(`customer-${index}`, "invoices", at(sink), ofType(`invoice.${index}`)),
      ),
    ),
  ]);

  let placed = 0;
  async function order(amount: number, target = "sequence/orders") {
    const events = Array.from({ length: amount }, () => {
      const data = { order: ++placed, total: 4999, currency: placed % 4 ? "EUR" : "EURO" };
      return jsonEvent(`e-${placed}`, { type: "order.placed", subject: `order-${placed}`, data });
    });
    expect(await user.post(target, BATCH, JSON.stringify(events))).toMatchObject({ status: 202 });
  }

  async function goWrong() {
    charge.behaviour = (call) =>
      call.body.includes("EURO") ? { status: 422, body: DECLINED } : echo(call);
    ship.behaviour = () => ({ status: 503, body: "the warehouse is closed" });
    enrich.behaviour = () => 202;
    await Promise.all([
      user.store(sequence("refunds", [{ name: "pay-back", ref: "refunder" }])),
      billing.must(["pause", "trigger/customer-1"]),
      order(120),
      order(3, "sequence/sign-ups"),
    ]);
    await expect
      .poll(() => user.delivering("Sequence", "orders"))
      .toMatchObject({ status: "False" });

    // A binary letter that a sink takes, and a paused branch that an edit then takes out.
    archive.behaviour = () => ({ status: 400, body: "no warehouse 7 in region 12" });
    await user.must(["pause", "parallel/exports", "--step", "ftp"]);
    const headers = { ...eventHeaders("stock-1"), "content-type": "application/protobuf" };
    await user.post("parallel/exports", headers, "\n\x06Leiden\x10\r\x1a\x04EURO");
    await user.store(exports(exporting));
  }
  return { order, goWrong };
}

const CHARGE = "default/orders-kn-sequence-1";

/** Each view of a shop that has gone wrong: its link, and how to bring it to its fullest. */
export const VIEWS: Record<string, [hash: string, fill: (page: Page) => Promise<unknown>]> = {
  overview: ["", (page) => sees(page, "for want of a reply")],
  sequence: ["sequences/default/orders", (page) => link(page, /Failing ship/).waitFor()],
  step: ["sequences/default/orders?step=orders-kn-sequence-2", (page) => sees(page, "Gives up")],
  unready: ["sequences/default/refunds", (page) => sees(page, "kind: Endpoint")],
  parallel: ["parallels/default/notify", (page) => link(page, /warehouse/).waitFor()],
  edited: ["parallels/default/exports", (page) => link(page, /former branch/).waitFor()],
  endpoint: ["endpoints/default/payments", (page) => sees(page, "It holds no events")],
  broker: ["brokers/billing/invoices?step=customer-1", (page) => sees(page, "type = invoice.1")],
  ping: ["pingsources/default/nightly-report", (page) => sees(page, "0 3 * * *")],
  events: [
    "sequences/default/sign-ups/events",
    async (page) => {
      await button(page, "Start the tail").click();
      await sees(page, "Listening.");
      await button(page, "Send").click();
      await page.getByRole("listitem").first().waitFor();
      await page.getByLabel("Data").fill('{"a":1,}');
    },
  ],
  audit: ["audit", (page) => sees(page, "the newest first")],
  dead: ["dead", (page) => sees(page, "unknown currency")],
  group: [
    `dead/subscriptions/${CHARGE}/status/422`,
    async (page) => {
      await button(page, "Preview the replay").click();
      await Promise.all([sees(page, "would be replayed"), sees(page, "unknown currency")]);
    },
  ],
  letter: ["dead/1", (page) => sees(page, "The event")],
  successor: [
    "dead/2",
    async (page) => {
      await button(page, "Preview the replay").click();
      await button(page, "Replay 1 dead letter").click();
      await sees(page, "This event failed again");
    },
  ],
  binary: [
    "runs?q=stock-1",
    async (page) => {
      await link(page, "stock-1").click();
      await link(page, /dead letter \d+/).click();
      await sees(page, "The dead-letter sink has taken it");
      await page.getByLabel("Data to send").fill(String.raw`\x0a\x06Leiden\x10\r\x1a\x04EUR`);
      await button(page, "Preview the replay").click();
      await button(page, "Replay 1 dead letter").waitFor();
    },
  ],
  taken: [
    "dead/parallels/default/exports",
    async (page) => {
      await link(page, "europe-primary").click();
      await page.getByRole("row", { name: "Taken by the sink" }).waitFor();
    },
  ],
  runs: ["runs", (page) => sees(page, "The newest 25 runs")],
  unmatched: [
    "runs?q=4999&since=2020-01-01T00:00:00Z&in=sequences/default/orders",
    (page) => link(page, "data.total").waitFor(),
  ],
  run: [
    "runs?q=119",
    async (page) => {
      await link(page, "order-119").click();
      await button(page, /^charge/).click();
      await button(page, "Resend to step charge…").click();
      await button(page, "Resend 1 event").waitFor();
    },
  ],
};

export async function goTo(page: Page, hash: string) {
  await page.goto(`${new URL(page.url()).origin}/#/${hash}`);
}
