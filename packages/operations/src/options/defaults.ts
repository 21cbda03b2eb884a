export const DEFAULT_SERVER = "http://127.0.0.1:7070";

export const DEFAULT_TIMEOUT_MS = 60_000;

export const DEFAULT_RUN_LIMIT = 20;
