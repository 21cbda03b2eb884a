import { printable } from "@millrace/model/text";
import { tell } from "../../terminal/output.ts";

/** This goes to standard error, since scripts read the one line that `send` prints. */
export function hintAtRun(run: string | undefined): void {
  if (run !== undefined) tell(`To follow its run: millrace history --run ${printable(run)}`);
}
