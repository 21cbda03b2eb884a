import type { Option } from "commander";
import { setting } from "./flags.ts";
import { dnsLabel } from "./values.ts";

export function prefixFlag(): Option {
  return setting("--prefix <name>", "starts the name of every subject and stream of the mesh")
    .argParser(dnsLabel)
    .default("millrace");
}
