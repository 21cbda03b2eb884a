/** Reads the links of Markdown pages, in the repository or in an installed package. */

import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const FENCED = /^```(\w*)\n(.*?)^```$/gms;

const proseOf = (page: string) => readFileSync(page, "utf8").replaceAll(FENCED, "");

/** The relative ones, to pages and to images. */
export const linksOf = (page: string) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link);

/** As GitHub makes them from headings. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replaceAll(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function resolves(page: string, link: string) {
  const [path, anchor] = link.split("#");
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor));
}

export const brokenLinks = (page: string) => linksOf(page).filter((link) => !resolves(page, link));
