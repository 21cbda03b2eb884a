export interface Settings {
  readonly dist: string;
  readonly against?: string;
  /** The other build is the last release. */
  readonly release?: boolean;
  readonly buildsOnly?: boolean;
  readonly profile?: string;
  readonly rounds: number;
  readonly seconds: number;
  readonly warmup: number;
  readonly soakSeconds: number;
  readonly backlog: number;
}

export interface Build {
  readonly dist: string;
  /** Appended to the names of this build's contenders. */
  readonly suffix: string;
}

export const OTHER_BUILD = " (against)";

export function buildsOf({ dist, against }: Settings): Build[] {
  const other = against === undefined ? [] : [{ dist: against, suffix: OTHER_BUILD }];
  return [{ dist, suffix: "" }, ...other];
}
