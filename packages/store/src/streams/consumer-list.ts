import type { ConsumerInfo } from "@nats-io/jetstream";
import { callApi } from "../nats/api-request.ts";
import { ignoreErrors, UnavailableError } from "../nats/errors.ts";
import type { JetStream } from "../nats/jetstream.ts";

interface Page {
  readonly total: number;
  readonly consumers: ConsumerInfo[] | null;
  /** In a cluster, the names of the consumers whose leader did not answer in time. */
  readonly missing?: string[] | null;
}

/**
 * Matches the names that nats.js generates for the temporary consumers of scans. Such a consumer
 * may be on a node that has gone, and the list does not need it.
 */
const SCAN_NAME = /^[\dA-Za-z]+$/;
/** The name of the consumer that keeps a channel's finished events. */
export const RETENTION = "retention";
/** A key in the retention consumer's metadata: the stream's last sequence when it was created. */
export const MADE_AFTER_KEY = "millrace.made-after";
const TRIES = 3;

/**
 * Lists all of a stream's durable consumers, and throws rather than return a partial list. A list
 * that lacked a consumer would understate the backlog, and let a trim remove that consumer's
 * events.
 */
export async function listConsumers(jetStream: JetStream, stream: string): Promise<ConsumerInfo[]> {
  for (let tries = 0; tries < TRIES; tries++) {
    const all = await readPages(jetStream, stream);
    if (all) return all.filter(({ config }) => config.durable_name);
  }
  throw new UnavailableError(`the consumers of ${stream} keep changing; try again`);
}

/**
 * Undefined if a consumer was added or removed between two pages, which may have hidden another.
 */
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
