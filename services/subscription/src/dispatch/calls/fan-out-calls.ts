/** Lists the calls of a `parallel` or a `forEach`, and puts their results into the event's data. */

import { type CloudEvent, dataEditor, itemsOf, jsonAt, withAttributes } from "@millrace/events";
import { type FanOut, ITEMS_MAX, type Route } from "@millrace/model";
import { type RunProgress, tokenOf } from "@millrace/store";
import type { Members } from "../api-call/result.ts";
import type { Item } from "../progress/progress.ts";

export interface FanOutCall {
  /** Unique within the step, and the same in every delivery. */
  readonly id: string;
  readonly label: string;
  readonly route: Route;
  readonly item?: Item;
}

type Finished = NonNullable<RunProgress["finished"]>;

const VALUE_LENGTH = 12;

export function parallelCalls({ calls }: FanOut & { readonly kind: "parallel" }): FanOutCall[] {
  return calls.map((route) => ({ id: `call-${route.name}`, label: route.name, route }));
}

/** `listJson` is the value of the step's expression. Returns a cause if it has too many items. */
export function itemCalls(route: Route, listJson: string): FanOutCall[] | string {
  if (listJson === "null") return "forEach: the expression gives null, where a list is needed";
  const items = itemsOf(listJson) ?? [listJson];
  if (items.length > ITEMS_MAX) {
    return `forEach: the list has ${items.length} items, over the limit of ${ITEMS_MAX}`;
  }
  // An edited replay can change, add or remove items, so an item is known by its value.
  const seen = new Map<string, number>();
  return items.map((json, index) => {
    const value = tokenOf(json).slice(0, VALUE_LENGTH);
    const earlier = seen.get(value) ?? 0;
    seen.set(value, earlier + 1);
    return { id: `${value}-${earlier}`, label: `item ${index}`, route, item: { index, json } };
  });
}

/** The event that stands for one item. Its id differs, or a service would drop it as a repeat. */
export function itemEvent(event: CloudEvent, { index, json }: Item): CloudEvent {
  const id = `${event.attributes.get("id")}-${index}`;
  const changes = { id, datacontenttype: "application/json", dataschema: undefined };
  return withAttributes({ ...event, data: Buffer.from(json) }, changes);
}

function resultNamesOf({ result = {} }: Route): string[] {
  return typeof result === "string" ? [result] : Object.keys(result);
}

/**
 * What the finished calls add to the data. A `forEach` gives a list for each name, with `null` for an
 * item that has not finished. After a replay, some results are in the event's data already.
 */
export function membersSoFar(
  action: FanOut,
  calls: readonly FanOutCall[],
  finished: Finished,
  event: CloudEvent,
): Members {
  if (action.kind === "parallel") return calls.flatMap(({ id }) => finished[id]?.members ?? []);
  return resultNamesOf(action.call).map((name) => {
    const inData = itemsOf((event.data && jsonAt(event.data, [name])) ?? "") ?? [];
    const items = calls.map(({ id }) => {
      const call = finished[id];
      const json = call?.members?.find(([each]) => each === name)?.[1];
      return (call?.index === undefined ? json : inData[call.index]) ?? "null";
    });
    return [name, `[${items.join(",")}]`];
  });
}

/** Data that is no JSON object was refused before any call, if there is a `result`. */
export function withMembers(event: CloudEvent, members: Members): CloudEvent {
  const setMembers = members.length > 0 ? dataEditor(event) : undefined;
  return setMembers ? { ...event, data: setMembers(members) } : event;
}
