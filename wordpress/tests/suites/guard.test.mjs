import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setUpGuard } from "../rig/guard.mjs";
import { block, php, statusFor, times, useSite, whitelist } from "../rig/index.mjs";

const site = useSite();
const FOLDER = `${site.root}/wp-content/repute-guard`;
const ATTACK = `/plain.php?s=${encodeURIComponent("1 union select 1,2")}`;
const plain = async (address, headers) => (await site.visitor(address, headers).get("/plain.php")).status;
const attack = async () => (await site.visitor().get(ATTACK)).status;
const prove = () => site.php(php`return service(Guard\Setup::class)->prove();`);

test("the proof tells a guard that is off, not loaded, and running", async () => {
  assert.deepEqual(await site.php(php`return service(Guard\Setup::class)->directives();`), []);
  assert.match(await prove(), /switched off/);
  await site.configure({ guard_enabled: true });
  assert.match(await prove(), /does not load the guard/);
  await setUpGuard(site);
  assert.equal(await prove(), null);
  assert.match(fs.readFileSync(`${site.root}/.user.ini`, "utf8"), /^; .*moving the site/);
});

test("blocks, their end and the whitelist reach the guard at once, even with the firewall off", async () => {
  await block(site, "2001:db8:8000::/33");
  await setUpGuard(site, { firewall_enabled: false });
  await block(site, "203.0.113.0/28", { seconds: 600 });
  assert.deepEqual(await Promise.all(["203.0.113.7", "203.0.113.16", "2001:db8:ffff::1", "2001:db8:7fff::1"].map((a) => plain(a))), [403, 200, 403, 200]);
  await whitelist(site, "203.0.113.7");
  assert.deepEqual([await attack(), await plain("203.0.113.8")], [200, 403]);
  await site.php(php`service(Blocks\Blocklist::class)->unblock(cidr('203.0.113.0/28'));`);
  assert.equal((await site.visitor("203.0.113.8").get(ATTACK)).status, 200);

  // The guard reads the real clock, by which these two are over.
  site.advance(-7200);
  await block(site, "198.51.100.1", { seconds: 60 });
  await whitelist(site, "2001:db8:ffff::1", { seconds: 60 });
  assert.deepEqual([await plain("198.51.100.1"), await plain("2001:db8:ffff::1")], [200, 403]);
});

test("a sensor's block reaches the guard, which lets a signed-in editor on to the engine", async () => {
  await setUpGuard(site);
  const [editor, forger] = [site.visitor(), site.visitor()];
  await editor.logIn("editor");
  forger.cookies.set("wordpress_logged_in_x", "admin");
  await times(5, () => site.visitor().logIn("nobody", "wrong"));
  assert.deepEqual([await plain(), await statusFor(editor), await statusFor(forger)], [403, 200, 403]);
});

test("guard and engine find the same client, also with malformed ranges in the settings", async () => {
  await block(site, "203.0.113.7");
  await site.php(php`update_option('repute_settings', [...get_option('repute_settings'),
    'trusted_proxies' => ['10.0.0.1', '192.0.2.0/', '192.0.2.0/99', '::/0/0', '::ffff:0:0/x']]);`);
  const verdicts = () => Promise.all([["10.0.0.1", "203.0.113.7"], ["192.0.2.1", "203.0.113.7"], ["203.0.113.7", "192.0.2.1"]]
    .map(([peer, chain]) => statusFor(site.visitor(peer, { "X-Forwarded-For": chain }))));
  assert.deepEqual(await verdicts(), [403, 200, 403]);
  await setUpGuard(site);
  const denied = site.spy("repute_access_denied");
  assert.deepEqual(await verdicts(), [403, 200, 403]);
  assert.deepEqual(denied(), []);
});

test("hits are imported exactly once into the log and the ladder", async () => {
  await setUpGuard(site);
  const [page] = await times(3, () => site.visitor().get(ATTACK));
  await site.visitor("198.51.100.1", { "Sec-Fetch-Site": "cross-site" }).get("/plain.php?f=../wp-config.php");
  assert.match(page.headers["cache-control"], /no-store/);
  await Promise.all([1, 2, 3].map(() => site.php(php`service(Guard\Importer::class)->import();`)));
  const rows = await site.sql("SELECT * FROM {logs} WHERE event_type = 'access_denied' AND address = '203.0.113.7' ORDER BY id");
  assert.equal(rows[0].reference, page.text.match(/<code>(\w+)/)[1]);
  assert.equal(rows.reduce((sum, row) => sum + +row.occurrences, 0), 3);
  assert.deepEqual([await plain(), await plain("198.51.100.1")], [403, 200]);
});

test("an import that dies loses nothing and repeats nothing, and takes along what arrives meanwhile", async () => {
  await setUpGuard(site);
  await times(101, attack);
  await site.visitor("198.51.100.1").get("/plain.php?f=../wp-config.php");
  const importWith = (listener) => site.php(php`
    add_action('repute_ip_blocked', fn ($address) => $address === '198.51.100.1' && ${listener});
    service(Guard\Importer::class)->import();`);
  const logged = async () => +(await site.sql("SELECT SUM(occurrences) n FROM {logs} WHERE event_type = 'access_denied'"))[0].n;
  await assert.rejects(importWith("exit"));
  await site.php(php`service(Storage\Database::class)->locked('guard_import', 60, fn () => null);`);
  assert.equal(await logged(), 100);
  await importWith(php`(new Guard\Spool(service(Guard\Files::class)->folder))->append(['address' => '192.0.2.1', 'refused' => true]) === null`);
  assert.equal(await logged(), 103);
  assert.equal(fs.statSync(`${FOLDER}/spool.php`).size, 0);
});

test("an imported row does not get the importer's user agent", async () => {
  await setUpGuard(site, { log_user_agents: true });
  await site.visitor("203.0.113.7", { "User-Agent": "Attacker" }).get(ATTACK);
  await site.runJob("sync_guard");
  const [{ details }] = await site.sql("SELECT details FROM {logs}");
  assert.doesNotMatch(details, /Mozilla/);
});

test("a false login cookie only puts a block off", async () => {
  await setUpGuard(site);
  const forger = site.visitor("203.0.113.7", { Cookie: "wordpress_logged_in_x=admin" });
  const afterProbes = async (count) => {
    await times(count, () => forger.get("/plain.php?f=../wp-config.php"));
    await site.runJob("sync_guard");
    return statusFor(forger);
  };
  assert.deepEqual([await afterProbes(20), await afterProbes(1)], [200, 403]);
});

test("a block that left the database unannounced leaves the guard with the hourly job", async () => {
  await setUpGuard(site);
  await block(site, "203.0.113.7");
  await site.sql("DELETE FROM {blocked}");
  assert.equal(await plain(), 403);
  await site.runJob("rebuild_guard");
  assert.equal(await plain(), 200);
});

test("a full spool stops growing, and the guard goes on refusing", async () => {
  await setUpGuard(site);
  await attack();
  fs.appendFileSync(`${FOLDER}/spool.php`, "x".repeat(1 << 20));
  const { size } = fs.statSync(`${FOLDER}/spool.php`);
  assert.equal(await attack(), 403);
  assert.equal(fs.statSync(`${FOLDER}/spool.php`).size, size);
});

test("in report-only mode it refuses nothing, and each hit is logged once", async () => {
  await setUpGuard(site, { report_only: true });
  assert.equal(await attack(), 200);
  assert.equal((await site.visitor().get(ATTACK.replace("plain.php", ""))).status, 200);
  await site.runJob("sync_guard");
  assert.deepEqual(await site.sql("SELECT SUM(occurrences) n FROM {logs} WHERE event_type = 'would_deny'"), [{ n: "2" }]);
});

test("no file of the guard can be read over the web", async () => {
  await setUpGuard(site);
  await block(site, "198.51.100.1");
  await attack();
  const names = fs.readdirSync(FOLDER);
  assert.ok(names.length >= 6);
  for (const name of ["", ...names]) {
    const { status, text } = await site.visitor().get(`/wp-content/repute-guard/${name}`);
    assert.deepEqual([status, text], [200, ""], name);
  }
});

test("damaged or missing files let the request pass untouched, until the job mends them", async () => {
  await setUpGuard(site);
  const data = fs.readFileSync(`${FOLDER}/data.php`, "utf8");
  const damages = [
    ["guard", "<?php class {"], ["guard", "not PHP"], ["guard", null],
    ["data", data.slice(0, 500)], ["data", data.replace('"proxies":[]', '"proxies":7')], ["data", null],
  ];
  for (const [name, content] of damages) {
    if (content === null) fs.rmSync(`${FOLDER}/${name}.php`);
    else fs.writeFileSync(`${FOLDER}/${name}.php`, content);
    await site.forgetCompiled();
    assert.equal((await site.visitor().get(ATTACK)).text, "plain");
    await site.runJob("sync_guard");
    assert.equal(await attack(), 403);
  }
});

test("renaming the plugin's folder stops the guard", async (t) => {
  await setUpGuard(site);
  await block(site, "203.0.113.7");
  const plugin = `${site.root}/wp-content/plugins/repute`;
  fs.renameSync(plugin, `${plugin}-off`);
  t.after(() => fs.renameSync(`${plugin}-off`, plugin));
  assert.equal(await plain(), 200);
});

test("an earlier prepend file keeps running, and removal leaves a loader that only passes on to it", async () => {
  fs.writeFileSync(`${site.folder}/earlier.php`, "<?php header('X-Earlier: ran');");
  fs.writeFileSync(`${site.root}/.user.ini`, `auto_prepend_file = "${site.folder}/earlier.php"`);
  // Only a request for one of the site's own scripts is subject to its .user.ini.
  site.snippet(php`add_action('do_robots', fn () => service(Settings\Settings::class)->update(['guard_enabled' => true]));`);
  await statusFor(site.visitor());
  await setUpGuard(site, { delete_data_on_uninstall: true });
  const answer = async () => site.visitor().get(ATTACK).then(({ status, headers }) => [status, headers["x-earlier"]]);
  assert.deepEqual(await answer(), [403, "ran"]);
  await site.php("deactivate_plugins('repute/repute.php');");
  assert.deepEqual(await answer(), [200, "ran"]);
  await site.php("activate_plugin('repute/repute.php');");
  assert.deepEqual(await answer(), [403, "ran"]);
  await site.php("deactivate_plugins('repute/repute.php');");
  await site.php("uninstall_plugin('repute/repute.php');");
  assert.deepEqual(await answer(), [200, "ran"]);
  assert.deepEqual(fs.readdirSync(FOLDER), ["index.php", "loader.php", "previous.php"]);
});

test("an automatic block of a /64 spares the site's own server in it, in engine and guard", async () => {
  await site.configure({ own_addresses: "2001:db8::1" });
  await block(site, "2001:db8::/64", { kind: "Automatic" });
  const verdicts = () => Promise.all(["2001:db8::1", "2001:db8::2"].map((address) => statusFor(site.visitor(address))));
  assert.deepEqual(await verdicts(), [200, 403]);
  await setUpGuard(site);
  assert.deepEqual(await verdicts(), [200, 403]);
});
