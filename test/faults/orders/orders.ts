import { setTimeout as sleep } from "node:timers/promises";
import { type Defer, eventHeaders } from "../../harness/index.ts";
import { approvalOf, ITEMS, orderFlowOf } from "./flow.ts";
import { BROKEN_ORDERS, isShipped, isUndone } from "./judge.ts";
import { firstSuccessOf, type OrderLetter, type OrderRecord } from "./record.ts";
import { startShop } from "./shop.ts";

const SEND_TIMEOUT_MS = 3_000;
const PAUSE_MS = 50;
/** A late approval follows the charge by this long, so that the run is already waiting. */
const LATE_MS = 700;

/** Places orders, and approves them. Each is sent once, and its approval until it is accepted. */
export async function startOrders(defer: Defer, gateway: (pick: number) => string) {
  const records = new Map<number, OrderRecord>();
  const manifests = orderFlowOf(await startShop(defer, records));
  const sending = new Set<Promise<void>>();
  let requests = 0;
  let isStopped = false;
  defer(() => void (isStopped = true));

  async function post(address: string, type: string, data: { order: number; items?: string[] }) {
    const headers = { ...eventHeaders(`order-${data.order}`), "ce-type": type };
    const request = { method: "POST", headers, body: JSON.stringify(data) };
    try {
      const signal = AbortSignal.timeout(SEND_TIMEOUT_MS);
      const response = await fetch(`${gateway(requests++)}/${address}`, { ...request, signal });
      await response.arrayBuffer();
      return response.status === 202;
    } catch {
      return false;
    }
  }

  async function approve(record: OrderRecord) {
    record.approval = { atMs: Date.now() };
    const send = () => post("brokers/default/office", "order.approved", { order: record.order });
    while (!(await send()) && !isStopped) await sleep(PAUSE_MS);
    record.approval.acceptedAtMs = Date.now();
  }

  async function place(order: number) {
    const record: OrderRecord = { order, isAccepted: false, calls: [] };
    records.set(order, record);
    const data = { order, items: ITEMS };
    record.isAccepted = await post("sequences/default/orders", "order.placed", data);
    if (record.isAccepted && approvalOf(order) === "early") await approve(record);
  }

  function begin(work: Promise<void>) {
    sending.add(work);
    void work.then(() => sending.delete(work));
  }

  function approveLate() {
    for (const record of records.values()) {
      if (record.approval || approvalOf(record.order) !== "late") continue;
      const chargedAtMs = firstSuccessOf(record, "charge")?.atMs ?? Infinity;
      if (Date.now() > chargedAtMs + LATE_MS) begin(approve(record));
    }
  }

  return {
    manifests,

    /** Keeps up with `wanted`, and places more while a fault needs them. Returns a function that ends that. */
    placeUpTo(wanted: () => number, needsMore: () => boolean) {
      let placed = 0;
      let isPlacing = true;
      const timer = setInterval(() => {
        const isBehind = placed < wanted();
        if (isBehind) placed++;
        if (isPlacing && (isBehind || needsMore())) begin(place(records.size + 1));
        approveLate();
      }, PAUSE_MS);
      defer(() => clearInterval(timer));
      return async () => {
        isPlacing = false;
        await Promise.all(sending);
      };
    },

    /** `letters` are the dead letters, by the id of their event. */
    report(letters: Map<string, OrderLetter[]>) {
      const lettersOf = ({ order }: OrderRecord) => letters.get(`order-${order}`) ?? [];
      const where = (check: typeof isShipped) =>
        [...records.values()].filter((record) => check(record, lettersOf(record)));
      const broken = Object.entries(BROKEN_ORDERS).map(([how, check]) => ({
        how,
        found: where(check).map((record) => ({ how, ...record, letters: lettersOf(record) })),
      }));
      return {
        histories: broken.map(({ found }) => found.map((each) => JSON.stringify(each))),
        counts: {
          orders: where(({ isAccepted }) => isAccepted).length,
          ordersShipped: where(isShipped).length,
          ordersUndone: where(isUndone).length,
          ordersTimedOut: where((_record, own) => own[0]?.reason === "timeout").length,
          ...Object.fromEntries(broken.map(({ how, found }) => [how, found.length])),
        },
      };
    },
  };
}
