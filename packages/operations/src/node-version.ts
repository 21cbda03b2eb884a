/** An old Node must be able to run this file, so it imports nothing and uses no recent syntax. */

/** `util.styleText` came with 20.12 and 21.7. `engines` in package.json says the same. */
export function nodeProblem(version: string): string | undefined {
  const [major = 0, minor = 0] = version.split(".").map(Number);
  const works = major > 21 || (major === 21 && minor >= 7) || (major === 20 && minor >= 12);
  if (works) return undefined;
  const needed = major === 21 ? "21.7" : "20.12";
  return `Millrace needs Node ${needed} or later, and this is Node ${version}. Install a newer one from https://nodejs.org.`;
}
