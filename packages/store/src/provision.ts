import { equalJson, type Settings } from "@millrace/model";
import type { StreamConfig } from "@nats-io/jetstream";
import { type Bucket, bucketConfig } from "./bucket.ts";
import { SHELVES, shelfConfig } from "./dead/shelves.ts";
import { ConflictError, IncompatibleError, unless } from "./errors.ts";
import type { JetStream } from "./jetstream.ts";

/** Rises when stored data changes in a way that an older Millrace would misread. */
const FORMAT_VERSION = 1;

const OLDEST_SERVER = [2, 10, 27];

export function checkServer(version: string): void {
  const parts = version.split(/[.-]/, 3).map(Number);
  const differing = OLDEST_SERVER.findIndex((least, index) => parts[index] !== least);
  if (differing !== -1 && (parts[differing] ?? 0) < (OLDEST_SERVER[differing] ?? 0)) {
    const oldest = OLDEST_SERVER.join(".");
    throw new IncompatibleError(`nats-server ${version} is too old; use ${oldest} or later`);
  }
}

/** Whether the installation is there and whole. Its format version is the last thing written. */
export async function isProvisioned(resources: Bucket): Promise<boolean> {
  await unless(["streamNotFound"], resources.sync());
  const format = resources.entry("format")?.value as { version: number } | undefined;
  if (format && format.version > FORMAT_VERSION) {
    throw new IncompatibleError(
      `the stored data has format version ${format.version}, and this Millrace reads up to ` +
        `${FORMAT_VERSION}; upgrade Millrace`,
    );
  }
  return format !== undefined;
}

/** Makes the buckets and shelves, or brings them in line with `settings`. Safe to race. */
export async function provision(
  jetStream: JetStream,
  resources: Bucket,
  settings: Settings,
): Promise<void> {
  const { layout } = jetStream;
  const existed = await isProvisioned(resources);
  const configs = [
    bucketConfig(layout, "resources"),
    bucketConfig(layout, "floors"),
    ...SHELVES.map((shelf) => shelfConfig(layout, shelf, settings)),
  ];
  const num_replicas = settings.streamReplicas;
  await Promise.all(configs.map((config) => ensureStream(jetStream, { ...config, num_replicas })));
  if (existed) return;

  await resources
    .write("format", { version: FORMAT_VERSION }, undefined)
    .catch((error: unknown) => {
      if (!(error instanceof ConflictError)) throw error;
    });
}

async function ensureStream(
  { manager }: JetStream,
  wanted: Partial<StreamConfig> & { name: string },
): Promise<void> {
  const info = await unless(["streamNotFound"], manager.streams.info(wanted.name));
  if (info === undefined) {
    await manager.streams.add(wanted);
  } else if (!equalJson({ ...info.config, ...wanted }, info.config)) {
    await manager.streams.update(wanted.name, wanted);
  }
}
