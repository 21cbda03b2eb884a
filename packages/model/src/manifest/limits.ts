import { DEFAULT_SETTINGS, KIB, MANIFEST_BYTES, MIB } from "../settings.ts";

/** The limits that are settings. */
export interface ManifestLimits {
  readonly maxManifestBytes: number;
  readonly maxSteps: number;
}

export const DEFAULT_LIMITS: ManifestLimits = {
  maxManifestBytes: MANIFEST_BYTES,
  maxSteps: DEFAULT_SETTINGS.maxSteps,
};

/** What one file's aliases would add to it, were they written out. */
export const ALIAS_EXPANSION_BYTES = 8 * MIB;
export const NESTING_MAX = 64;
/** One converted resource, as JSON. */
export const RESOURCE_BYTES = 256 * KIB;
export const URL_LENGTH_MAX = 2048;
export const SUBJECT_LENGTH_MAX = 255;
export const DURATION_DAYS_MAX = 365;
export const CONCURRENCY_MAX = 10_000;
export const BACKLOG_MAX = 1_000_000_000;
/** In calls per second. */
export const RATE_MIN = 0.001;
export const RATE_MAX = 100_000;
/** One Destination's `CACerts`. */
export const CERTIFICATES_BYTES = 16 * KIB;
/** The names and values of one Endpoint's `headers`, as they are written. */
export const HEADERS_BYTES = 8 * KIB;
/** One call's `when`, `request` and `result`, as JSON. JetStream limits the policy that holds them. */
export const CALL_BYTES = 64 * KIB;
/** The calls of one `parallel` step together, as JSON. One policy holds them all. */
export const PARALLEL_BYTES = 48 * KIB;
/** For one resource. Past this, a longer list helps nobody. */
export const FINDINGS_MAX = 50;
/** For one file, which by then is unlikely to hold manifests at all. */
export const FILE_ERRORS_MAX = 200;
