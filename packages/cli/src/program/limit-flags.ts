import { DEFAULT_SETTINGS, KIB, LAST_HOP, MANIFEST_BYTES, MIB } from "@millrace/model";
import type { Option } from "commander";
import { setting } from "./flags.ts";
import { byteSize, keepTime, wholeNumber } from "./values.ts";

function count(flag: string, description: string, usual: number): Option {
  return setting(`${flag} <number>`, description).argParser(wholeNumber(1)).default(usual);
}

function size(flag: string, description: string, most: number, usual?: number): Option {
  const option = setting(`${flag} <size>`, description).argParser(byteSize(KIB, most));
  if (usual === undefined) return option;
  return option.default(usual, usual >= MIB ? `${usual / MIB}MiB` : `${usual / KIB}KiB`);
}

export function manifestBytesFlag(): Option {
  return size("--max-manifest-bytes", "the size of a manifest file", 256 * MIB, MANIFEST_BYTES);
}

/** Each step is a hop, so a longer Sequence would turn every event into a dead letter. */
export function stepsFlag(): Option {
  return setting("--max-steps <number>", `the steps or branches of a flow, up to ${LAST_HOP}`)
    .argParser(wholeNumber(1, LAST_HOP))
    .default(DEFAULT_SETTINGS.maxSteps);
}

export function limitFlags(): Option[] {
  const usual = DEFAULT_SETTINGS;
  return [
    size("--max-event-bytes", "the data of an event or a reply", 32 * MIB, usual.maxEventBytes),
    // NATS refuses headers over 64 KiB, and a dead letter adds to them.
    size("--max-attribute-bytes", "the attributes of an event", 40 * KIB, usual.maxAttributeBytes),
    count("--max-batch-events", "the events in a batch", usual.maxBatchEvents),
    size("--max-batch-bytes", "the size of a batch", 256 * MIB, usual.maxBatchBytes),
    count("--max-backlog", "the events that wait in one channel", usual.maxBacklog),
    size("--max-backlog-bytes", "their size, which JetStream reserves", Number.MAX_SAFE_INTEGER),
    count("--max-dead-letters", "the dead letters that are kept", usual.maxDeadLetters),
    setting("--history <duration>", "how long delivered events are kept; 0 keeps none")
      .argParser(keepTime)
      .default(usual.historyMs, "24h"),
    setting("--history-bytes <size>", "the most that they take in the whole mesh")
      .argParser(byteSize(MIB, Number.MAX_SAFE_INTEGER))
      .default(usual.historyBytes, "1GiB"),
    stepsFlag(),
    manifestBytesFlag(),
  ];
}
