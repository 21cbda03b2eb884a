import { EXPRESSION_TIMEOUT_MS } from "@millrace/model";
import { DEFAULT_SERVER, DEFAULT_TIMEOUT_MS } from "@millrace/operations";
import { Option } from "commander";
import { dnsLabel, duration, fieldTests, httpUrl, repeated } from "./values.ts";

/** A flag that a variable can also set: `--nats-port` is MILLRACE_NATS_PORT. */
export function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  const variable = `MILLRACE_${option.name().replace(/^no-/, "")}`
    .toUpperCase()
    .replaceAll("-", "_");

  // Commander takes any value of a switch's variable for "on", even "false". And compose passes
  // an unset variable as an empty one.
  const value = process.env[variable];
  const isOff = !option.required && /^(0|false|no|off)$/i.test(value ?? "");
  if (value === "") return option;
  return isOff ? option.default(false) : option.env(variable);
}

export function serverFlag(): Option {
  return setting("--server <url>", "the gateway to ask").argParser(httpUrl).default(DEFAULT_SERVER);
}

export function namespaceFlag(): Option {
  return new Option("-n, --namespace <name>", "the namespace")
    .argParser(dnsLabel)
    .default("default");
}

export function allNamespacesFlag(): Option {
  return new Option("-A, --all-namespaces", "look in every namespace");
}

export function outputFlag(formats: readonly string[] = ["json", "yaml"]): Option {
  return new Option("-o, --output <format>", "print for a program to read").choices(formats);
}

export function filesFlag(): Option {
  const description = "a manifest, a folder of them, or - for standard input; can be repeated";
  return new Option("-f, --filename <path>", description).argParser(repeated);
}

export function recursiveFlag(): Option {
  return new Option("-R, --recursive", "also read the folders inside a folder");
}

export function stepFlag(): Option {
  return new Option("--step <name|index>", "only this step or branch of a flow");
}

export function whereFlag(): Option {
  const description = "only events with this attribute or data.PATH; can be repeated";
  return new Option("--where <field=value>", description).argParser(fieldTests);
}

export function timeoutFlag(): Option {
  return new Option("--timeout <duration>", "how long to wait")
    .argParser(duration)
    .default(DEFAULT_TIMEOUT_MS, "60s");
}

export function expressionTimeoutFlag(): Option {
  return setting("--expression-timeout <duration>", "how long one evaluation of JSONata may run")
    .argParser(duration)
    .default(EXPRESSION_TIMEOUT_MS, "1s");
}
