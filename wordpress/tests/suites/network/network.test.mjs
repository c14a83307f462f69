import assert from "node:assert/strict";
import { test } from "node:test";
import { php, useSite } from "../../rig/index.mjs";

const site = useSite();
const inShop = (code) => site.php(code, null, { path: "/shop/" });

test("a block made on one site holds on all, and the log says where it was met", async () => {
  await site.php(php`service(Blocks\Blocklist::class)->block(cidr('203.0.113.0/24'), Blocks\Kind::Manual, '', null);`);
  assert.equal((await site.visitor().get("/shop/")).status, 403);
  assert.equal((await site.visitor("198.51.100.1").get("/shop/")).status, 200);
  assert.deepEqual(await site.sql("SELECT site_id FROM {logs} WHERE event_type = 'access_denied'"), [{ site_id: "2" }]);
});

test("settings are shared, and jobs belong to the main site", async () => {
  await site.configure({ log_days: 12 });
  assert.equal(await inShop(php`return service(Settings\Settings::class)->int('log_days');`), 12);
  const nextRun = php`$jobs = service(Jobs\Scheduler::class); $jobs->schedule(); return $jobs->nextRun('clean_up');`;
  assert.equal(await inShop(nextRun), null);
  assert.ok(await site.php(nextRun));
});
