import { broker, sequence, trigger } from "../harness/index.ts";
import { TRIGGERS } from "./events.ts";

/** Each letter is a step. No two lists are as long, so going from one to another restructures. */
export const LISTS = ["abz", "az", "bacz", "z"];

/** A step's path names its list, so that a skipped step cannot pass for another list. */
export const pathsOf = (list: string) => list.split("").map((step) => `/${list}/${step}`);

export interface Edit {
  list: string;
  /** How often the list has changed. It tells a step from its namesake in an earlier list. */
  restructures: number;
  /** It differs between edits, so that each changes the policy even if it keeps the list. */
  retry: number;
}

export const FIRST_EDIT: Edit = { list: LISTS[0], restructures: 0, retry: 1_000 };

export function nextEdit(last: Edit, pick: number): Edit {
  const list = LISTS[pick % LISTS.length];
  const restructures = last.restructures + (list === last.list ? 0 : 1);
  return { list, restructures, retry: last.retry + 1 };
}

const deliveryOf = (url: string, retry: number) => ({
  retry,
  backoffMax: "1s",
  timeout: "20s",
  deadLetterSink: { uri: `${url}/sink` },
});

export function flowOf(url: string, { list, restructures, retry }: Edit) {
  const steps = pathsOf(list).map((path) => ({
    name: path.at(-1),
    uri: `${url}${path}?${restructures}`,
  }));
  return sequence("flow", steps, { delivery: deliveryOf(url, retry) });
}

/** Names the Subscription that calls a URL. A flow's first is the same one through every edit. */
export function subscriptionAt(url: string) {
  return LISTS.some((list) => url.startsWith(`${pathsOf(list)[0]}?`)) ? "entry" : url;
}

export function brokerOf(url: string) {
  const triggers = Object.entries(TRIGGERS).map(([name, { filters }]) =>
    trigger(name, "hub", { uri: `${url}/hub/${name}` }, { filters }),
  );
  return [broker("hub", { delivery: deliveryOf(url, FIRST_EDIT.retry) }), ...triggers];
}
