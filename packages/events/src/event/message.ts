export type Header = readonly [name: string, value: string];

/**
 * A message's headers, whose names may be in any case. On HTTP, a value has one character for each
 * byte, which is how Node represents it. On NATS, a value is ordinary Unicode.
 */
export type HeaderList = readonly Header[];

export interface Message {
  readonly headers: HeaderList;
  readonly body: Uint8Array;
}

export const NO_BODY: Uint8Array = new Uint8Array(0);

/** The first of repeated headers wins. */
export function findHeader(headers: HeaderList, lowerCaseName: string): string | undefined {
  for (const header of headers) {
    if (isNamed(header, lowerCaseName)) return header[1];
  }
  return undefined;
}

/** Most names differ in length, or are in lower case already, and so need no conversion. */
export function isNamed(header: Header, lowerCaseName: string): boolean {
  const name = header[0];
  if (name.length !== lowerCaseName.length) return false;
  return name === lowerCaseName || name.toLowerCase() === lowerCaseName;
}

/** The size of the line `name: value` with its CR LF. */
export function headerBytes([name, value]: Header): number {
  return name.length + ": \r\n".length + Buffer.byteLength(value);
}
