// With the right password alone, no path gives a session.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answer, enrolApp, enrolEmail, followChallenge, logInWithApp, mailedCodes, openChallenge, press, restChallenge,
  restLogIn, sessionCount,
} from "../../rig/factor.mjs";
import { applicationPassword, basicAuth, detections, PASSWORD, php, times, useSite } from "../../rig/index.mjs";

const site = useSite();

const xmlRpc = (password) => site.visitor().request("POST", "/xmlrpc.php", {
  body: `<methodCall><methodName>wp.getUsersBlogs</methodName><params>
    <param><value>admin</value></param><param><value>${password}</value></param></params></methodCall>`,
});

/** A page of another plugin, which runs this PHP when a visitor posts to `/?custom`. */
function customForm(code) {
  site.snippet(php`add_action('wp_loaded', function () {
    if (isset($_GET['custom'])) { $user = get_user_by('login', 'admin'); $password = $_POST['password']; ${code}; exit; }
  });`);
  return (visitor, password = PASSWORD, options = {}) => visitor.post("/?custom", { password, redirect: "/account/" }, options);
}

async function assertNoSession(visitor) {
  assert.equal(visitor.isLoggedIn, false);
  assert.equal(await sessionCount(site), 0);
}

async function followResetLink(visitor, page = "/wp-login.php") {
  const key = await site.php("return get_password_reset_key(get_user_by('login', 'admin'));");
  const form = (await visitor.get(`${page}?action=rp&key=${key}&login=admin`)).headers.location;
  const submit = () => visitor.post(`${page}?action=resetpass`, { pass1: "new one", pass2: "new one", rp_key: key });
  return { response: await visitor.get(form), submit };
}

const hasNewPassword = () => site.php("return wp_check_password('new one', get_user_by('login', 'admin')->user_pass);");

test("the login page gives a session only after the factor, and fires each action once", async () => {
  const app = await enrolApp(site);
  const [verified, logins] = [site.spy("repute_2fa_verified"), site.spy("wp_login")];
  const visitor = site.visitor();
  const fields = { log: "admin", pwd: PASSWORD, rememberme: "forever", redirect_to: "/wp-admin/tools.php?a=%26" };
  const page = await followChallenge(visitor, await visitor.post("/wp-login.php", fields));
  assert.match(page.headers["cache-control"], /no-store/);
  for (const command of ["skip", "continue", "begin:totp", "finish:totp", "verify"]) await press(visitor, page, command);
  await assertNoSession(visitor);
  assert.deepEqual([verified(), logins()], [[], []]);

  const done = await answer(visitor, page, app.code(), { user_id: 2, log: "editor" });
  assert.equal(done.headers.location, fields.redirect_to);
  assert.match(done.headers["set-cookie"].join("\n"), /wordpress_logged_in_\w+=admin%7C.*Max-Age/);
  assert.deepEqual(verified(), [[1, "totp", "login"]]);
  assert.deepEqual(logins().map(([name]) => name), ["admin"]);
});

test("XML-RPC and REST take an application password, and not the account's own", async () => {
  await enrolApp(site);
  const detected = detections(site);
  for (const { text } of await times(6, () => xmlRpc(PASSWORD))) assert.match(text, /needs a second factor/);
  assert.deepEqual(detected(), []);
  const me = (headers) => site.visitor("203.0.113.8", headers).get("/wp-json/wp/v2/users/me");
  assert.equal((await me(basicAuth("admin", PASSWORD))).status, 401);

  const header = await applicationPassword(site, "admin");
  assert.equal((await me(header)).json.id, 1);
  assert.match((await xmlRpc(atob(header.Authorization.slice(6)).split(":")[1])).text, /isAdmin/);
});

test("an application password buys no session", async () => {
  await enrolApp(site);
  const password = atob((await applicationPassword(site, "admin")).Authorization.slice(6)).split(":")[1];
  site.snippet(php`add_action('rest_api_init', fn () => register_rest_route('shop', '/login', [
    'methods' => 'POST',
    'permission_callback' => '__return_true',
    'callback' => fn ($request) => wp_signon(['user_login' => 'admin', 'user_password' => $request['password']]),
  ]));`);
  const visitor = site.visitor();
  assert.equal((await restChallenge(visitor, "admin", { password })).status, 401);
  for (const given of [password, PASSWORD]) {
    assert.equal((await visitor.post("/wp-json/shop/login", { password: given })).json.code, "repute_2fa_required");
  }
  await assertNoSession(visitor);

  const change = { json: { password: "new one" }, headers: basicAuth("admin", password) };
  assert.equal((await visitor.request("POST", "/wp-json/wp/v2/users/me", change)).status, 200);
  assert.equal((await visitor.get("/wp-admin/tools.php")).status, 302);
  assert.equal(await sessionCount(site), 0);
});

for (const [how, code] of Object.entries({
  "calls wp_signon": "wp_signon(['user_login' => 'admin', 'user_password' => $password])",
  "checks the hash and sets the cookie": "wp_check_password($password, $user->user_pass) && wp_set_auth_cookie($user->ID)",
  "skips the filter": "wp_set_auth_cookie(wp_authenticate_username_password(null, 'admin', $password)->ID)",
})) {
  test(`a custom form that ${how} leads to the challenge, and back`, async () => {
    const app = await enrolApp(site);
    const visitor = site.visitor();
    const page = await followChallenge(visitor, await customForm(code)(visitor));
    await assertNoSession(visitor);
    assert.equal((await answer(visitor, page, app.code())).headers.location, "/account/");
    assert.ok(visitor.isLoggedIn);
  });
}

test("a form that a script sends gets an error with a link that finishes the login", async () => {
  const app = await enrolApp(site);
  const submit = customForm("echo wp_signon(['user_login' => 'admin', 'user_password' => $password])->get_error_message()");
  const visitor = site.visitor();
  const { text } = await submit(visitor, PASSWORD, { headers: { Accept: "application/json" } });
  await assertNoSession(visitor);
  await answer(visitor, await visitor.get(text.match(/href="(.*?)"/)[1].replaceAll("&#038;", "&")), app.code());
  assert.ok(visitor.isLoggedIn);
});

test("a signed-in user can confirm the password, and keeps the session after changing it", async () => {
  const visitor = await logInWithApp(site, site.visitor(), await enrolApp(site));
  const submit = customForm("echo wp_authenticate('admin', $password)->ID; wp_update_user(['ID' => 1, 'user_pass' => 'new one'])");
  assert.equal((await submit(visitor)).text, "1");
  assert.equal((await visitor.get("/wp-admin/tools.php")).status, 200);
});

test("a password reset needs the factor, and mail does not count", async () => {
  const app = await enrolApp(site);
  await enrolEmail(site);
  const visitor = site.visitor();
  const { response, submit } = await followResetLink(visitor);
  assert.doesNotMatch((await followChallenge(visitor, response)).text, /method=email/);

  const other = site.visitor();
  await restChallenge(other, "admin", { method: "email" });
  const page = await followChallenge(visitor, await submit());
  const byMail = await answer(visitor, page, mailedCodes(site)[0], { method: "email" });
  assert.match(byMail.text, /not available for your account/);
  assert.equal(await hasNewPassword(), false);

  const passed = await answer(visitor, page, app.code());
  assert.match((await visitor.get(passed.headers.location)).text, /name="pass1"/);
  await submit();
  assert.equal(await hasNewPassword(), true);
  await assertNoSession(visitor);
});

test("a user with only mail resets the password as usual, and a form that then signs in meets the challenge", async () => {
  await enrolEmail(site);
  const visitor = site.visitor();
  await (await followResetLink(visitor)).submit();
  assert.equal(await hasNewPassword(), true);
  await followChallenge(visitor, await customForm("reset_password($user, $password); wp_set_auth_cookie($user->ID)")(visitor));
  await assertNoSession(visitor);
});

test("a custom form cannot reset the password past the factor", async () => {
  await enrolApp(site);
  assert.equal((await customForm("reset_password($user, $password)")(site.visitor(), "new one")).status, 403);
  assert.equal(await hasNewPassword(), false);
});

test("a custom form that checks the reset link and signs in by itself meets the challenge", async () => {
  await enrolApp(site);
  const visitor = site.visitor();
  const submit = customForm(`$user = check_password_reset_key(get_password_reset_key($user), 'admin');
    wp_set_password($password, $user->ID); wp_set_auth_cookie($user->ID)`);
  await followChallenge(visitor, await submit(visitor, "new one"));
  await assertNoSession(visitor);
});

test("a thief's logins do not push out the owner's password reset", async () => {
  const app = await enrolApp(site);
  const owner = site.visitor();
  const page = await followChallenge(owner, (await followResetLink(owner)).response);
  const open = await site.php(php`
    $challenges = service(TwoFactor\Challenges::class);
    $tokens = array_map(fn () => $challenges->open(get_userdata(1), TwoFactor\Purpose::Login)->token, range(1, 30));
    return count(array_filter($tokens, $challenges->find(...)));`);
  assert.equal(open, 25);
  assert.match((await answer(owner, page, app.code())).headers.location, /action=rp/);
});

test("recovery mode does not pause the plugin while the factor is on", async () => {
  await enrolApp(site);
  site.snippet(php`
    add_filter('wp_fatal_error_handler_enabled', '__return_true');
    wp_register_fatal_error_handler();
    add_action('repute_loaded', fn ($api) => isset($_GET['crash']) && $api->get('Missing'));`);
  const visitor = site.visitor();
  await visitor.get(await site.php(php`
    return (new \WP_Recovery_Mode_Link_Service(new \WP_Recovery_Mode_Cookie_Service(), new \WP_Recovery_Mode_Key_Service()))->generate_url();`));
  const crash = async () => {
    await visitor.get("/wp-login.php?crash");
    assert.match(site.takeErrors().join(), /Missing/);
    return site.sql("SELECT option_id FROM wp_options WHERE option_name LIKE '%paused_extensions' AND option_value LIKE '%repute%'");
  };
  assert.deepEqual(await crash(), []);
  await openChallenge(visitor);
  await site.configure({ "2fa_enabled": false });
  assert.equal((await crash()).length, 1);
});

test("login and reset work at a hidden address, also from a custom form", async () => {
  const app = await enrolApp(site, "admin", { hide_login_enabled: true, hide_login_slug: "side-door" });
  const submit = customForm("wp_check_password($password, $user->user_pass) && wp_set_auth_cookie($user->ID)");
  const visitor = site.visitor();
  await answer(visitor, await followChallenge(visitor, await submit(visitor)), app.code());
  assert.ok(visitor.isLoggedIn);

  const forgetful = site.visitor();
  const reset = await followResetLink(forgetful, "/side-door/");
  const passed = await answer(forgetful, await followChallenge(forgetful, reset.response), app.code(1));
  assert.match((await forgetful.get(passed.headers.location)).text, /name="pass1"/);
});

for (const [cause, breakIt] of Object.entries({
  "a disabled method": () => site.configure({ "2fa_methods": ["email"] }),
  "a changed encryption key": () => site.snippet("add_filter('salt', fn ($salt) => \"new $salt\");"),
})) {
  test(`${cause} leaves the recovery codes, and nothing else`, async () => {
    const app = await enrolApp(site);
    await breakIt();
    const visitor = site.visitor();
    const page = await openChallenge(visitor);
    assert.match(page.text, /Your other methods do not work/);
    await answer(visitor, page, app.code(), { method: "totp" });
    assert.equal(await restLogIn(site, "totp", app.code()), 400);
    await assertNoSession(visitor);
    await answer(visitor, page, app.recovery[0]);
    assert.match((await visitor.get("/wp-admin/tools.php")).text, /Your second factor does not work at present/);
  });
}

test("a damaged record locks the account instead of opening it", async () => {
  await enrolApp(site);
  await site.sql("UPDATE wp_usermeta SET meta_value = LEFT(meta_value, 20) WHERE meta_key = '_repute_2fa_factors'");
  assert.match((await openChallenge(site.visitor())).text, /Ask an administrator/);
});

test("repute_2fa_bypass skips the factor for one user, and report-only mode for none", async () => {
  await enrolApp(site, "admin", { report_only: true });
  await enrolApp(site, "editor");
  site.snippet("add_filter('repute_2fa_bypass', fn ($skip, $user) => $user->user_login === 'editor', 10, 2);");
  await openChallenge(site.visitor(), "admin");
  const editor = site.visitor();
  await editor.logIn("editor");
  assert.ok(editor.isLoggedIn);
});
