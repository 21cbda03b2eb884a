import { approvalOf, DELAY_MS, refusalOf, TIMEOUT_MS } from "./flow.ts";
import { firstSuccessOf, idOf, type OrderLetter, type OrderRecord } from "./record.ts";

type Check = (record: OrderRecord, letters: OrderLetter[]) => boolean;

const HAS_UNDO = /^(?:reserve|quote|charge)/;

const undosOf = ({ calls }: OrderRecord) => calls.filter(({ name }) => name.startsWith("undo/"));
const timeOf = (record: OrderRecord, name: string) =>
  firstSuccessOf(record, name)?.atMs ?? Infinity;
const hasTimedOut = (letters: OrderLetter[]) => letters.some(({ reason }) => reason === "timeout");

export const isShipped: Check = (record) => firstSuccessOf(record, "ship") !== undefined;
export const isUndone: Check = (_record, letters) => letters.some(({ undo }) => undo === "undone");

/** Each check is true of an order for which a promise was broken. */
export const BROKEN_ORDERS = {
  /** An order whose send got no answer counts once it has passed its first step. */
  ordersLost: (record, letters) =>
    (record.isAccepted || timeOf(record, "fraud") < Infinity) &&
    letters.length === 0 &&
    !isShipped(record, letters),

  ordersUndoneAndShipped: (record, letters) =>
    isShipped(record, letters) && undosOf(record).length > 0,

  /** It failed, and a call that had finished was not undone. No answer of the shop leaves a doubt. */
  ordersLeftHalfDone: (record, letters) =>
    letters.length > 0 &&
    record.calls
      .filter(({ name, status }) => status === 200 && HAS_UNDO.test(name))
      .some(({ name }) => !firstSuccessOf(record, `undo/${idOf(name)}`)),

  /** It ended in a way that nothing called for, or went on without its own awaited event. */
  ordersMisrouted(record, letters) {
    const { order, calls } = record;
    const ships = calls.filter(({ name }) => name === "ship");
    if (ships.some(({ body }) => JSON.parse(body).approved !== order)) return true;
    if (hasTimedOut(letters)) return ships.length > 0;
    return letters.length > 0 && refusalOf(order) === undefined;
  },

  /** A run reaches a step only after the calls before it, so each wait counts from there or later. */
  ordersEarly(record, letters) {
    const checkedAtMs = Math.max(timeOf(record, "fraud"), timeOf(record, "quote"));
    const notBefore = (name: string) => {
      if (name === "charge") return checkedAtMs + DELAY_MS;
      if (name === "ship") return record.clearsAtMs ?? Infinity;
      const followsTimeout = name.startsWith("undo/") && hasTimedOut(letters);
      return followsTimeout ? timeOf(record, "charge") + TIMEOUT_MS : 0;
    };
    return record.calls.some(({ name, atMs }) => atMs < notBefore(name));
  },

  /**
   * It timed out, although its approval was in time. The run reached the step after its charge, and at
   * least a timeout before its first undo. An approval counts within a timeout either side of that.
   */
  ordersUnheard(record, letters) {
    const { order, approval } = record;
    if (!hasTimedOut(letters) || approvalOf(order) === "never" || !approval) return false;
    const reachedByMs = (undosOf(record)[0]?.atMs ?? Infinity) - TIMEOUT_MS;
    const isNotLate = (approval.acceptedAtMs ?? Infinity) < timeOf(record, "charge") + TIMEOUT_MS;
    return isNotLate && approval.atMs > reachedByMs - TIMEOUT_MS;
  },

  ordersRekeyed: ({ calls }) =>
    calls.some(({ name, key }) => calls.find((first) => first.name === name)!.key !== key),
} satisfies Record<string, Check>;
