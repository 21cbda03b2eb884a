/** The DOM's types refuse bytes that might be in shared memory, which ours never are. */
declare function fetch(
  url: string,
  request: Omit<RequestInit, "body"> & { readonly body?: string | Uint8Array },
): Promise<Response>;
