import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { shellWord } from "@millrace/model/text";

/**
 * What to type in `folder` to run `script` again. A short spelling is given only once it is seen
 * to lead here: where it does not, `npx millrace` would fetch whatever has that name.
 */
export function invocation(script: string, folder: string, searchPath = ""): string {
  const real = realpathSync(script);
  const home = dirname(dirname(real));
  if (foundOn(searchPath) === real) return "millrace";
  if (foundByNpx(folder) === home) return "npx millrace";
  const version = versionFetchedByNpx(home);
  return version ? `npx millrace@${version}` : `node ${shellWord(real)}`;
}

/** Package managers add their `.bin` folders for one run, so the user's shell lacks them. */
function foundOn(searchPath: string): string | undefined {
  const command = searchPath
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && basename(folder) !== ".bin")
    .map((folder) => join(folder, "millrace"))
    .find(existsSync);
  return command && realpathSync(command);
}

/** npx takes the nearest project's own command, or else one that is installed there or above. */
function foundByNpx(folder: string): string | undefined {
  const folders = upFrom(realpathSync(folder));
  const project = folders.find((each) => existsSync(join(each, "package.json")));
  if (project && packageIn(project).name === "millrace") return project;
  const installed = folders.map((each) => join(each, "node_modules/millrace")).find(existsSync);
  return installed && realpathSync(installed);
}

/** npx keeps each package that it fetches in a project of its own, which says where it came from. */
function versionFetchedByNpx(home: string): string | undefined {
  const project = dirname(dirname(home));
  if (basename(dirname(project)) !== "_npx") return undefined;
  const isFromRegistry = /^[~^]?\d/.test(packageIn(project).dependencies?.millrace ?? "");
  return isFromRegistry ? packageIn(home).version : undefined;
}

function upFrom(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...upFrom(parent)];
}

interface Package {
  readonly name?: string;
  readonly version?: string;
  readonly dependencies?: Readonly<Record<string, string>>;
}

function packageIn(folder: string): Package {
  try {
    return { ...(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Package) };
  } catch {
    return {};
  }
}
