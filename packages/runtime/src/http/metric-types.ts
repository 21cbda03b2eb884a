export type Labels = Readonly<Record<string, string | undefined>>;

export interface Family {
  readonly name: string;
  readonly help: string;
  readonly labelNames?: readonly string[];
}

export interface Distribution {
  observe(value: number): void;
  remove(): void;
}
