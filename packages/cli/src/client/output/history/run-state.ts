import type { RunState } from "@millrace/api";
import { bad, good, warn } from "../../../terminal/style.ts";

const STYLES = { running: warn, done: good, stopped: warn, dead: bad, undone: warn } as const;

export function runStateText(state: RunState): string {
  return STYLES[state](state);
}
