import { Client, type RunQuery } from "@millrace/api";
import { findKind } from "@millrace/model";
import { expect } from "vitest";
import { eventHeaders, type User } from "./user.ts";

export const LATER = { delivery: { retry: 3, backoffDelay: "1h" } };

/** `{ "data.order": 7 }` as the API's tests. */
export const tests = (fields: Record<string, string | number> = {}) =>
  Object.entries(fields).map(([field, value]) => ({ field, value: String(value) }));

/** One user's history, through the gateway's routes. `target` is spelled as `sequence/orders`. */
export class Support {
  readonly #user: User;

  constructor(user: User) {
    this.#user = user;
  }

  get api() {
    return new Client({ server: this.#user.url });
  }

  nameOf(target: string) {
    const [kind, name] = target.split("/");
    return { kind: findKind(kind)!.kind, namespace: this.#user.namespace, name };
  }

  /** Sends one event, and returns its run. */
  async send(target: string, id: string, data: object = { id }, more = {}) {
    const answer = await this.#user.post(
      target,
      { ...eventHeaders(id), ...more },
      JSON.stringify(data),
    );
    expect(answer.status).toBe(202);
    return answer.headers.get("run-id")!;
  }

  async search(query: Partial<RunQuery> & { target?: string } = {}) {
    const { target, ...rest } = query;
    const scope = target ? this.nameOf(target) : { namespace: this.#user.namespace };
    const runs = [];
    const result = await this.api.listRuns(
      { limit: 100, ...scope, ...rest },
      ({ eventJson, ...run }) => runs.push({ ...run, event: JSON.parse(eventJson) }),
    );
    return { ...result, runs, ids: runs.map(({ event }) => event.id) };
  }

  async idsWhere(fields: Record<string, string | number>, more = {}) {
    return (await this.search({ where: tests(fields), ...more })).ids;
  }

  async stateOf(run: string) {
    return (await this.api.timeline(run)).state;
  }

  /** A line for each delivery: its place, its state and its attempts' codes. */
  async story(run: string) {
    const { deliveries } = await this.api.timeline(run);
    return deliveries.map(({ subscription, flow, step, state, attempts }) =>
      [
        flow ? `${flow} ${step}` : subscription,
        state,
        ...attempts.map(({ code }) => code ?? "-"),
      ].join(" "),
    );
  }

  async findings(target: string, fields = { source: "test" }) {
    const found = [];
    for await (const each of this.api.find({ ...this.nameOf(target), where: tests(fields) }))
      found.push(each);
    return found;
  }

  async backlogOf(target: string) {
    return (await this.api.summary(this.nameOf(target))).backlog;
  }
}
