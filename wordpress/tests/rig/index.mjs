// The harness. See docs/wordpress/development.md.
import { afterEach, beforeEach } from "node:test";
import { ensureInstalled } from "./install.mjs";
import { Site } from "./site.mjs";

export { PASSWORD, zipOf } from "./paths.mjs";
export { startRepute, startStandIn } from "./servers.mjs";

const SITE_NAME = process.env.WORDPRESS_SITE ?? "newest-single";

/** For scripts that are not tests. */
export async function openSite(suffix = "") {
  const site = new Site(SITE_NAME + suffix);
  await ensureInstalled(site);
  await site.reset();
  return site;
}

/** The run's site, or with a suffix such as `-b` a second one. Each test finds it freshly installed. */
export function useSite(suffix = "") {
  const site = new Site(SITE_NAME + suffix);
  let installed;
  beforeEach(async () => {
    await (installed ??= ensureInstalled(site));
    await site.reset();
  });
  afterEach(() => site.assertQuiet());
  return site;
}

/** A template tag that leaves PHP's backslashes alone. */
export const php = String.raw;

/** Calls `action(index)` so many times, one after the other, and gives the results. */
export async function times(count, action) {
  const results = [];
  for (let index = 0; index < count; index++) results.push(await action(index));
  return results;
}
