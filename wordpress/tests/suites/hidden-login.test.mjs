import assert from "node:assert/strict";
import { test } from "node:test";
import { detections, PASSWORD, php, statusFor, times, useSite, whitelist } from "../rig/index.mjs";

const site = useSite();
const hide = (more) => site.configure({ hide_login_enabled: true, hide_login_slug: "side-door", ...more });
const loginUrl = () => site.php("return wp_login_url();");

test("the login is served at the slug, uncached, and the usual doors are closed", async () => {
  await hide();
  const [detected, denied] = [detections(site), site.spy("repute_access_denied")];
  const page = await site.visitor().get("/side-door/");
  assert.match(page.text, new RegExp(`action="${site.url}/side-door/"`));
  assert.match(page.headers["cache-control"], /no-store/);
  const admin = site.visitor();
  await admin.logIn("admin", PASSWORD, "/side-door/");
  assert.match((await admin.get("/wp-admin/profile.php")).text, /side-door\/\?interim-login=1/);

  for (const path of ["/wp-login.php", "//wp-%6cogin.php", "/wp-admin/", "/wp-admin/options.php", "/wp-login.php?action=postpass&key=x"]) {
    assert.equal((await site.visitor().logIn("admin", PASSWORD, path)).status, 403, path);
  }
  assert.deepEqual(denied()[0], ["203.0.113.7", "hidden_login"]);
  assert.deepEqual(detected(), ["hidden_login_probe"]);
  assert.equal(await statusFor(site.visitor()), 403);
});

test("no redirect of core gives the slug away", async () => {
  await hide({ hidden_login_probe_enabled: false, hide_login_response: "not_found" });
  for (const start of ["/login", "/admin", "/dashboard", "/wp-register.php", "/wp-signup.php", "/wp-activate.php", "/wp-admin/customize.php"]) {
    let answer = { headers: { location: start } };
    while (answer.headers.location) {
      answer = await site.visitor().get(answer.headers.location);
      assert.doesNotMatch(JSON.stringify(answer), /side-door/, start);
    }
    assert.equal(answer.status, 404, start);
  }
});

test("the 404 is logged, and repute_access_denied is left to the 403", async () => {
  await hide({ hide_login_response: "not_found" });
  const denied = site.spy("repute_access_denied");
  assert.equal((await site.visitor().get("/wp-login.php")).status, 404);
  assert.deepEqual(denied(), []);
  assert.deepEqual(await site.sql("SELECT event_type FROM {logs}"), [{ event_type: "access_denied" }]);
});

test("admin-ajax, admin-post and post passwords keep working", async () => {
  await hide();
  site.snippet("add_action('wp_ajax_nopriv_x', fn () => exit('ajax')); add_action('admin_post_nopriv_x', fn () => exit('post'));");
  await site.php("wp_update_post(['ID' => 1, 'post_password' => 'open']);");
  const visitor = site.visitor();
  assert.equal((await visitor.get("/wp-admin/admin-ajax.php?action=x")).text, "ajax");
  assert.equal((await visitor.get("/wp-admin/admin-post.php?action=x")).text, "post");
  const action = (await visitor.get("/hello-world/")).text.match(/action="([^"]*postpass)"/)[1];
  assert.doesNotMatch(action, /side-door/);
  await visitor.post(action, { post_password: "open" }, { headers: { Referer: `${site.url}/hello-world/` } });
  assert.match((await visitor.get("/hello-world/")).text, /Welcome to WordPress/);
});

test("password reset and sign-up work through the slug", async () => {
  await hide();
  await site.php("update_option('users_can_register', 1);");
  const visitor = site.visitor();
  const signedUp = await visitor.post("/side-door/?action=register", { user_login: "new", user_email: "new@example.org" });
  assert.match(signedUp.headers.location, /side-door\/\?checkemail=registered/);

  await visitor.post("/side-door/?action=lostpassword", { user_login: "editor" });
  const opened = await visitor.get(site.mail.at(-1).message.match(/http\S+side-door\S+/)[0]);
  const key = (await visitor.get(opened.headers.location)).text.match(/name="rp_key" value="(\w+)"/)[1];
  await visitor.post("/side-door/?action=resetpass", { rp_key: key, pass1: "a new one", pass2: "a new one" });
  await visitor.logIn("editor", "a new one", "/side-door/");
  assert.ok(visitor.isLoggedIn);
});

test("the address follows the site's permalinks", async () => {
  await hide();
  for (const [structure, path] of [["/%postname%", "/side-door"], ["", "/?side-door"]]) {
    await site.php("update_option('permalink_structure', $args);", structure);
    assert.equal(await loginUrl(), site.url + path);
    assert.equal((await site.visitor().logIn("admin", PASSWORD, path)).status, 302);
    assert.doesNotMatch((await site.visitor().get("/wp-signup.php")).headers.location, /side-door/);
  }
});

test("a shop's form may send on to the slug only those who gave the right password", async () => {
  await hide();
  site.snippet("add_action('do_robots', fn () => wp_authenticate('admin', $_POST['pwd']) && wp_redirect(wp_login_url()) && exit, 0);");
  const target = async (password) => (await site.visitor().logIn("admin", password, "/robots.txt")).headers.location;
  assert.deepEqual([await target(PASSWORD), await target("wrong")], [`${site.url}/side-door/`, `${site.url}/wp-login.php`]);
});

test("the link to recovery mode stays on the core file, which alone can act on it", async () => {
  await hide();
  const link = await site.php(php`
    return (new \WP_Recovery_Mode_Link_Service(new \WP_Recovery_Mode_Cookie_Service(), new \WP_Recovery_Mode_Key_Service()))->generate_url();`);
  assert.ok(link.startsWith(`${site.url}/wp-login.php?action=enter_recovery_mode&`), link);
});

test("the whitelist and report-only mode open the usual door", async () => {
  await hide();
  await whitelist(site, "198.51.100.1");
  assert.equal((await site.visitor("198.51.100.1").get("/wp-login.php")).status, 200);
  await site.configure({ report_only: true });
  assert.equal((await site.visitor().get("/wp-login.php")).status, 200);
});

test("REPUTE_DISABLE_HIDE_LOGIN restores the usual login", async () => {
  await hide();
  site.snippet("define('REPUTE_DISABLE_HIDE_LOGIN', true);");
  assert.equal(await loginUrl(), `${site.url}/wp-login.php`);
  assert.deepEqual((await times(2, () => site.visitor().logIn())).map((answer) => answer.status), [302, 302]);
  assert.equal((await site.visitor().get("/side-door/")).status, 404);
});

test("a slug that clashes is refused", async () => {
  for (const slug of ["sample-page", "wp-json", "login", "Side Door", ""]) {
    const errors = await site.php(php`return service(Settings\Settings::class)->update($args);`, { hide_login_enabled: true, hide_login_slug: slug });
    assert.deepEqual(Object.keys(errors), ["hide_login_slug"], slug);
  }
});
