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

/** Blocks a range as a screen or a job would. `seconds` counts from the plugin's present. */
export function block(site, range, { kind = "Manual", seconds } = {}) {
  const until = seconds === undefined ? null : site.now + seconds;
  return site.php(php`return service(Blocks\Blocklist::class)->block(cidr($args[0]), Blocks\Kind::${kind}, 'test', $args[1]);`, [range, until]);
}

export function whitelist(site, range, { seconds } = {}) {
  const until = seconds === undefined ? null : site.now + seconds;
  return site.php(php`service(Blocks\Whitelist::class)->add(cidr($args[0]), 'test', $args[1]);`, [range, until]);
}

/** A request that is quick to answer, and gives 200 unless the visitor is refused. */
export async function statusFor(visitor) {
  return (await visitor.get("/robots.txt")).status;
}

/** Gives a function that lists the event types detected so far. */
export function detections(site) {
  const calls = site.spy("repute_threshold_exceeded");
  return () => calls().map(([, event]) => event);
}

/** The header with a new application password of that account. */
export async function applicationPassword(site, name) {
  const [password] = await site.php(php`
    return \WP_Application_Passwords::create_new_application_password(get_user_by('login', $args)->ID, ['name' => 'test']);`, name);
  return basicAuth(name, password);
}

export const basicAuth = (name, password) => ({ Authorization: `Basic ${btoa(`${name}:${password}`)}` });
