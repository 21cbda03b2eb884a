import { openMesh } from "./mesh/mesh.ts";
import { checkNodeVersion } from "./remote/node-version.ts";
import type { Mesh, MeshOptions } from "./testing-types.ts";

export type * from "./client-types.ts";
export * from "./errors.ts";
export type * from "./testing-types.ts";

/**
 * Starts a Millrace of its own, with its own NATS, on free ports of loopback. It keeps nothing, and
 * ends with this process even if that is killed.
 */
export async function startMesh(options: MeshOptions = {}): Promise<Mesh> {
  checkNodeVersion();
  return openMesh(options);
}
