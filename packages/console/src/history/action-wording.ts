import { counted } from "../text/wording.ts";
import type { Verb } from "./deliveries.ts";

interface ActionWording {
  readonly button: string;
  /** Unset if the action is harmless enough to need no confirmation. */
  readonly confirmation?: { readonly warning: string; readonly button: string };
  readonly done: string;
  /** For an action that found no event. */
  readonly nothing: string;
}

/** `to` names the step, and `count` is how many of the run's events there the action takes. */
export function actionWording(verb: Verb, to: string, count: number): ActionWording {
  const events = counted(count, "event");
  switch (verb) {
    case "resend":
      return {
        button: `Resend to ${to}…`,
        confirmation: {
          warning: `${events} would be sent to ${to} again, and go on from there. The calls get a new Idempotency-Key, so services will act on them again.`,
          button: `Resend ${events}`,
        },
        done: `${events} resent.`,
        nothing: "There is nothing to resend. The event may no longer be kept.",
      };
    case "restart":
      return {
        button: "Resend from the first step…",
        confirmation: {
          warning: `${events} would start ${to} again. Every call is made anew, under a new Idempotency-Key, even one that had no undo or whose undo failed.`,
          button: `Resend ${events}`,
        },
        done: `${events} resent.`,
        nothing: "There is nothing to resend. The event may no longer be kept.",
      };
    case "makeDue":
      return {
        button: "Make it due now…",
        confirmation: {
          warning: `${events} would skip the rest of the wait at ${to}, and go on.`,
          button: `Make ${events} due`,
        },
        done: `${events} made due now.`,
        nothing: "Nothing is scheduled here any more.",
      };
    case "timeOut":
      return {
        button: "Time out now…",
        confirmation: {
          warning: `${events} would time out at ${to}. That fails the step, and may undo the run, unless the step has onTimeout: continue.`,
          button: `Time out ${events}`,
        },
        done: `${events} timed out.`,
        nothing: "Nothing is scheduled here any more.",
      };
    case "retry":
      return {
        button: "Retry now",
        done: `${events} made due now.`,
        nothing: "Nothing waits for a retry here any more.",
      };
    case "cancel":
      return {
        button: "Cancel this delivery…",
        confirmation: {
          warning: `${events} would stop waiting for ${to}, and be kept as ${count === 1 ? "a dead letter" : "dead letters"} that you can replay.`,
          button: `Cancel ${events}`,
        },
        done: `${events} cancelled.`,
        nothing: "Nothing waits here any more.",
      };
  }
}
