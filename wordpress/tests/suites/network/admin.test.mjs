import assert from "node:assert/strict";
import { test } from "node:test";
import { allActions, signIn } from "../../rig/admin.mjs";
import { php, useSite } from "../../rig/index.mjs";

const site = useSite();
const inShop = (code) => site.php(code, null, { path: "/shop/" });
const signInToShop = () => signIn(site, { user: "shopkeeper", admin: "/shop/wp-admin/" });

test("the network admin has every screen and all logs, a site's admin only that site's log", async () => {
  await site.php(php`service(Log\Log::class)->add('main_event', address('192.0.2.1'));`);
  await inShop(php`service(Log\Log::class)->add('shop_event', address('192.0.2.2'));`);
  const [owner, shopkeeper] = [await signIn(site), await signInToShop()];
  for (const page of await site.php(php`return array_keys(Admin\Menu::screens());`)) {
    assert.equal((await owner.open(page)).status, 200, page);
    assert.equal((await shopkeeper.open(page)).status, page === "repute-log" ? 200 : 403, page);
  }
  const all = await owner.open("repute-log");
  assert.match(all.rows.join("\n"), /shop_event .* Shop .*\nmain_event/);
  assert.match((await owner.click(all, "Block")).notice, /192.0.2.2 is blocked/);

  const own = await shopkeeper.open("repute-log");
  assert.equal(own.rows.length, 1);
  assert.doesNotMatch(own.html, /main_event|192\.0\.2\.1|\/network\/|;action=/);
  const search = (s) => shopkeeper.act("repute-log", "", { s, _wp_http_referer: "/" });
  assert.deepEqual([(await search("192.0.2.2")).rows.length, (await search("192.0.2.1")).rows.length], [1, 0]);
});

test("a site's admin can run no action, on the site or in the network admin", async () => {
  const actions = await allActions(site);
  assert.ok(actions.some(([page]) => page === "repute-log"));
  const users = [await signInToShop(), await signIn(site, { user: "shopkeeper" })];
  for (const [page, action] of actions) {
    const answers = await Promise.all(users.map((user) => user.act(page, action, { address: "192.0.2.1" })));
    assert.deepEqual(answers.map(({ status }) => status), [403, 403], `${page} ${action}`);
  }
});

test("a shortcode counts its own site's attacks", async () => {
  await inShop(php`service(Stats\Stats::class)->add(Stats\Metric::Spam, 3);`);
  const render = php`return wp_strip_all_tags(do_shortcode('[repute_stat intro=""]'));`;
  assert.deepEqual([await site.php(render), await inShop(render)], ["0 attacks stopped", "3 attacks stopped"]);
});
