import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ACCOUNT_PAGE, answer, appCode, enrolApp, enrolEmail, logInWithApp, mailedCodes, openChallenge, press, PROFILE,
  restChallenge, restLogIn, sessionCount, WRONG_CODE,
} from "../../rig/factor.mjs";
import { applicationPassword, php, times, useSite } from "../../rig/index.mjs";

const site = useSite();

const secretOn = (page) => page.text.match(/secret=(\w{32})/)[1];
const methodsOf = async (name) => (await restChallenge(site.visitor(), name)).json.methods;

async function signIn(name) {
  const visitor = site.visitor();
  await visitor.logIn(name);
  assert.ok(visitor.isLoggedIn);
  return visitor;
}

test("a method goes live only with a right code, and then ends the other sessions", async () => {
  await site.configure({ "2fa_enabled": true });
  const enabled = site.spy("repute_2fa_method_enabled");
  const [visitor, elsewhere] = [await signIn("editor"), await signIn("editor")];
  const page = await press(visitor, await visitor.get(PROFILE), "begin:totp");
  const finish = (code) => ({ repute_answer: code });
  const code = appCode(site, secretOn(page));
  assert.equal(secretOn(await press(visitor, page, "finish:totp", finish(WRONG_CODE))), secretOn(page));
  const stolen = await press(elsewhere, await elsewhere.get(PROFILE), "finish:totp", finish(code));
  assert.doesNotMatch(stolen.text, /otpauth/);
  assert.equal((await press(visitor, page, "finish:totp", { ...finish(code), _wpnonce: "forged" })).status, 403);
  assert.deepEqual(enabled(), []);

  await press(visitor, page, "finish:totp", finish(code));
  assert.deepEqual(enabled(), [[2, "totp"], [2, "recovery"]]);
  assert.equal((await elsewhere.get(PROFILE)).status, 302);
  assert.doesNotMatch((await visitor.get(PROFILE)).text, /repute-2fa-codes"/);
  assert.match(site.mail.at(-1).subject, /Second factor added: Authenticator app/);
  assert.equal(await restLogIn(site, "totp", code, "editor"), 401);
});

test("a further method leaves the default and the recovery codes alone, and methods can be removed", async () => {
  const app = await enrolApp(site, "editor");
  const visitor = await logInWithApp(site, site.visitor(), app, { name: "editor" });
  const page = await press(visitor, await visitor.get(PROFILE), "begin:email");
  await press(visitor, page, "finish:email", { repute_answer: mailedCodes(site)[0] });
  assert.deepEqual(await methodsOf("editor"), ["totp", "email", "recovery"]);
  assert.equal(await restLogIn(site, "recovery", app.recovery[0], "editor"), 200);
  await press(visitor, page, "prefer:email");
  assert.deepEqual(await methodsOf("editor"), ["email", "totp", "recovery"]);
  await press(visitor, page, "remove:email");

  await site.configure({ "2fa_roles": ["editor"] });
  assert.match((await press(visitor, page, "remove:totp")).text, /Set up another method first/);
  await site.configure({ "2fa_roles": [] });
  await press(visitor, page, "remove:totp");
  await signIn("editor");
});

test("a change needs a proof from the last 15 minutes, which renewing the cookie is not", async () => {
  const app = await enrolApp(site, "editor");
  const visitor = await logInWithApp(site, site.visitor(), app, { name: "editor" });
  const unprotected = await signIn("subscriber");
  site.advance(901);
  for (const each of [visitor, unprotected]) await each.get("/wp-login.php");
  const byPassword = await press(unprotected, await unprotected.get(PROFILE), "begin:totp");
  assert.match((await unprotected.get(byPassword.headers.location)).text, /Log in again before you change/);
  assert.equal(unprotected.isLoggedIn, false);

  const profile = await visitor.get(PROFILE);
  const challenge = await visitor.get((await press(visitor, profile, "remove:totp")).headers.location);
  assert.deepEqual(await methodsOf("editor"), ["totp", "recovery"]);
  assert.match((await answer(visitor, challenge, app.code())).headers.location, /profile.php#repute-2fa$/);
  assert.match((await press(visitor, profile, "remove:totp")).text, /Removed/);
});

test("no way of renewing a session from its cookie counts as a proof", async () => {
  await site.configure({ "2fa_enabled": true });
  const [withOneCookie, withZero] = [await signIn("subscriber"), await signIn("subscriber")];
  site.advance(901);
  withOneCookie.cookies = new Map([...withOneCookie.cookies].filter(([name]) => !name.startsWith("wordpress_logged_in_")));
  await withOneCookie.get("/wp-login.php");
  await withZero.logIn("", "0 ");
  for (const visitor of [withOneCookie, withZero]) {
    const { headers } = await press(visitor, await visitor.get(ACCOUNT_PAGE), "begin:totp");
    assert.match(headers.location ?? "a set-up", /repute-note=confirm/);
  }
});

test("codes follow a new address only if whoever changed it could change a factor", async () => {
  await enrolEmail(site, "editor");
  const recipient = async () => {
    site.advance(901);
    await restChallenge(site.visitor(), "editor");
    return String(site.mail.at(-1).to);
  };
  const headers = await applicationPassword(site, "editor");
  for (const email of ["thief@example.org", "thief2@example.org"]) {
    assert.equal((await site.visitor().request("POST", "/wp-json/wp/v2/users/me", { json: { email }, headers })).status, 200);
  }
  assert.equal(await recipient(), "editor@example.org");

  const owner = site.visitor();
  await answer(owner, await openChallenge(owner, "editor"), mailedCodes(site).at(-1));
  assert.match((await owner.get(PROFILE)).text, /still go to your former email address[^]*Replace: Email/);
  site.snippet("add_action('init', fn () => isset($_GET['move']) && wp_update_user(['ID' => 2, 'user_email' => $_GET['move']]));");
  await owner.get("/robots.txt?move=owner@example.org");
  assert.equal(await recipient(), "owner@example.org");
  await owner.get("/robots.txt?move=late@example.org");
  assert.equal(await recipient(), "owner@example.org");
  await (await signIn("admin")).get("/robots.txt?move=helped@example.org");
  assert.equal(await recipient(), "helped@example.org");
});

test("a user who is kept out of wp-admin manages methods on the account page, also of a hidden login", async () => {
  await site.configure({ "2fa_enabled": true });
  assert.match((await site.visitor().get(ACCOUNT_PAGE)).headers.location, /redirect_to=.*repute_2fa_account/);
  site.snippet("add_action('admin_init', fn () => wp_die('Staff only'));");
  const visitor = await signIn("subscriber");
  await site.configure({ hide_login_enabled: true, hide_login_slug: "side-door" });
  const setup = await press(visitor, await visitor.get(ACCOUNT_PAGE), "begin:totp");
  const page = await press(visitor, setup, "finish:totp", { repute_answer: appCode(site, secretOn(setup)) });
  assert.match(page.text, /Keep these recovery codes/);

  site.advance(901);
  const challenge = await visitor.get((await press(visitor, page, "remove:totp")).headers.location);
  const back = await answer(visitor, challenge, appCode(site, secretOn(setup)));
  assert.match((await press(visitor, await visitor.get(back.headers.location), "remove:totp")).text, /Removed/);
});

test("a method from repute_2fa_methods enrols and signs in, and cannot replace one of ours", async () => {
  await site.configure({ "2fa_enabled": true });
  site.snippet(php`use Repute\TwoFactor\Methods\{Field, Method, Prompt}; use WP_User;
    add_filter('repute_2fa_methods', fn () => array_map(fn ($id) => new class ($id) extends Method {
      public function __construct(private string $id) {}
      public function id(): string { return $this->id; }
      public function label(): string { return "Fob $this->id"; }
      public function description(): string { return ''; }
      public function draft(WP_User $user, array $record, string $input): array { return ['next' => 1]; }
      public function setupPrompt(WP_User $user, array $draft): Prompt { return $this->prompt($user, $draft); }
      public function confirm(WP_User $user, array $record, array $draft, string $answer, string $name): ?array { return $this->verify($user, $draft, $answer); }
      public function prompt(WP_User $user, array $record): Prompt { return new Prompt('Count', Field::Digits); }
      public function verify(WP_User $user, array $record, string $answer): ?array { return $answer == $record['next'] ? ['next' => $answer + 1] : null; }
      public function items(WP_User $user, array $record): array { return ['fob' => 'Active']; }
    }, ['fob', 'recovery']));`);
  const visitor = await signIn("editor");
  const page = await visitor.get(ACCOUNT_PAGE);
  assert.deepEqual([...new Set(page.text.match(/Fob \w+/g))], ["Fob fob"]);
  await press(visitor, await press(visitor, page, "begin:fob"), "finish:fob", { repute_answer: "1" });
  assert.deepEqual(await methodsOf("editor"), ["fob", "recovery"]);
  assert.deepEqual([await restLogIn(site, "fob", "1", "editor"), await restLogIn(site, "fob", "2", "editor")], [401, 200]);
});

test("a required role gets 7 days, then 3 skips, then enrols at the login page", async () => {
  await site.configure({ "2fa_enabled": true });
  const early = await signIn("admin");
  assert.match((await early.get(PROFILE)).text, /Set up a second factor within 7 days/);
  site.advance(7 * 86_400);
  await signIn("editor");
  assert.match((await early.get("/wp-login.php")).text, /Log in again to set up a second factor/);
  await times(3, async () => {
    const visitor = site.visitor();
    await press(visitor, await openChallenge(visitor), "skip");
    assert.ok(visitor.isLoggedIn);
  });

  const [visitor, thief] = [site.visitor(), site.visitor()];
  const [page, thiefs] = [await openChallenge(visitor), await openChallenge(thief)];
  assert.doesNotMatch(page.text, /Not now/);
  for (const command of ["skip", "continue", "verify"]) await press(visitor, page, command);
  assert.equal(visitor.isLoggedIn, false);
  const setup = await press(visitor, page, "begin:totp");
  const codes = await press(visitor, setup, "finish:totp", { repute_answer: appCode(site, secretOn(setup)) });
  assert.match(codes.text, /Keep these recovery codes/);
  assert.equal(await sessionCount(site), 0);
  await press(visitor, codes, "continue");
  assert.ok(visitor.isLoggedIn);
  assert.match((await press(thief, thiefs, "begin:totp")).headers.location, /repute-note=expired/);
});

test("a set-up that was opened while the owner enrolled cannot be skipped", async () => {
  await site.configure({ "2fa_enabled": true, "2fa_grace_days": 0 });
  const thief = site.visitor();
  const page = await openChallenge(thief);
  await site.php("service(TwoFactor\\Factors::class)->replace(get_userdata(1), ['email' => ['on' => true]]);");
  await press(thief, page, "skip");
  assert.equal(thief.isLoggedIn, false);
});

test("a site with neither the relay nor HTTPS for its methods locks nobody out", async () => {
  await site.configure({ "2fa_enabled": true, "2fa_methods": ["sms", "webauthn"], "2fa_grace_days": 0, "2fa_skips": 0 });
  await openChallenge(site.visitor());
  site.snippet("add_filter('repute_webauthn_allowed_origins', fn () => ['http://example.org']);");
  await signIn("admin");
});

test("a required user creates application passwords only after enrolling", async () => {
  await site.configure({ "2fa_enabled": true });
  const create = (name) => site.php(php`
    wp_set_current_user(get_user_by('login', $args)->ID);
    $request = new \WP_REST_Request('POST', '/wp/v2/users/me/application-passwords');
    $request->set_param('name', 'phone');
    return rest_do_request($request)->get_status();`, name);
  assert.deepEqual([await create("admin"), await create("editor")], [403, 201]);
  const authorise = await (await signIn("admin")).get("/wp-admin/authorize-application.php?app_name=phone");
  assert.match(authorise.text, /Set up a second factor before/);
  await enrolEmail(site);
  assert.equal(await create("admin"), 201);
});

test("an administrator resets another user's factor, and nobody else can", async () => {
  const editor = await logInWithApp(site, site.visitor(), await enrolApp(site, "editor"), { name: "editor", repute_trust: 1 });
  const subscriber = await signIn("subscriber");
  assert.equal((await press(subscriber, await subscriber.get(PROFILE), "reset", { user_id: 2 })).status, 403);
  await press(editor, await editor.get(PROFILE), "reset");
  assert.deepEqual(await methodsOf("editor"), ["totp", "recovery"]);

  const admin = await signIn("admin");
  await press(admin, await admin.get("/wp-admin/user-edit.php?user_id=2"), "reset");
  assert.deepEqual([await sessionCount(site, "editor"), await site.sql("SELECT id FROM {trusted_devices}")], [0, []]);
  await signIn("editor");
});

test("REPUTE_RESET_2FA resets the named user once, and only with the password", async () => {
  await enrolApp(site);
  await enrolApp(site, "editor");
  site.snippet("define('REPUTE_RESET_2FA', 'admin');");
  await site.visitor().logIn("admin", "wrong");
  assert.deepEqual(await site.sql("SELECT id FROM {logs} WHERE event_type = '2fa_reset'"), []);
  assert.deepEqual(await methodsOf("editor"), ["totp", "recovery"]);

  await signIn("admin");
  const visitor = site.visitor();
  assert.match((await openChallenge(visitor)).text, /Set up a second factor/);
  await logInWithApp(site, visitor, await enrolApp(site));
  assert.match((await visitor.get(PROFILE)).text, /Remove REPUTE_RESET_2FA/);
});
