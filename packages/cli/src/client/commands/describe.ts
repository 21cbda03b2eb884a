import { readTarget } from "@millrace/operations";
import { print } from "../../terminal/output.ts";
import { clientOf } from "../connect.ts";
import type { StepFlags } from "../flags.ts";
import { describeText } from "../output/description/description-text.ts";

export async function describe(words: readonly string[], flags: StepFlags): Promise<void> {
  const { step } = flags;
  print(describeText(await clientOf(flags).describe({ ...readTarget(words, flags), step }), step));
}
