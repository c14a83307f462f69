import assert from "node:assert/strict";
import { test } from "node:test";
import { blockMany, meter } from "../rig/cost.mjs";
import { startStandIn, useSite } from "../rig/index.mjs";

const site = useSite();

test("a clean page view costs at most three queries, and no write, call or admin code", async (t) => {
  const server = await startStandIn(t, () => ({}));
  await site.configure({ ...server.settings, hide_login_enabled: true, hide_login_slug: "side-door" });
  const view = meter(site);
  const paths = ["/", "/hello-world/", ...(site.isNetwork ? ["/shop/"] : [])];
  const views = [];
  for (const path of paths) views.push(await view(path));
  await site.php("deactivate_plugins('repute/repute.php');");

  for (const [index, path] of paths.entries()) {
    const [{ status, queries, writes, calls, files }, bare] = [views[index], await view(path)];
    t.diagnostic(`${path}: ${bare.queries} queries bare, ${queries} with the plugin, ${files.length} files`);
    assert.deepEqual({ status, writes, calls }, { status: 200, writes: [], calls: [] });
    assert.ok(queries > bare.queries && queries <= bare.queries + 3);
    assert.deepEqual(files.filter((file) => /src\/(Admin|Cli|Settings\/Schema)/.test(file)), []);
  }
});

test("looking for a block reads a handful of rows, however many there are", async () => {
  await blockMany(site, 5000);
  const rowsRead = await site.php(`global $wpdb;
    $read = fn () => array_sum(array_column($wpdb->get_results("SHOW SESSION STATUS LIKE 'Handler_read%'"), 'Value'));
    $before = $read();
    $found = array_map(fn ($a) => service(Blocks\\Blocklist::class)->find(address($a)) !== null, ['198.18.9.9', '198.19.0.1', '2001:db8::1']);
    return $found === [true, false, false] ? $read() - $before : throw new Exception('wrong answer');`);
  assert.ok(rowsRead < 100, `${rowsRead} rows were read`);
});
