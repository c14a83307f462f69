import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { php, startRepute, startStandIn, useSite } from "../../rig/index.mjs";

const site = useSite();
const stored = () => site.php(php`return get_option('repute_settings');`);

test("the set-up connects to the real server, and the look-up shows its record", async (t) => {
  const server = await startRepute(t);
  const { service_url, api_key } = server.member("owner@example.org", "professional");
  const owner = await signIn(site);
  assert.match((await owner.act("repute-setup", "test", { service_url, api_key: "wrong" })).notice, /refused the key/);
  const dashboard = await owner.act("repute-setup", "finish", { service_url, api_key });
  assert.match(dashboard.words, /Key Accepted Plan Professional Checks a day [\d,]+ Reports a day [\d,]+/);

  await site.php(php`service(Reports\Reporter::class)->accuse(address('198.51.100.9'), 'failed_login');`);
  assert.match((await owner.act("repute-queue", "run")).notice, /Sent: 1/);
  const record = await owner.act("repute-lookup", "look_up", { address: "198.51.100.9" });
  assert.match(record.words, /\d+ \/ 100 Reports 1 Reporters 1 Last reported \d+ \w+ ago/);
  assert.equal((await fetch(record.links["See the full record"])).status, 200);
});

test("a connection that fails says why, and stores nothing", async (t) => {
  const answers = { moved: { status: 301 }, parked: { body: "<h1>For sale</h1>" } };
  const server = await startStandIn(t, ({ headers }) => answers[headers["x-key"]]);
  const [owner, before] = [await signIn(site), await stored()];
  for (const [service_url, api_key, cause] of [
    [server.url, "moved", /redirects/],
    [server.url, "parked", /not that of a Repute server/],
    [server.url, "", /needs a server address and a key/],
    [server.url, "two words", /no spaces/],
    ["repute.example.org", "key", /starts with https/],
  ]) assert.match((await owner.act("repute-setup", "finish", { service_url, api_key, level: "low" })).notice, cause);
  assert.deepEqual(await stored(), before);
});

test("every setting of the schema has a control on its section's tab", async () => {
  const sections = await site.php(php`$schema = service(Settings\Schema::class); $keys = [];
    foreach ($schema->all() as $setting) { $keys[$setting->section][] = $setting->key; }
    return $keys;`);
  const owner = await signIn(site);
  for (const [tab, keys] of Object.entries(sections)) {
    const { html } = await owner.open("repute-settings", { tab });
    const controls = [...html.matchAll(/ id="repute-(\w+)"/g)].map(([, key]) => key);
    assert.deepEqual(controls.sort(), keys.sort());
  }
});

test("hiding the login page tells its new address", async () => {
  const owner = await signIn(site);
  const fields = { tab: "login", "settings[hide_login_enabled]": "1", "settings[hide_login_slug]": "side-door" };
  const { notice } = await owner.act("repute-settings", "save", fields);
  assert.equal(notice, `Settings saved. The login page is now at ${site.url}/side-door/`);
});

test("the screens' own words all pass through translation", async () => {
  site.snippet(php`foreach (['gettext', 'gettext_with_context', 'ngettext'] as $filter) { add_filter($filter, fn () => '§'); }`);
  const owner = await signIn(site);
  const left = [];
  for (const page of ["repute", "repute-blocks", "repute-whitelist", "repute-queue", "repute-guard", "repute-setup"]) {
    const { status, words } = await owner.open(page);
    assert.ok(status === 200 && words.includes("§"), page);
    left.push(...words.match(/[a-z]{2,}/gi) ?? []);
  }
  assert.deepEqual(left, []);
});
