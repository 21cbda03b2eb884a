import { KINDS, type ResourceName } from "@millrace/model";

/** Marks the control API's answers, so that another server's JSON is not taken for one. */
export const API_HEADER = "millrace-api";

/** Our own routes. All but `whoami` and `audit` are internal, and may change between releases. */
export const ROUTES = {
  whoami: "/millrace/v1/whoami",
  audit: "/millrace/v1/audit",
  apply: "/millrace/v1/apply",
  pending: "/millrace/v1/pending",
  summary: "/millrace/v1/summary",
  summaries: "/millrace/v1/summaries",
  description: "/millrace/v1/description",
  pause: "/millrace/v1/pause",
  resumeAll: "/millrace/v1/resume-all",
  backup: "/millrace/v1/backup",
  find: "/millrace/v1/find",
  tail: "/millrace/v1/tail",
  listLetters: "/millrace/v1/dead-letters/list",
  replayLetters: "/millrace/v1/dead-letters/replay",
  undoLetters: "/millrace/v1/dead-letters/undo",
  purgeLetters: "/millrace/v1/dead-letters/purge",
  runs: "/millrace/v1/history/runs",
  timeline: "/millrace/v1/history/timeline",
  traffic: "/millrace/v1/history/traffic",
  resend: "/millrace/v1/resend",
  retry: "/millrace/v1/retry",
  cancel: "/millrace/v1/cancel",
  erase: "/millrace/v1/erase",
  overview: "/millrace/v1/overview",
  graph: "/millrace/v1/graph",
  letterGroups: "/millrace/v1/dead-letters/groups",
  letterPage: "/millrace/v1/dead-letters/page",
  letterNews: "/millrace/v1/dead-letters/news",
} as const;

export function resourcePath({ kind, namespace, name }: ResourceName): string {
  const { group, version, plural } = KINDS[kind];
  const tail = [namespace, plural, name].map(encodeURIComponent).join("/");
  return `/apis/${group}/${version}/namespaces/${tail}`;
}
