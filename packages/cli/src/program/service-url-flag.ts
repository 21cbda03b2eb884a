import type { Option } from "commander";
import { serviceUrlTemplate } from "./address-values.ts";
import { setting } from "./flags.ts";

export function serviceUrlFlag(): Option {
  return setting(
    "--service-url <template>",
    "where a service with no Endpoint is: http://{name}:8080",
  ).argParser(serviceUrlTemplate);
}
