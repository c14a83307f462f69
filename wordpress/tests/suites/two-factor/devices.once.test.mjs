import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { enrolApp, logInWithApp, press, PROFILE } from "../../rig/factor.mjs";
import { PASSWORD, php, startStandIn, useSite } from "../../rig/index.mjs";

const site = useSite();
const FIREFOX = "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:128.0) Gecko/20100101 Firefox/128.0";

/** Gives the browser, and `isAsked(changes)`, which logs in again with nothing but its device cookie. */
async function trustBrowser(settings) {
  const app = await enrolApp(site, "admin", settings);
  const browser = await logInWithApp(site, site.visitor(undefined, { "User-Agent": FIREFOX }), app, { repute_trust: 1 });
  const [name, token] = [...browser.cookies].find(([key]) => key.startsWith("wp-repute-device"));
  const isAsked = async ({ address, agent = FIREFOX, user = "admin", cookie = name } = {}) => {
    const visitor = site.visitor(address, { "User-Agent": agent });
    visitor.cookies.set(cookie, token);
    assert.equal((await visitor.logIn(user)).status, 302);
    return !visitor.isLoggedIn;
  };
  return { app, browser, name, token, isAsked };
}

test("a trusted browser skips the factor for its own user, for 30 days", async () => {
  const { name, token, isAsked } = await trustBrowser();
  await enrolApp(site, "editor");
  const hash = createHash("sha256").update(token).digest("hex");
  assert.deepEqual(await site.sql("SELECT token_hash FROM {trusted_devices}"), [{ token_hash: hash }]);
  assert.equal(await isAsked({ user: "editor", cookie: name.replace("device-1", "device-2") }), true);
  site.advance(29 * 86_400);
  assert.equal(await isAsked(), false);
  site.advance(86_400);
  assert.equal(await isAsked(), true);
  await site.runJob("clean_up");
  assert.deepEqual(await site.sql("SELECT id FROM {trusted_devices}"), []);
});

for (const [cause, end] of Object.entries({
  "the profile page": async (browser) => {
    const page = await browser.get(PROFILE);
    assert.match(page.text, /Firefox, Windows: last used from 203.0.113.7/);
    await press(browser, page, page.text.match(/revoke:\d+/)[0]);
  },
  "a password reset": () => site.php("wp_set_current_user(1); reset_password(new \\WP_User(1), $args);", PASSWORD),
  "a new password": () => site.php("wp_update_user(['ID' => 1, 'user_pass' => $args]);", PASSWORD),
  "the setting": () => site.configure({ "2fa_trust_days": 0 }),
})) {
  test(`trust ends through ${cause}`, async () => {
    const { browser, isAsked } = await trustBrowser();
    await end(browser);
    assert.equal(await isAsked(), true);
  });
}

test("step-up asks again on a new address, network or device, unless the user is bypassed", async () => {
  const stepUp = { "2fa_step_up_roles": ["administrator"], "2fa_step_up_signs": ["address", "network", "device"] };
  const { isAsked } = await trustBrowser(stepUp);
  assert.equal(await isAsked({ agent: FIREFOX.replaceAll("128", "129") }), false);
  assert.equal(await isAsked({ agent: "Mozilla/5.0 (X11; Linux) Chrome/130" }), true);
  assert.equal(await isAsked({ address: "203.0.113.8" }), true);
  await site.configure({ "2fa_step_up_signs": ["network"] });
  assert.equal(await isAsked({ address: "203.0.113.8" }), false);
  assert.equal(await isAsked({ address: "198.51.100.1" }), true);
  await site.configure({ "2fa_step_up_roles": ["editor"] });
  assert.equal(await isAsked({ address: "198.51.100.1" }), false);
  await site.configure(stepUp);
  site.snippet("add_filter('repute_2fa_bypass', '__return_true');");
  assert.equal(await isAsked({ address: "198.51.100.1" }), false);
});

test("step-up asks again in a new country", async (t) => {
  const server = await startStandIn(t, ({ fields }) =>
    ({ body: { data: { abuseConfidencePercentage: 0, countryCode: fields.ip?.startsWith("198.") ? "NZ" : "AT" } } }));
  const { isAsked } = await trustBrowser({ ...server.settings, "2fa_step_up_roles": ["administrator"] });
  assert.equal(await isAsked({ address: "192.0.2.1" }), false);
  assert.equal(await isAsked({ address: "198.51.100.1" }), true);
});

test("step-up asks again after so many logins or days, and above so many sessions", async () => {
  const { app, isAsked } = await trustBrowser({ "2fa_step_up_roles": ["administrator"], "2fa_step_up_logins": 2 });
  assert.deepEqual([await isAsked(), await isAsked(), await isAsked()], [false, false, true]);
  await logInWithApp(site, site.visitor(), app);
  await site.configure({ "2fa_step_up_logins": 0, "2fa_step_up_sessions": 5 });
  assert.deepEqual([await isAsked(), await isAsked()], [false, true]);
  await site.configure({ "2fa_step_up_sessions": 0, "2fa_step_up_days": 2 });
  assert.equal(await isAsked(), false);
  site.advance(2 * 86_400);
  assert.equal(await isAsked(), true);
});

test("the privacy tools export methods and browsers, and erase all but the methods", async () => {
  const { isAsked } = await trustBrowser();
  const run = (kind) => site.php(php`
    return apply_filters("wp_privacy_personal_data_$args", [])['repute-2fa']['callback'](get_userdata(1)->user_email, 1);`, kind);
  const [{ data }] = (await run("exporters")).data;
  assert.deepEqual(data.map(({ name }) => name), ["Authenticator app", "Recovery codes", "Trusted browser"]);
  assert.match(data[2].value, /203.0.113.7/);
  const { items_removed, items_retained } = await run("erasers");
  assert.deepEqual([items_removed, items_retained, await isAsked()], [true, true, true]);
});

test("a user's browsers go with the user, and all of the factor's data with the plugin's", async () => {
  await trustBrowser({ delete_data_on_uninstall: true });
  await logInWithApp(site, site.visitor(), await enrolApp(site, "editor"), { name: "editor", repute_trust: 1 });
  await site.php("wp_delete_user(2);");
  assert.deepEqual(await site.sql("SELECT user_id FROM {trusted_devices}"), [{ user_id: "1" }]);
  await site.php("deactivate_plugins('repute/repute.php');");
  await site.php("uninstall_plugin('repute/repute.php');");
  assert.deepEqual(await site.sql("SELECT meta_key FROM wp_usermeta WHERE meta_key LIKE '%repute%'"), []);
});

test("a visitor's page view loads nothing of the second factor or the mailer, and adds no query", async () => {
  site.snippet(php`add_action('shutdown', function () {
    if (isset($_GET['measure'])) {
      record('cost', get_num_queries(), array_values(preg_grep('~/src/.*(TwoFactor|Mail/)~', get_included_files())));
    }
  });`);
  const view = async () => {
    for (const path of ["/", "/?measure"]) await site.visitor().get(path);
    return site.recorded("cost").at(-1);
  };
  const [queries] = await view();
  await enrolApp(site);
  assert.deepEqual(await view(), [queries, []]);
});
