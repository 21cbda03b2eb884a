import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFile, mkdir, rm, stat, statfs } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { type Defer, deferring, scratchFolder } from "../harness/command.ts";

export type Disk = Awaited<ReturnType<typeof createDisk>>;

const run = promisify(execFile);

/** The image is sparse. It is large so that storage runs short only when a fault makes it. */
const SIZE = "8G";
const BLOCK_BYTES = 4096;

/**
 * EXT4_IOC_SHUTDOWN with EXT4_GOING_FLAGS_NOLOGFLUSH, which drops every write that was not synced.
 * Node has no ioctl. It would stop any ext4, so the open folder must be on a loop device (major 7).
 */
const SHUT_DOWN = `
  open(my $folder, "<", $ARGV[0]) or die "open: $!";
  ((stat $folder)[0] >> 8 & 0xfff) == 7 or die "not on a loop device";
  my $flags = pack("L", 2);
  ioctl($folder, 0x8004587D, $flags) or die "ioctl: $!";`;

/** Its input closes however this process ends, so an interrupted run leaves no mount either. */
const UNMOUNT_AT_END = 'read -r _; ! mountpoint -q "$0" || umount --lazy "$0"';

/** An ext4 image on a loop device, mounted at `path`. */
export async function createDisk(defer: Defer, path: string) {
  const image = `${path}.img`;
  const filler = join(path, "filler");
  const mount = () => run("mount", ["-o", "loop", image, path]);

  await mkdir(path);
  await run("truncate", ["--size", SIZE, image]);
  const lazily = "lazy_journal_init=1,nodiscard";
  await run("mkfs.ext4", ["-q", "-m", "0", "-b", String(BLOCK_BYTES), "-E", lazily, image]);
  const unmounter = spawn("sh", ["-c", UNMOUNT_AT_END, path], {
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
  });
  const unmounted = once(unmounter, "exit");
  defer(() => {
    unmounter.stdin.end();
    return unmounted;
  });
  await mount();

  /** Without the mount, a fault would strike the machine's own disk. */
  async function assertMounted() {
    const [own, parent] = await Promise.all([stat(path), stat(dirname(path))]);
    if (own.dev === parent.dev) throw new Error(`${path} is not mounted`);
  }

  return {
    path,

    /** Takes all the room that there is now. */
    async fill() {
      await assertMounted();
      await appendFile(filler, "").catch(unlessFull);
      const { bavail, bsize } = await statfs(path);
      if (bavail === 0) return;
      const range = ["-o", String((await stat(filler)).size), "-l", String(bavail * bsize)];
      await run("fallocate", [...range, filler]).catch(unlessFull);
    },

    makeRoom: () => rm(filler),

    async cutPower() {
      await assertMounted();
      await run("perl", ["-e", SHUT_DOWN, path]);
    },

    /** Replays the journal, as a boot does. Nothing may have a file open. */
    async remount() {
      await run("umount", [path]);
      await mount();
    },
  };
}

function unlessFull(error: Error) {
  if (!/no space left/i.test(error.message)) throw error;
}

/** Tries it, since root in a container may still have no loop device. */
export async function whyNoDisks() {
  if (process.getuid?.() !== 0) return "they need root";
  try {
    await deferring(async (defer) => {
      const disk = await createDisk(defer, join(await scratchFolder(defer), "disk"));
      await disk.cutPower();
    });
    return undefined;
  } catch (error) {
    return `they need a loop device, mkfs.ext4 and perl (${String(error).trim()})`;
  }
}
