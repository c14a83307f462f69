import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { block, php, startStandIn, statusFor, times, whitelist } from "../../rig/index.mjs";
import { listed, useProSite } from "../../rig/pro.mjs";

const site = useProSite();
const [A, B, C] = ["192.0.2.1", "192.0.2.2", "192.0.2.3"];
const run = () => site.php(php`return service(Jobs\Scheduler::class)->run('sync_group');`);
const blocks = async () => (await site.sql("SELECT address, kind FROM {blocked} ORDER BY address")).map(({ address, kind }) => `${address} ${kind}`);

/** Gives a function that sets the server's answer, or its list, and syncs. */
async function join(t) {
  let answer;
  const server = await startStandIn(t, ({ path }) => (path.endsWith("/group-list") ? answer : {}));
  await site.configure(server.settings);
  return Object.assign((given) => {
    answer = Array.isArray(given) ? { headers: { ETag: '"1"' }, body: { meta: { list: "group" }, data: given } } : given;
    return run();
  }, server);
}

test("entries are stored and blocked once, follow their ends, and are lifted when they leave", async (t) => {
  const sync = await join(t);
  const [blocked, unblocked] = [site.spy("repute_ip_blocked"), site.spy("repute_ip_unblocked")];
  const later = listed(site, "2001:db8::2", 7200, { reporter: "blog", categories: [31] });
  await sync([listed(site, A), listed(site, B), listed(site, "2001:db8::1", 3600), later]);
  assert.deepEqual(await blocks(), [`${A} group`, `${B} group`, "2001:db8::/64 group"]);
  assert.deepEqual(await site.sql("SELECT reporter, categories FROM {group_entries} WHERE address LIKE '2001%'"), [{ reporter: "blog", categories: "18,31" }]);

  assert.equal(await sync({ status: 304 }), true);
  assert.equal(sync.requests.at(-1).headers["if-none-match"], '"1"');
  assert.deepEqual([blocked().length, unblocked()], [3, []]);

  await sync([listed(site, A, 600), later]);
  assert.deepEqual([await statusFor(site.visitor(A)), await statusFor(site.visitor(B))], [403, 200]);
  site.advance(700);
  assert.deepEqual([await statusFor(site.visitor(A)), await statusFor(site.visitor("2001:db8::99"))], [200, 403]);
});

test("the whitelist, the site's own blocks and addresses win, and bad items are skipped", async (t) => {
  const sync = await join(t);
  await site.configure({ own_addresses: ["198.51.100.1"] });
  await whitelist(site, A);
  await block(site, B, { seconds: 600 });
  await block(site, C, { kind: "Automatic", seconds: 7200 });
  const bad = [null, "x", { ip: [] }, listed(site, "0.0.0.0/0"), listed(site, "10.0.0.1"), listed(site, "192.0.2.9", 60, { end: "tomorrow" })];
  assert.equal(await sync([...bad, ...[A, B, C, "198.51.100.1"].map((ip) => listed(site, ip))]), true);
  assert.deepEqual(await blocks(), [`${B} manual`, `${C} automatic`]);

  site.advance(6000);
  await sync({ status: 304 });
  assert.deepEqual(await blocks(), [`${B} group`, `${C} group`], "the group takes over as the site's blocks end");
});

test("the site's own report does not lengthen its block, but a second one does", async (t) => {
  const sync = await join(t);
  await site.configure({ reputation_enabled: false });
  await times(5, () => site.visitor(A).logIn("admin", "wrong"));
  const own = listed(site, A);
  await sync([own]);
  site.advance(300);
  await sync({ status: 304 });
  assert.equal(await statusFor(site.visitor(A)), 200);
  assert.match((await (await signIn(site)).open("repute-group")).rows[0], /Reported only here/);

  await sync([listed(site, A, 86400, { start: own.start })]);
  assert.deepEqual(await blocks(), [`${A} group`]);
});

test("a sync that breaks off keeps its whole batches, and the next does the rest", async (t) => {
  const sync = await join(t);
  const list = Array.from({ length: 250 }, (_, n) => listed(site, `192.0.2.${n}`));
  site.snippet(php`add_action('repute_ip_blocked', fn () => did_action('repute_ip_blocked') > 160 && throw new \Exception('broken off'));`);
  assert.deepEqual([await sync(list), (await blocks()).length], [false, 100]);
  assert.match(site.takeErrors().join(), /broken off/);
  assert.deepEqual([await sync({ status: 304 }), (await blocks()).length], [true, 250]);
  await sync([]);
  assert.deepEqual(await blocks(), []);
});

test("an outage or another list changes nothing", async (t) => {
  const sync = await join(t);
  await sync([listed(site, A)]);
  const others = [{ data: [listed(site, B)] }, { meta: { list: "tor" }, data: [] }, { meta: { list: "group" } }, "<html>"];
  for (const answer of [{ status: 503 }, ...others.map((body) => ({ body }))]) assert.equal(await sync(answer), false);
  assert.deepEqual(await blocks(), [`${A} group`]);
  assert.match(site.takeErrors().join(), /not the "group" list/);
});

test("all are lifted when the key, the plan, the mode or the feature goes", async (t) => {
  const sync = await join(t);
  const ways = [
    () => sync({ status: 401 }),
    () => sync({ status: 403 }),
    ...[{ api_key: "other" }, { mode: "local" }, { group_enabled: false }].map((values) => () => site.configure(values)),
  ];
  for (const leave of ways) {
    await site.configure(sync.settings);
    await sync([listed(site, A)]);
    assert.equal(sync.requests.at(-1).headers["if-none-match"], undefined);
    assert.deepEqual(await blocks(), [`${A} group`]);
    await leave();
    assert.deepEqual([await blocks(), await site.sql("SELECT * FROM {group_entries}")], [[], []]);
  }
  assert.equal(await sync([listed(site, A)]), false);
  assert.equal(site.takeErrors().length, 2);
});

test("report-only mode blocks nobody", async (t) => {
  const sync = await join(t);
  await site.configure({ report_only: true });
  assert.equal(await sync([listed(site, A)]), true);
  assert.deepEqual(await blocks(), []);
});

test("the screen shows the list, and unblocking by hand holds for a day, even before the address is listed", async (t) => {
  const sync = await join(t);
  const owner = await signIn(site);
  const entry = listed(site, A, 3600, { reporter: "<b>shop" });
  await sync([entry]);
  assert.match((await owner.open("repute-group")).rows[0], /192\.0\.2\.1.* Blocked <b>shop 18/);

  await owner.act("repute-blocks", "unblock", { "items[]": A });
  const screen = await owner.click(await owner.open("repute-group"), "Sync now");
  assert.equal(screen.notice, "The list is up to date.");
  assert.match(screen.rows[0], /Unblocked by hand/);

  await block(site, B, { kind: "Automatic", seconds: 300 });
  await owner.act("repute-blocks", "unblock", { "items[]": B });
  await sync([A, B].map((ip) => listed(site, ip, 2 * 86400)));
  assert.deepEqual(await blocks(), []);
  site.advance(25 * 3600);
  await sync({ status: 304 });
  assert.deepEqual(await blocks(), [`${A} group`, `${B} group`]);
});
