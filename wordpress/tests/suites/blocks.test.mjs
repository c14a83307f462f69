import assert from "node:assert/strict";
import { test } from "node:test";
import { setUpGuard } from "../rig/guard.mjs";
import { basicAuth, block, php, statusFor, times, useSite, whitelist } from "../rig/index.mjs";

const site = useSite();
const ADDRESS = "203.0.113.7";
const fail = (count, visitor = site.visitor()) => times(count, () => visitor.logIn("nobody", "wrong"));
const unblock = (range) => site.php(php`return service(Blocks\Blocklist::class)->unblock(cidr($args));`, range);
const lengthInMinutes = async () =>
  Math.round((await site.sql("SELECT TIMESTAMPDIFF(SECOND, created_at, blocked_until) s FROM {blocked}"))[0].s / 60);
const signal = (weight) =>
  site.php(php`service(Sensors\Dispatcher::class)->count(new Sensors\Signal(Sensors\Event::FailedLogin, address('${ADDRESS}'), weight: $args));`, weight);

test("the block page is not cached, and its reference finds the log row", async () => {
  const [blocked, denied] = [site.spy("repute_ip_blocked"), site.spy("repute_access_denied")];
  site.snippet("add_action('shutdown', fn () => record('cache', defined('DONOTCACHEPAGE')));");
  await block(site, ADDRESS);
  const page = await site.visitor().get("/");
  assert.equal(page.status, 403);
  assert.match(page.headers["cache-control"], /no-store/);
  assert.deepEqual(site.recorded("cache").at(-1), [true]);
  assert.deepEqual(blocked(), [[ADDRESS, "test", null]]);
  assert.deepEqual(denied(), [[ADDRESS, "ip_block"]]);
  const found = await site.php(php`return service(Log\Log::class)->page(new Storage\Listing($args))->items;`, page.text.match(/<code>(\w+)/)[1]);
  assert.deepEqual(found.map((entry) => [entry.eventType, entry.address]), [["access_denied", ADDRESS]]);
});

test("a block holds on every entry point but cron, with JSON where a script asked", async () => {
  await block(site, "203.0.113.0/25");
  for (const path of ["/wp-login.php", "/xmlrpc.php", "/wp-admin/admin-post.php", "/wp-comments-post.php?x"]) {
    assert.equal((await site.visitor().post(path, {})).status, 403, path);
  }
  for (const path of ["/wp-json/wp/v2/posts", "/?rest_route=/", "/wp-admin/admin-ajax.php?action=x"]) {
    assert.equal((await site.visitor().get(path)).json.code, "repute_access_denied", path);
  }
  assert.equal((await site.visitor().get("/wp-cron.php?doing_wp_cron=1")).status, 200);
  assert.equal(await statusFor(site.visitor("203.0.113.128")), 200);
});

test("repute_blocked_page_strings is escaped, and what it leaves out keeps its default", async () => {
  site.snippet("add_filter('repute_blocked_page_strings', fn ($strings, $context) => ['title' => \"<b>$context</b>\", 'message' => null], 10, 2);");
  await block(site, ADDRESS);
  const { text } = await site.visitor().get("/");
  assert.match(text, /<h1>&lt;b&gt;ip_block&lt;\/b&gt;<\/h1>/);
  assert.match(text, /If this is a mistake/);
});

test("blocks grow longer, stay at a week, and start over after 30 clean days", async () => {
  const lengths = await times(7, async () => {
    await signal(5);
    const minutes = await lengthInMinutes();
    site.advance(minutes * 60 + 900);
    return minutes;
  });
  assert.deepEqual(lengths, [5, 15, 30, 1440, 2880, 10080, 10080]);
  site.advance(30 * 86400);
  await signal(5);
  assert.equal(await lengthInMinutes(), 5);
});

test("bursts of 5, 10 and 25 times the threshold skip steps", async () => {
  const lengths = [];
  for (const more of [5, 5, 15, 25, 75]) lengths.push(await signal(more).then(lengthInMinutes));
  assert.deepEqual(lengths, [5, 5, 15, 30, 1440]);
});

test("without the ladder a block has the level's length", async () => {
  await site.configure({ ladder_enabled: false, protection_level: "high" });
  await fail(3);
  assert.equal(await lengthInMinutes(), 48 * 60);
});

test("a block ends without cron, and buys no more guesses than the first time", async () => {
  await fail(7);
  site.advance(301);
  assert.deepEqual((await fail(6)).map((answer) => answer.status), [200, 200, 200, 200, 200, 403]);
});

test("unblocking takes effect at once and forgets the counters", async () => {
  const lifted = site.spy("repute_ip_unblocked");
  await fail(4);
  await block(site, ADDRESS);
  assert.deepEqual([await unblock(ADDRESS), await unblock(ADDRESS)], [true, false]);
  await fail(4);
  assert.equal(await statusFor(site.visitor()), 200);
  assert.deepEqual(lifted(), [[ADDRESS]]);
});

test("automation never changes a manual block", async () => {
  await block(site, ADDRESS, { seconds: 60 });
  await signal(500);
  assert.equal(await block(site, ADDRESS, { kind: "Group" }), false);
  assert.equal(await lengthInMinutes(), 1);
});

test("an IPv6 visitor is counted and blocked by its /64", async () => {
  await times(5, (index) => fail(1, site.visitor(`2001:db8:0:1::${index + 1}`)));
  assert.equal(await statusFor(site.visitor("2001:db8:0:1:ffff::1")), 403);
  assert.equal(await statusFor(site.visitor("2001:db8:0:2::1")), 200);
});

test("the whitelist beats everything, lifts blocks, expires, and can be added again", async () => {
  const lifted = site.spy("repute_ip_unblocked");
  await block(site, ADDRESS);
  await block(site, "203.0.0.0/16");
  await whitelist(site, "203.0.113.0/24", { seconds: 600 });
  assert.deepEqual(lifted(), [[ADDRESS]]);
  assert.equal((await fail(6)).at(-1).status, 200);
  assert.equal((await site.visitor().get("/?s=<script>alert(1)</script>")).status, 200);
  site.advance(700);
  assert.equal(await statusFor(site.visitor()), 403);
  await whitelist(site, "203.0.113.0/24");
  assert.equal(await statusFor(site.visitor()), 200);
});

test("a signed-in editor survives an automatic block, but not a manual one", async () => {
  const [editor, subscriber, forger] = [site.visitor(), site.visitor(), site.visitor()];
  await editor.logIn("editor");
  await subscriber.logIn("subscriber");
  for (const [name, value] of editor.cookies) forger.cookies.set(name, value.slice(0, -4));
  await fail(5);
  assert.deepEqual(await Promise.all([editor, subscriber, forger].map(statusFor)), [200, 403, 403]);
  await block(site, ADDRESS);
  assert.equal(await statusFor(editor), 403);
});

test("a block that an editor survives still ends that editor's guesses at other accounts", async () => {
  const editor = site.visitor();
  await editor.logIn("editor");
  assert.deepEqual((await fail(6, editor)).map(({ status }) => status), [200, 200, 200, 200, 200, 403]);
  assert.equal((await editor.get("/wp-json/wp/v2/types", { headers: basicAuth("staging", "gate") })).status, 200);
});

for (const layer of ["engine", "guard"]) {
  test(`behind an unnamed private proxy the ${layer} closes the login, and not the site`, async () => {
    if (layer === "guard") await setUpGuard(site);
    const behind = (address) => site.visitor("10.0.0.1", { "X-Forwarded-For": address });
    await behind(ADDRESS).get("/.env");
    const reader = behind("198.51.100.1");
    assert.deepEqual([await statusFor(reader), await statusFor(site.visitor("10.0.0.1"))], [200, 403]);
    assert.equal((await reader.logIn()).status, 403);
    assert.equal((await reader.get("/wp-json/wp/v2/users/me", { headers: basicAuth("admin", "guess") })).status, 403);
    await block(site, "10.0.0.1");
    assert.equal(await statusFor(reader), 403);
  });
}

test("a forged header neither dodges a block nor frames another address", async () => {
  await fail(5, site.visitor(ADDRESS, { "X-Forwarded-For": "198.51.100.1" }));
  assert.equal(await statusFor(site.visitor(ADDRESS, { "X-Forwarded-For": "198.51.100.2" })), 403);
  assert.equal(await statusFor(site.visitor("198.51.100.1")), 200);
});

test("behind a trusted proxy the visitor is blocked, and never the proxy", async () => {
  await site.configure({ trusted_proxies: "10.0.0.0/8" });
  const via = (chain) => site.visitor("10.0.0.1", { "X-Forwarded-For": chain });
  await fail(5, via(`198.51.100.1, ${ADDRESS}`));
  await fail(5, site.visitor("10.0.0.1"));
  assert.deepEqual(await Promise.all([via(ADDRESS), via("198.51.100.1"), site.visitor("10.0.0.1")].map(statusFor)), [403, 200, 200]);
});

test("a private peer that sends forwarding headers is recognised as an unknown proxy", async () => {
  site.snippet(php`add_action('do_robots', fn () => record('unknown', service(Http\Visitor::class)->isBehindUnknownProxy()));`);
  const proxy = site.visitor("10.0.0.1", { "X-Forwarded-For": ADDRESS });
  await statusFor(proxy);
  await site.configure({ trusted_proxies: "10.0.0.1" });
  await statusFor(proxy);
  assert.deepEqual(site.recorded("unknown"), [[true], [false]]);
});

test("the site learns its own public address and never blocks it", async () => {
  site.snippet("add_filter('http_request_args', fn ($args) => [...$args, 'headers' => ['X-Test-Address' => '198.51.100.9']]);");
  await site.runJob("find_own_address");
  await site.visitor().post("/wp-admin/admin-ajax.php", { repute_own_address: "guess" });
  assert.equal((await fail(6, site.visitor("198.51.100.9"))).at(-1).status, 200);
  assert.equal((await fail(6)).at(-1).status, 403);
});

test("report-only mode detects and logs, and refuses nobody", async () => {
  await site.configure({ report_only: true });
  const [detected, denied] = [site.spy("repute_threshold_exceeded"), site.spy("repute_access_denied")];
  await block(site, "198.51.100.1");
  await fail(5);
  assert.equal(await statusFor(site.visitor("198.51.100.1")), 200);
  assert.equal((await site.visitor().get("/?s=<script>alert(1)</script>")).status, 200);
  assert.equal((await site.visitor().get("/backup.zip")).status, 404);
  assert.deepEqual(detected()[0], [ADDRESS, "failed_login", { count: 5, threshold: 5 }]);
  assert.deepEqual(denied(), []);
  const rows = await site.sql("SELECT details FROM {logs} WHERE event_type = 'would_deny' ORDER BY id");
  assert.deepEqual(rows.map((row) => JSON.parse(row.details).context), ["ip_block", "waf", "decoy"]);
});

test("a lost table locks nobody out", async () => {
  await site.sql("DROP TABLE {blocked}, {attempts}, {logs}");
  const visitor = site.visitor();
  assert.equal((await visitor.logIn("admin", "wrong")).status, 200);
  await visitor.logIn();
  assert.ok(visitor.isLoggedIn);
  assert.notDeepEqual(site.takeErrors(), []);
});
