/** Any text here may be a credential that was put in the wrong place, so no message repeats it. */

import { z } from "zod";
import { isSecretName, SECRET_NAME_LENGTH_MAX } from "../../resource/secret-name.ts";
import { mapping, report } from "./mapping.ts";

function secretNameProblem(name: string): string | undefined {
  if (name.startsWith("whsec_")) {
    return "looks like the secret itself; put it in a file in --secrets, and give the file's name";
  }
  if (isSecretName(name)) return undefined;
  return (
    `must be the name of a file in --secrets: at most ${SECRET_NAME_LENGTH_MAX} letters, digits, ` +
    '"-", "_" and ".", not starting with a dot'
  );
}

export const secretName = z
  .string()
  .superRefine((name, context) => report(context, [], secretNameProblem(name)));

export const secretReference = mapping(
  { secret: secretName.describe("The file in --secrets that holds the value.") },
  {},
  {
    error: ({ input }) =>
      input === undefined
        ? "is required, as { secret: NAME }"
        : "must be { secret: NAME }; put the value in a file of that name in --secrets",
  },
);
