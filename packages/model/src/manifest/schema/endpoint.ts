import { z } from "zod";
import { UNSUPPORTED } from "../unsupported.ts";
import { endpointUrlProblem } from "../url.ts";
import { mapping, report, unsupported } from "./mapping.ts";

export const endpointSpec = mapping(
  {
    url: z
      .string()
      .superRefine((url, context) => report(context, [], endpointUrlProblem(url)))
      .describe("Where the service listens: an http or https URL."),
  },
  unsupported(UNSUPPORTED.endpointFields),
);
