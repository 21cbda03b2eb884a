import { type Condition, conditionOf, type HasConditions, isReady } from "./conditions.ts";
import { INTACT } from "./damage.ts";
import { DELIVERING, RESTORED } from "./delivering.ts";

/** What a resource's conditions say is wrong with it. Every screen shows this, and nothing else. */
export interface Health {
  /** `Ready`, unless it is True. */
  readonly notReady?: Condition;
  /** `Delivering`, if it is False. */
  readonly held?: Condition;
  /** `Intact`, which a resource has only while it is False. */
  readonly damage?: Condition;
  /** `Delivering`, if it is True only because no event waits. This is a note, and no alarm. */
  readonly lastFailure?: Condition;
}

const ADVICE: Readonly<Record<string, string>> = {
  Failing: "fix the subscriber; a pause meanwhile keeps events from using up their retries",
  Hanging:
    "check the subscriber; these calls stay open until it answers or their timeout ends them",
  BrokerFull: "fix or delete the Trigger with the longest backlog",
};

export function healthOf(status: HasConditions): Health {
  const notReady = isReady(status) ? undefined : conditionOf(status, "Ready");
  const delivering = conditionOf(status, DELIVERING);
  // Ready gives that reason already, with the manifest that fixes it.
  const isRepeat = notReady !== undefined && delivering?.reason === "Unresolved";
  return {
    notReady,
    held: delivering?.status === "False" && !isRepeat ? delivering : undefined,
    damage: conditionOf(status, INTACT),
    lastFailure: delivering?.reason === "LastCallFailed" ? delivering : undefined,
  };
}

/** The one condition to show where there is room for only one, as in a table's row. */
export function gravestOf({ notReady, held, damage }: Health): Condition | undefined {
  return notReady ?? held ?? damage;
}

/** What to do about a `Delivering` that is False. */
export function adviceFor(
  { reason = "", advice }: Condition,
  formatCommand = (command: string): string => command,
): string | undefined {
  if (advice !== undefined) return advice;
  if (reason === RESTORED) return `to go on: ${formatCommand("millrace resume --all")}`;
  if (reason !== "NoDispatcher") return ADVICE[reason];
  return `start one: ${formatCommand("millrace serve subscription")}`;
}
