import { runProgram } from "./program.ts";

const DEBIAN_SUITE =
  /^(bullseye|bookworm|trixie|forky|duke|sid|oldstable|stable|testing|unstable)(-updates)?$/;

/** Reads apt's sources, not its downloaded lists, so `apt-get update` need never have run. */
export async function findDebianMirror(env: NodeJS.ProcessEnv): Promise<string> {
  const sources = await runProgram(
    "apt-get",
    ["indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)"],
    { env, timeoutMs: 10_000 },
  );
  const mirror = pickDebianMirror(sources);
  if (mirror === undefined) throw new Error("apt has no Debian mirror");
  return mirror;
}

/**
 * Vendors name their suites after Debian's, so a suite's name proves little. An `-updates` suite
 * is the best sign of the real archive, and its customary folder is the next best.
 */
export function pickDebianMirror(sources: string): string | undefined {
  const candidates = sources
    .split("\n")
    .map((line) => {
      const [uri = "", suite = "", component = ""] = line.split(" ");
      return { uri, suite, component };
    })
    .filter(({ suite, component }) => component === "main" && DEBIAN_SUITE.test(suite));
  const mirror =
    candidates.find(({ suite }) => suite.endsWith("-updates")) ??
    candidates.find(({ uri }) => /\/debian(\/|\.list\/?)$/.test(uri));
  return mirror?.uri;
}
