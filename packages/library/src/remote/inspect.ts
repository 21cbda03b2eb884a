import type { EventQuery, TailNews } from "@millrace/api";
import type { Finding, FindOptions, Sighting, TailOptions } from "../client-types.ts";
import { ArgumentError } from "../errors.ts";
import { checkKeys, stepOf, testsOf } from "./arguments.ts";
import { publicError } from "./failure.ts";
import type { Gateway } from "./gateway.ts";
import { presentFinding, presentSighting } from "./present.ts";

export async function find(
  gateway: Gateway,
  target: string,
  options: FindOptions,
): Promise<Finding[]> {
  checkKeys(options, ["where", "step"]);
  const query = queryOf(gateway, target, options);
  if (query.where.length === 0) throw new ArgumentError("find needs at least one field in where");
  const findings: Finding[] = [];
  for await (const finding of gateway.api.find(query)) findings.push(presentFinding(finding));
  return findings;
}

export async function tail(
  gateway: Gateway,
  target: string,
  options: TailOptions = {},
): Promise<AsyncIterable<Sighting>> {
  checkKeys(options, ["where", "step", "signal", "onMissed"]);
  const { signal } = options;
  const news = gateway.apiUntil(signal).tail(queryOf(gateway, target, options));
  // The first line says that it is listening.
  await news[Symbol.asyncIterator]()
    .next()
    .catch((error: unknown) => {
      if (!signal?.aborted) throw error;
    });
  return sightingsIn(news, options);
}

async function* sightingsIn(
  news: AsyncIterable<TailNews>,
  { signal, onMissed }: TailOptions,
): AsyncGenerator<Sighting> {
  try {
    for await (const each of news) {
      if (signal?.aborted) return;
      if (each.kind === "sighting") yield presentSighting(each.sighting);
      else if (each.kind === "missed") onMissed?.(each.count);
      else if (each.kind === "reconnected") onMissed?.(undefined);
    }
  } catch (error) {
    if (!signal?.aborted) throw publicError(error);
  }
}

function queryOf(gateway: Gateway, target: string, options: TailOptions): EventQuery {
  return { ...gateway.nameOf(target), step: stepOf(options), where: testsOf(options.where) };
}
