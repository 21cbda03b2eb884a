import type { Send } from "../history.ts";

interface ShopCall {
  /** Such as `reserve/a`, or `undo/reserve-a`. */
  name: string;
  /** Its `Idempotency-Key`. */
  key: string;
  status: number;
  atMs: number;
  body: string;
}

/** All that was seen of one order. */
export interface OrderRecord {
  order: number;
  isAccepted: boolean;
  /** From the first send of the awaited event to the answer that accepted it. */
  approval?: Send;
  clearsAtMs?: number;
  calls: ShopCall[];
}

/** The part of an order's dead letter that the run judges. */
export interface OrderLetter {
  reason: string;
  undo?: string;
}

export const idOf = (name: string) => name.replace("/", "-");

export const firstSuccessOf = ({ calls }: OrderRecord, name: string) =>
  calls.find((call) => call.name === name && call.status === 200);
