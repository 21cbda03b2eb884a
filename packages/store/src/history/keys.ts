/**
 * A key is the 32-bit hash of something that a record can be looked up by. Different things can
 * share a key, so whoever looks one up must check what it finds.
 */

import { type CloudEvent, type FieldTest, normalTest, valuesOf } from "@millrace/events";
import type { HistoryRecord, RecordedOutcome } from "./records.ts";

/** The attributes that every channel indexes. */
export const INDEXED_ATTRIBUTES: readonly string[] = ["id", "subject"];

/** FNV-1a, with MurmurHash3's last step, which spreads similar texts over the high bits too. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}

export function keyOfTest(test: FieldTest): number {
  const { field, value } = normalTest(test);
  return hashOf(`${field}=${value}`);
}

export function keyOfRun(run: string): number {
  return hashOf(run);
}

export function keyOfOutcome(outcome: RecordedOutcome): number {
  return hashOf(outcome);
}

export function keysOfEvent(event: CloudEvent | undefined, paths: readonly string[]): number[] {
  if (event === undefined) return [];
  const keys: number[] = [];
  for (const field of paths.length > 0 ? [...INDEXED_ATTRIBUTES, ...paths] : INDEXED_ATTRIBUTES) {
    for (const value of valuesOf(event, field)) keys.push(keyOfTest({ field, value }));
  }
  return keys;
}

/** Runs that did not end well are few, and are what people look for. So those outcomes are keys. */
export function keysOfRecord({ run, outcome, keys }: HistoryRecord): number[] {
  const isNotable = outcome === "dead" || outcome === "stopped" || outcome === "undone";
  return isNotable ? [keyOfRun(run), keyOfOutcome(outcome), ...keys] : [keyOfRun(run), ...keys];
}
