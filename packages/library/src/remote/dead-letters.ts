import type * as api from "@millrace/api";
import { replayWarning, undoWarnings } from "@millrace/api";
import { DEAD_REASONS, type DeadReason } from "@millrace/model";
import type {
  DeadLetter,
  DeadLetterChoice,
  DeadLetterFilter,
  DeadLetterList,
  PurgeResult,
  ReplayChoice,
  ReplayResult,
  UndoResult,
} from "../client-types.ts";
import { ArgumentError, NotFoundError } from "../errors.ts";
import { checkKeys, limitOf, stepOf, testsOf, timeOf } from "./arguments.ts";
import { encodeData } from "./event.ts";
import type { Gateway } from "./gateway.ts";
import { presentLetter } from "./present.ts";

const FILTERS = ["id", "step", "where", "reason", "code", "since", "limit"] as const;
const DEFAULT_LIMIT = 1_000;

export async function deadLetters(
  gateway: Gateway,
  filter: DeadLetterFilter = {},
): Promise<DeadLetterList> {
  checkKeys(filter, ["target", ...FILTERS]);
  const limit = limitOf(filter) ?? DEFAULT_LIMIT;
  // Asking for one extra letter shows whether the list is cut.
  const selection = selectionOf(gateway, { ...filter, limit: limit + 1 });
  const letters: DeadLetter[] = [];
  await gateway.api.listDeadLetters(selection, (letter) => letters.push(presentLetter(letter)));
  letters.sort((a, b) => Number(a.id) - Number(b.id));
  return { letters: letters.slice(-limit), hasMore: letters.length > limit };
}

export async function replay(gateway: Gateway, choice: ReplayChoice): Promise<ReplayResult> {
  checkKeys(choice, ["target", ...FILTERS, "all", "dryRun", "data"]);
  const command = commandOf(gateway, choice);
  const data = await editedData(gateway, choice.data, command);
  const result = await gateway.api.replayDeadLetters({ ...command, data });
  checkFound(result, command);
  const warning = replayWarning(result);
  return {
    replayed: result.done,
    kept: result.left.map(({ count, cause }) => ({ count, cause })),
    ...(warning !== undefined && { takenBySink: result.takenBySink, warnings: [warning] }),
  };
}

export async function undo(gateway: Gateway, choice: DeadLetterChoice): Promise<UndoResult> {
  checkKeys(choice, ["target", ...FILTERS, "all", "dryRun"]);
  const command = commandOf(gateway, choice);
  const result = await gateway.api.undoDeadLetters(command);
  checkFound(result, command);
  const { done: started, unknownOutcome = 0, takenBySink = 0 } = result;
  const warnings = undoWarnings(result);
  return {
    started,
    unknownOutcome,
    kept: result.left.map(({ count, cause }) => ({ count, cause })),
    ...(takenBySink > 0 && { takenBySink }),
    ...(warnings.length > 0 && { warnings }),
  };
}

export async function purge(gateway: Gateway, choice: DeadLetterChoice): Promise<PurgeResult> {
  checkKeys(choice, ["target", ...FILTERS, "all", "dryRun"]);
  const command = commandOf(gateway, choice);
  const result = await gateway.api.purgeDeadLetters(command);
  checkFound(result, command);
  return { purged: result.done };
}

function selectionOf(gateway: Gateway, filter: DeadLetterFilter): api.LetterSelection {
  const { target, id, reason, code, since } = filter;
  const ids = listOf(id)?.map(String);
  const where = testsOf(filter.where);
  const limit = limitOf(filter);
  return {
    // An id names one letter in the whole installation.
    ...(ids?.length && target === undefined ? {} : gateway.scopeOf(target)),
    step: stepOf(filter),
    ids,
    where: where.length > 0 ? where : undefined,
    reasons: listOf(reason)?.map(reasonOf),
    codes: listOf(code),
    since: timeOf("since", since),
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

/**
 * Requires a filter or `all: true`, so that a filter which is undefined cannot select every letter.
 */
function commandOf(gateway: Gateway, choice: DeadLetterChoice): api.LetterCommand {
  const selection = selectionOf(gateway, choice);
  const { ids, step, where, reasons, codes, since, limit } = selection;
  const isNarrowed = [ids, step, where, reasons, codes, since, limit].some(
    (each) => each !== undefined,
  );
  if (isNarrowed || choice.all === true) return { ...selection, dryRun: choice.dryRun };
  throw new ArgumentError(`say which dead letters: ${FILTERS.join(", ")} or all: true`);
}

async function editedData(
  gateway: Gateway,
  data: unknown,
  { ids }: api.LetterCommand,
): Promise<string | undefined> {
  if (data === undefined) return undefined;
  if (ids?.length !== 1) throw new ArgumentError("data mends one dead letter; name it with id");
  // Whether a string is text or a JSON value depends on the content type, which the letter keeps.
  const found = typeof data === "string" ? await deadLetters(gateway, { id: ids }) : undefined;
  return encodeData(data, found?.letters[0]?.event.datacontenttype).toString("base64");
}

function checkFound(
  { done, left }: api.LetterCommandResult,
  { ids = [] }: api.LetterCommand,
): void {
  if (done > 0 || left.length > 0 || ids.length === 0) return;
  throw new NotFoundError(`there is no dead letter ${ids.join(" or ")} that matches`);
}
