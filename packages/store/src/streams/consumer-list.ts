import type { ConsumerInfo } from "@nats-io/jetstream";
import { callApi } from "../nats/api.ts";
import { UnavailableError, ignoreErrors } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";

interface Page {
  readonly total: number;
  readonly consumers: ConsumerInfo[] | null;
  /** In a cluster, the names of those whose leader did not answer in time. */
  readonly missing?: string[] | null;
}

/** The client names a scan's consumer, which may be on a node that has gone, and is not needed. */
const SCAN_NAME = /^[\dA-Za-z]+$/;
/** The name of the consumer that keeps a channel's finished events. */
export const RETENTION = "retention";
/** In its metadata: the last sequence that its stream had when it was made. */
export const MADE_AFTER_KEY = "millrace.made-after";
const TRIES = 3;

/**
 * All of a stream's durable consumers, or an error. A list that lacked one would understate a
 * backlog, and would let a trim remove that consumer's events.
 */
export async function listConsumers(jetStream: JetStream, stream: string): Promise<ConsumerInfo[]> {
  for (let tries = 0; tries < TRIES; tries++) {
    const all = await readPages(jetStream, stream);
    if (all) return all.filter(({ config }) => config.durable_name);
  }
  throw new UnavailableError(`the consumers of ${stream} keep changing; try again`);
}

/** Undefined if a consumer came or went between two pages, which may have hidden another. */
async function readPages(
  jetStream: JetStream,
  stream: string,
): Promise<ConsumerInfo[] | undefined> {
  const infos: ConsumerInfo[] = [];
  const names = new Set<string>();
  let total: number | undefined;
  do {
    const offset = names.size;
    const page = await callApi<Page>(jetStream, `CONSUMER.LIST.${stream}`, { offset });
    const [listed, missing] = [page.consumers ?? [], page.missing ?? []];
    for (const name of [...listed.map((info) => info.name), ...missing]) names.add(name);
    total ??= page.total;
    if (page.total !== total || (names.size === offset && offset < total)) return undefined;
    infos.push(...listed, ...(await askAgain(jetStream, stream, missing)));
  } while (names.size < total);
  return infos;
}

async function askAgain(
  jetStream: JetStream,
  stream: string,
  names: readonly string[],
): Promise<ConsumerInfo[]> {
  const asked = names
    .filter((name) => name === RETENTION || !SCAN_NAME.test(name))
    .map((name) =>
      ignoreErrors(
        ["consumerNotFound"],
        callApi<ConsumerInfo>(jetStream, `CONSUMER.INFO.${stream}.${name}`),
      ),
    );
  return (await Promise.all(asked)).flatMap((info) => info ?? []);
}
