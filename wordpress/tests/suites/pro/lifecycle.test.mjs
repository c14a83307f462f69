import assert from "node:assert/strict";
import { test } from "node:test";
import { meter } from "../../rig/cost.mjs";
import { php, startStandIn, statusFor, zipOf } from "../../rig/index.mjs";
import { activate, deactivate, FleetKey, listed, PRO, useProSite } from "../../rig/pro.mjs";

const site = useProSite();
const CORE = "repute/repute.php";
const tables = async () => (await site.sql("SHOW TABLES LIKE '%repute%'")).map((row) => Object.values(row)[0]);
const groupBlocks = () => site.sql("SELECT address FROM {blocked} WHERE kind = 'group'");

/** Switches every feature on, with one address blocked by the group. */
async function useEverything(t, settings = {}) {
  const lists = {
    "/api/v2/group-list": { meta: { list: "group" }, data: [listed(site, "192.0.2.1")] },
    "/api/v2/tor-exits": { meta: { list: "tor" }, data: ["192.0.2.2"] },
  };
  const server = await startStandIn(t, ({ path }) => ({ body: lists[path] }));
  const fleet = { fleet_enabled: true, fleet_key: new FleetKey().public };
  await site.configure({ ...server.settings, ...fleet, tor_enabled: true, computation_enabled: true, ...settings });
  await site.runJob("sync_group");
  assert.equal(await statusFor(site.visitor("192.0.2.1")), 403);
}

async function assertWorking() {
  const owner = site.visitor("192.0.2.1");
  assert.equal((await owner.logIn()).status, 302);
  const { status, text } = await owner.get(`/wp-admin/${site.isNetwork ? "network/" : ""}plugins.php`);
  assert.equal(status, 200);
  return text;
}

test("a clean page view costs no more queries with the add-on than without", async (t) => {
  await useEverything(t);
  const view = meter(site);
  const paths = ["/hello-world/", ...(site.isNetwork ? ["/shop/"] : [])];
  const views = [];
  for (const path of paths) views.push(await view(path));
  await deactivate(site);
  for (const [index, path] of paths.entries()) {
    const [{ status, queries, writes, calls, files }, without] = [views[index], await view(path)];
    assert.deepEqual({ status, queries, writes, calls }, { status: 200, queries: without.queries, writes: [], calls: [] });
    assert.ok(files.some((file) => file.includes("/repute-pro/")));
    assert.deepEqual(files.filter((file) => /Screen\.php|Section\.php|Schema\.php/.test(file)), []);
  }
});

for (const [first, second, deletesData] of [[PRO, CORE, true], [CORE, PRO, true], [CORE, PRO, false]]) {
  test(`the site works as ${first} and then ${second} go, ${deletesData ? "with" : "without"} their data`, async (t) => {
    t.after(async () => {
      for (const plugin of ["repute", "repute-pro"]) await site.installZip(zipOf(plugin));
    });
    await useEverything(t, { delete_data_on_uninstall: deletesData });
    await deactivate(site, first);
    assert.deepEqual(await groupBlocks(), []);
    assert.equal(await site.php("return delete_plugins([$args]);", first), true);
    assert.equal((await assertWorking()).includes("Repute Pro does nothing until"), first === CORE);
    await deactivate(site, second);
    assert.equal(await site.php("return delete_plugins([$args]);", second), true);
    await assertWorking();
    assert.equal((await tables()).length, deletesData ? 0 : 10);
  });
}

test("deleting the add-on with its data leaves the plugin's, and it can come back", async (t) => {
  await useEverything(t, { delete_data_on_uninstall: true, log_days: 12 });
  await deactivate(site);
  await site.php("uninstall_plugin($args);", PRO);
  const stored = await site.php("return [get_site_option('repute_settings'), get_site_option('repute_tor_exits')];");
  assert.deepEqual([stored[0].log_days, stored[0].fleet_key, stored[1], (await tables()).length], [12, undefined, false, 8]);
  await activate(site);
  assert.deepEqual(await site.sql("SELECT event_type, object FROM {audit_log}"), [{ event_type: "plugin_activated", object: PRO }]);
});

test("the add-on can be activated before the plugin", async () => {
  await deactivate(site);
  await site.php("deactivate_plugins($args); array_map(fn ($t) => $GLOBALS['wpdb']->query(\"DROP TABLE wp_repute_$t\"), ['audit_log', 'group_entries']);", CORE);
  await activate(site);
  await activate(site, CORE);
  const [features, nextRun] = await site.php(php`return [service(Features::class)->all(), service(Jobs\Scheduler::class)->nextRun('purge_audit_log')];`);
  assert.deepEqual(Object.keys(features).slice(-5), ["audit", "group", "tor", "computation", "fleet"].map((name) => `${name}_enabled`));
  assert.ok(nextRun > 0);
  assert.equal((await tables()).length, 10);
});
