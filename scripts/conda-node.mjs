// Prints the path of a Node from conda-forge, which it installs with micromamba the first time.
// Usage: node scripts/conda-node.mjs 24
import { execFileSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const [version = ""] = process.argv.slice(2);
if (!/^\d+(?:\.\d+){0,2}$/.test(version)) throw new Error("name a version, such as 24 or 20.12");

const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
const prefix = join(cache, "millrace", "nodes", version);
// This is written last, so that an installation that was interrupted is made again.
const marker = join(prefix, ".installed");

if (!existsSync(marker)) {
  rmSync(prefix, { recursive: true, force: true });
  const channel = ["--override-channels", "--channel", "conda-forge"];
  const args = ["create", "--quiet", "--yes", "--prefix", prefix, ...channel, `nodejs=${version}`];
  execFileSync("micromamba", args, { stdio: ["ignore", process.stderr, process.stderr] });
  writeFileSync(marker, "");
}
console.log(join(prefix, "bin", "node"));
