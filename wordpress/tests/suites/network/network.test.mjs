import assert from "node:assert/strict";
import { test } from "node:test";
import { setUpGuard } from "../../rig/guard.mjs";
import { PASSWORD, php, startStandIn, statusFor, times, useSite } from "../../rig/index.mjs";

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

test("counters are shared, and totals and reports carry the site", async (t) => {
  await site.configure((await startStandIn(t, () => ({}))).settings);
  await times(3, () => site.visitor().logIn("admin", "wrong"));
  await times(2, () => site.visitor().logIn("admin", "wrong", "/shop/wp-login.php"));
  assert.equal(await statusFor(site.visitor()), 403);
  await site.runJob("send_reports");
  assert.deepEqual(await site.sql("SELECT site_id, failed_logins, reports_sent FROM {stats} ORDER BY site_id"), [
    { site_id: "1", failed_logins: "3", reports_sent: "0" },
    { site_id: "2", failed_logins: "2", reports_sent: "1" },
  ]);
});

test("decoys, the guard and bypassed routes work below a sub-site's path", async () => {
  site.snippet("add_filter('repute_waf_bypass_routes', fn () => ['/wp/v2/tags']);");
  await setUpGuard(site, { auto_block: false });
  assert.equal(await site.php(php`return service(Guard\Setup::class)->prove();`), null);
  const paths = ["/shop/backup.zip", "/shop/wp-json/wp/v2/posts?s=1+union+select+1", "/shop/wp-json/wp/v2/tags?s=1+union+select+1"];
  assert.deepEqual(await Promise.all(paths.map(async (path) => (await site.visitor().get(path)).status)), [403, 403, 200]);
});

test("each site has the hidden login below its own path", async () => {
  await site.configure({ hide_login_enabled: true, hide_login_slug: "side-door", hidden_login_probe_enabled: false });
  const owner = site.visitor();
  assert.match((await owner.get("/shop/side-door/")).text, new RegExp(`action="${site.url}/shop/side-door/"`));
  await owner.logIn("shopkeeper", PASSWORD, "/shop/side-door/");
  assert.equal((await owner.get("/shop/wp-admin/profile.php")).status, 200);
  for (const path of ["/shop/wp-login.php", "/shop/wp-admin/", "/wp-admin/network/", "/wp-admin/install.php"]) {
    assert.equal((await site.visitor().get(path)).status, 403, path);
  }
  for (const path of ["/shop/login", "/wp-signup.php"]) assert.doesNotMatch(JSON.stringify(await site.visitor().get(path)), /side-door/);
});

test("the network's sign-up form is checked and counted", async () => {
  await site.php("update_site_option('registration', 'user');");
  site.advance(86400);
  const page = (await site.visitor().get("/wp-signup.php")).text;
  const hidden = Object.fromEntries([...page.matchAll(/name=["'](signup_form_id|_signup_form)["'] value=["'](\w+)/g)].map((match) => match.slice(1)));
  const signUp = async (name, fields) => (await site.visitor().post("/wp-signup.php", {
    ...hidden, stage: "validate-user-signup", signup_for: "user", user_name: name, user_email: `${name}@example.org`, ...fields,
  })).text;
  assert.match(await signUp("script"), /could not be accepted/);
  const proof = { repute_remark: "", [page.match(/data-repute-proof="(\w+)"/)[1]]: 1 };
  for (const name of ["first", "second", "third"]) assert.match(await signUp(name, proof), /is your new username/);
  assert.equal(await statusFor(site.visitor()), 403);
});

test("removal with its data leaves nothing on the network", async () => {
  await site.configure({ delete_data_on_uninstall: true });
  await inShop("update_option('repute_note', 1);");
  await site.php("deactivate_plugins('repute/repute.php');");
  await site.php("uninstall_plugin('repute/repute.php');");
  assert.deepEqual(await site.sql(`SELECT meta_key FROM wp_sitemeta WHERE meta_key REGEXP 'repute_'
    UNION SELECT option_name FROM wp_2_options WHERE option_name REGEXP 'repute_'`), []);
  assert.deepEqual(await site.sql("SHOW TABLES LIKE '%repute%'"), []);
});

test("a site whose theme never printed the form's field stays lenient", async () => {
  await site.visitor().get("/hello-world/");
  site.advance(86400);
  const fields = { comment_post_ID: 1, author: "A", email: "a@example.org", comment: "Hello" };
  assert.equal((await site.visitor().post("/wp-comments-post.php", fields)).status, 403);
  assert.equal((await site.visitor().post("/shop/wp-comments-post.php", fields)).status, 302);
});
