import { broker, sequence } from "../../harness/index.ts";

export const DELAY_MS = 1_000;
export const TIMEOUT_MS = 8_000;
export const ITEMS = ["a", "b", "c", "d"];

// Every trait of an order is computed from its number, as an event's is.

/** Whether the awaited event is sent before the run reaches its step, after that, or not at all. */
export function approvalOf(order: number) {
  if (order % 8 === 7) return "never";
  return order % 2 === 0 ? "early" : "late";
}

/** The call that the shop refuses for good, if there is one. */
export function refusalOf(order: number) {
  if (order % 7 === 3) return "reserve/b";
  return order % 5 === 0 ? "ship" : undefined;
}

/** Its fraud check fails once, and the wait is long enough for the step to store the event again. */
export const needsRetry = (order: number) => order % 3 === 1;

/** A flow with each step that waits, fans out or undoes, and the Broker of its awaited events. */
export function orderFlowOf(uri: string) {
  const call = (name: string, path = name, more = {}) => ({
    name,
    uri,
    request: { path: `/{% data.order %}/${path}`, ...more },
  });
  const undo = { request: { path: "/{% data.order %}/undo/{% $result.id %}" } };
  const awaited = { broker: "office", type: "order.approved", key: "data.order" };
  const steps = [
    { ...call("reserve", "reserve/{% $item %}"), forEach: "data.items", concurrency: 2, undo },
    { name: "checks", parallel: [call("fraud"), { ...call("quote"), undo }] },
    { name: "pause", delay: `${DELAY_MS}ms` },
    { ...call("charge"), result: "charge", undo },
    { name: "approval", waitFor: { ...awaited, timeout: `${TIMEOUT_MS}ms` }, result: "approval" },
    { name: "cleared", until: "data.charge.clearsAt" },
    call("ship", "ship", { json: { approved: "{% data.approval.order %}" } }),
  ];
  const delivery = { retry: 1_000, backoffDelay: "1200ms", backoffMax: "1200ms", timeout: "20s" };
  return [broker("office"), sequence("orders", steps, { delivery, onFailure: "undo" })];
}
