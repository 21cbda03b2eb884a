import { setTimeout as sleep } from "node:timers/promises";
import type { Client, DeadLetter } from "@millrace/api";
import { readManifests } from "@millrace/model/manifest";
import { awaitDrained, awaitEffect } from "@millrace/operations";
import { CloudEvent } from "cloudevents";
import { storeManifests } from "../client/input/manifests.ts";
import { letterTable } from "../client/output/dead-letter-text.ts";
import { summaryTable } from "../client/output/summary-table.ts";
import { print } from "../terminal/output.ts";
import { bold, dim } from "../terminal/style.ts";
import type { Shop } from "./shop.ts";

const ORDERS = { kind: "Sequence", namespace: "default", name: "orders" } as const;
const TIMEOUT_MS = 30_000;

function flowFor(shop: string): string {
  return `apiVersion: flows.knative.dev/v1
kind: Sequence
metadata: { name: orders }
spec:
  steps:
    - name: validate
      uri: ${shop}/validate
    - name: charge
      uri: ${shop}/charge
      delivery: { retry: 2, deadLetterSink: { uri: "${shop}/sink" } }
    - name: ship
      uri: ${shop}/ship
      delivery: { retry: 100, backoffMax: 1s }`;
}

/** Takes the shop through a good day and two bad ones. Every number shown is read from the mesh. */
export class Story {
  /** The ids of the orders that Millrace has answered with 202. */
  readonly accepted: string[] = [];
  readonly #client: Client;
  readonly #shop: Shop;
  readonly #pause: () => Promise<void>;
  #scenes = 0;

  constructor(client: Client, shop: Shop, pause: () => Promise<void>) {
    this.#client = client;
    this.#shop = shop;
    this.#pause = pause;
  }

  async tell(): Promise<void> {
    await this.#opening();
    await this.#outage();
    await this.#badRelease();
  }

  async #opening(): Promise<void> {
    const flow = flowFor(this.#shop.url);
    await this.#scene("A flow of three steps, each with its own delivery policy.");
    show(flow);
    const { manifests } = readManifests([{ name: "demo", bytes: Buffer.from(flow) }], "default");
    const names = await storeManifests(this.#client, manifests);
    await awaitEffect(this.#client, names, TIMEOUT_MS);

    await this.#scene("It is Ready, so 20 orders go in.");
    await this.#order(20);
    await this.#drain();
  }

  async #outage(): Promise<void> {
    await this.#scene(
      'The "ship" service goes down. 20 more orders are accepted, and wait for it.',
    );
    this.#shop.faults.set("/ship", { status: 503, message: "down for repairs" });
    await this.#order(20);
    await until(
      async () => (await this.#client.describe(ORDERS)).subscriptions.at(-1)?.backlog === 20,
    );
    await until(async () => (await this.#client.summary(ORDERS)).backlog === 20);
    show(summaryTable(await this.#client.summaries({}), false), "millrace get");

    await this.#scene("It comes back, and the backlog drains by itself.");
    this.#shop.faults.clear();
    await this.#drain();
  }

  async #badRelease(): Promise<void> {
    await this.#scene('A bad release of "charge" fails 3 orders past their retries.');
    this.#shop.faults.set("/charge", { status: 500, message: "card reader not found" });
    await this.#order(3);
    await until(() => this.#shop.sunk.length >= 3);
    const letters: DeadLetter[] = [];
    await this.#client.listDeadLetters(ORDERS, (letter) => letters.push(letter));
    letters.sort((a, b) => Number(a.id) - Number(b.id));
    show(letterTable(letters, false), "millrace dead list");
    show(`The step's sink was told of ${this.#shop.sunk.length}.`);

    await this.#scene("The release is fixed. Replay takes them on from the step that failed.");
    this.#shop.faults.clear();
    const { done } = await this.#client.replayDeadLetters(ORDERS);
    show(`${done} dead letters replayed`, "millrace dead replay --all");
    await this.#drain();
  }

  async #scene(title: string): Promise<void> {
    if (this.#scenes > 0) await this.#pause();
    print(`\n${bold(`${++this.#scenes}. ${title}`)}`);
  }

  async #order(amount: number): Promise<void> {
    const ids = Array.from(
      { length: amount },
      (_, index) => `order-${this.accepted.length + index + 1}`,
    );
    const events = ids.map(
      (id) => new CloudEvent({ id, type: "order.placed", source: "demo", data: { id } }),
    );
    await this.#client.publish(ORDERS, events.map(String));
    this.accepted.push(...ids);
  }

  async #drain(): Promise<void> {
    await awaitDrained(this.#client, ORDERS, TIMEOUT_MS);
    show(`${new Set(this.#shop.shipped).size} of ${this.accepted.length} orders have shipped.`);
  }
}

function show(text: string, command?: string): void {
  const lines = [...(command ? [dim(`$ ${command}`)] : []), ...text.split("\n")];
  print(lines.map((line) => `   ${line}`).join("\n"));
}

/** Gives up without an error, because the counts at the end show what did not happen. */
async function until(condition: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = performance.now() + TIMEOUT_MS;
  while (!(await condition()) && performance.now() < deadline) await sleep(20);
}
