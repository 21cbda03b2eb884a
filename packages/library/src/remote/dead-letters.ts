import { isDate } from "node:util/types";
import type * as api from "@millrace/api";
import { count } from "@millrace/cli/shared";
import { DEAD_REASONS, type DeadReason } from "@millrace/model";
import type {
  DeadLetter,
  DeadLetterChoice,
  DeadLetterFilter,
  ReplayChoice,
} from "../client-types.ts";
import { ArgumentError, NotFoundError, RefusedError } from "../errors.ts";
import { checkKeys, stepOf, testsOf } from "./arguments.ts";
import { encodeData } from "./event.ts";
import type { Gateway } from "./gateway.ts";
import { presentLetter } from "./present.ts";

const FILTERS = ["id", "step", "where", "reason", "code", "since", "limit"] as const;
const USUAL_LIMIT = 1_000;

export async function deadLetters(
  gateway: Gateway,
  filter: DeadLetterFilter = {},
): Promise<DeadLetter[]> {
  checkKeys(filter, ["target", ...FILTERS]);
  const selection = selectionOf(gateway, { ...filter, limit: filter.limit ?? USUAL_LIMIT });
  const letters: DeadLetter[] = [];
  await gateway.api.listDeadLetters(selection, (letter) => letters.push(presentLetter(letter)));
  return letters.sort((a, b) => Number(a.id) - Number(b.id));
}

export async function replay(gateway: Gateway, choice: ReplayChoice): Promise<number> {
  checkKeys(choice, ["target", ...FILTERS, "all", "dryRun", "data"]);
  const command = commandOf(gateway, choice);
  const data = await mendedData(gateway, choice.data, command);
  return amountDone(await gateway.api.replayDeadLetters({ ...command, data }), command, "replayed");
}

export async function purge(gateway: Gateway, choice: DeadLetterChoice): Promise<number> {
  checkKeys(choice, ["target", ...FILTERS, "all", "dryRun"]);
  const command = commandOf(gateway, choice);
  return amountDone(await gateway.api.purgeDeadLetters(command), command, "purged");
}

function selectionOf(gateway: Gateway, filter: DeadLetterFilter): api.LetterSelection {
  const { target, id, reason, code, since, limit } = filter;
  if (since !== undefined && !(isDate(since) && Number.isFinite(since.getTime()))) {
    throw new ArgumentError("since must be a valid Date");
  }
  const where = testsOf(filter.where);
  return {
    // An id names one letter in the whole installation.
    ...(id !== undefined && target === undefined ? {} : gateway.scopeOf(target)),
    step: stepOf(filter),
    ids: listOf(id)?.map(String),
    where: where.length > 0 ? where : undefined,
    reasons: listOf(reason)?.map(reasonOf),
    codes: listOf(code),
    since: since?.toISOString(),
    limit: limit === Number.POSITIVE_INFINITY ? undefined : limit,
  };
}

function listOf<Item extends string | number>(
  given: Item | readonly Item[] | undefined,
): readonly Item[] | undefined {
  return typeof given === "object" || given === undefined ? given : [given];
}

function reasonOf(word: string): DeadReason {
  const reason = DEAD_REASONS.find((each) => each === word);
  if (reason) return reason;
  throw new ArgumentError(`"${word}" is not a reason; there are ${DEAD_REASONS.join(", ")}`);
}

/** A filter that turns out to be unset must not come to mean every letter. */
function commandOf(gateway: Gateway, choice: DeadLetterChoice): api.LetterCommand {
  const selection = selectionOf(gateway, choice);
  const { ids, step, where, reasons, codes, since, limit } = selection;
  const isNarrowed = [ids, step, where, reasons, codes, since, limit].some(
    (each) => each !== undefined,
  );
  if (isNarrowed || choice.all === true) return { ...selection, dryRun: choice.dryRun };
  throw new ArgumentError(`say which dead letters: ${FILTERS.join(", ")} or all: true`);
}

async function mendedData(
  gateway: Gateway,
  data: unknown,
  { ids }: api.LetterCommand,
): Promise<string | undefined> {
  if (data === undefined) return undefined;
  if (ids?.length !== 1) throw new ArgumentError("data mends one dead letter; name it with id");
  // Whether a string is text or a JSON value depends on the content type, which the letter keeps.
  const [letter] = typeof data === "string" ? await deadLetters(gateway, { id: ids }) : [];
  return encodeData(data, letter?.event.datacontenttype).toString("base64");
}

function amountDone(
  { done, left }: api.LetterTally,
  { ids = [], dryRun }: api.LetterCommand,
  participle: string,
): number {
  if (left.length > 0) {
    const lead = `${count(done, "dead letter")} ${dryRun ? "would be " : ""}${participle}`;
    const kept = left.map((each) => `${each.count} kept: ${each.cause}`);
    throw new RefusedError([lead, ...kept].join("; "), 409);
  }
  if (done > 0 || ids.length === 0) return done;
  throw new NotFoundError(`there is no dead letter ${ids.join(" or ")} that matches`);
}
