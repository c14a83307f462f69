import assert from "node:assert/strict";
import { test } from "node:test";
import { applicationPassword, detections, php, startStandIn, statusFor, whitelist } from "../../rig/index.mjs";
import { useProSite } from "../../rig/pro.mjs";

const site = useProSite();
const EXITS = ["192.0.2.1", "192.0.2.2", "2001:DB8::1", 7];
const logIn = async (address) => (await site.visitor(address).logIn("subscriber")).status;

async function join(t, settings = {}, data = EXITS) {
  const server = await startStandIn(t, ({ path, headers }) => {
    if (!path.endsWith("/tor-exits")) return {};
    return headers["if-none-match"] ? { status: 304 } : { headers: { ETag: '"1"' }, body: { meta: { list: "tor" }, data } };
  });
  await site.configure({ ...server.settings, reputation_enabled: false, tor_enabled: true, ...settings });
  return server;
}

test("an exit may read, but its login is refused and blocks it for a day, and is never reported", async (t) => {
  await join(t);
  const [detected, denied] = [detections(site), site.spy("repute_access_denied")];
  const exit = site.visitor(EXITS[0]);
  assert.equal((await exit.get("/wp-login.php")).status, 200);
  assert.match((await exit.logIn()).text, /no logins from the Tor network/);
  assert.deepEqual([exit.isLoggedIn, denied()], [false, [[EXITS[0], "tor"]]]);
  site.advance(86000);
  assert.equal(await statusFor(exit), 403);
  site.advance(400);
  assert.equal(await statusFor(exit), 200);
  assert.deepEqual([detected(), await site.sql("SELECT * FROM {api_queue}")], [[], []]);
  assert.deepEqual([await logIn("2001:db8::1"), await logIn("2001:db8::2")], [403, 302]);
});

test("an application password is refused too, and repute_tor_block_hours sets the block's length", async (t) => {
  await join(t);
  site.snippet(php`add_filter('repute_tor_block_hours', fn ($hours) => $hours / 12);`);
  const exit = site.visitor(EXITS[0], await applicationPassword(site, "editor"));
  assert.equal((await exit.get("/wp-json/wp/v2/users/me")).json.data.context, "tor");
  site.advance(7000);
  assert.equal(await statusFor(site.visitor(EXITS[0])), 403);
  site.advance(200);
  assert.equal(await statusFor(site.visitor(EXITS[0])), 200);
});

test("it is opt-in, and heeds the whitelist, report-only mode and the switch for automatic blocks", async (t) => {
  const server = await startStandIn(t, () => ({}));
  await site.configure(server.settings);
  assert.equal(await site.php(php`return service(Jobs\Scheduler::class)->run('refresh_tor_exits');`), false);
  await join(t, { report_only: true });
  assert.equal(await logIn(EXITS[0]), 302);
  await site.configure({ report_only: false, auto_block: false });
  await whitelist(site, EXITS[1]);
  assert.deepEqual([await logIn(EXITS[0]), await logIn(EXITS[1]), await site.sql("SELECT * FROM {blocked}")], [403, 302, []]);
  await site.configure({ tor_enabled: false });
  assert.equal(await logIn(EXITS[0]), 302);
});

test("a list that nobody has confirmed for a week names nobody", async (t) => {
  await join(t);
  site.advance(7 * 86400);
  assert.equal(await logIn(EXITS[0]), 302);
  await site.runJob("refresh_tor_exits");
  assert.equal(await logIn(EXITS[0]), 403);
});

test("the owner learns that the server has no list", async (t) => {
  await join(t, {}, []);
  assert.match(site.takeErrors().join(), /failed: The server knows no Tor exits/);
});
