import assert from "node:assert/strict";
import { test } from "node:test";
import {
  enrolApp, enrolEmail, mailedCodes, openChallenge, restChallenge, restVerify, WRONG_CODE,
} from "../../rig/factor.mjs";
import { detections, PASSWORD, times, useSite } from "../../rig/index.mjs";

const site = useSite();
const ROUTES = "/wp-json/repute/v1/2fa";

test("a challenge and a code give a session, in which the methods can be read", async () => {
  await enrolApp(site);
  await enrolEmail(site);
  const [verified, logins] = [site.spy("repute_2fa_verified"), site.spy("wp_login")];
  const visitor = site.visitor();
  assert.equal((await visitor.get(`${ROUTES}/methods`)).status, 401);
  const { json: { token, ...challenge }, headers } = await restChallenge(visitor, "admin", { method: "email" });
  assert.deepEqual(challenge, { status: "challenge_required", methods: ["totp", "email", "recovery"], expires_in: 300 });
  assert.match(headers["cache-control"], /no-store/);
  assert.equal(visitor.cookies.size, 0);

  const { nonce, ...result } = (await restVerify(visitor, token, "email", mailedCodes(site)[0])).json;
  assert.deepEqual(result, { status: "authenticated", user_id: 1 });
  assert.deepEqual(verified(), [[1, "email", "rest"]]);
  assert.equal(logins().length, 1);
  const methods = await visitor.get(`${ROUTES}/methods`, { headers: { "X-WP-Nonce": nonce } });
  assert.deepEqual(methods.json, { methods: challenge.methods });
});

test("a user without a factor is signed in, unless the feature is off, enrolment is due or the login is hidden", async () => {
  const status = async (name, fields) => (await restChallenge(site.visitor(), name, fields)).status;
  assert.equal(await status("editor"), 404);
  await site.configure({ "2fa_enabled": true, "2fa_grace_days": 0 });
  const password = `it's "odd" \\ <b>`;
  await site.php("wp_set_password(wp_slash($args), get_user_by('login', 'subscriber')->ID);", password);
  const visitor = site.visitor();
  assert.equal((await restChallenge(visitor, "subscriber", { password })).json.status, "authenticated");
  assert.ok(visitor.isLoggedIn);
  assert.equal(await status("admin"), 403);
  await site.configure({ hide_login_enabled: true, hide_login_slug: "side-door" });
  assert.equal(await status("editor"), 403);
});

test("a token is good for its own user and route, once, for 5 minutes and 5 wrong codes", async () => {
  const [admin, editor] = [await enrolApp(site), await enrolApp(site, "editor")];
  const open = async (name) => (await restChallenge(site.visitor(), name)).json.token;
  const outcome = async (token, code) => (await restVerify(site.visitor(), token, "recovery", code)).json.code;

  const editors = await open("editor");
  assert.equal(await outcome(editors, admin.recovery[0]), "repute_2fa_invalid_code");
  assert.equal(await outcome(editors.replace(/^\d+/, "1"), admin.recovery[0]), "repute_2fa_invalid_token");
  assert.equal(await outcome(editors, editor.recovery[0]), undefined);
  assert.equal(await outcome(editors, editor.recovery[1]), "repute_2fa_invalid_token");

  const browser = site.visitor();
  await openChallenge(browser);
  const [, ofPage] = [...browser.cookies].find(([name]) => name.startsWith("wp-repute-challenge"));
  assert.equal(await outcome(ofPage, admin.recovery[0]), "repute_2fa_invalid_token");

  const old = await open();
  site.advance(301);
  assert.equal(await outcome(old, admin.recovery[0]), "repute_2fa_invalid_token");

  const missed = await open();
  await times(5, async () => assert.equal(await outcome(missed, WRONG_CODE), "repute_2fa_invalid_code"));
  assert.equal(await outcome(missed, admin.recovery[0]), "repute_2fa_invalid_token");
});

test("bad input is 400, a foreign origin 403, and wrong passwords feed the login sensor", async () => {
  const app = await enrolApp(site);
  const detected = detections(site);
  const visitor = site.visitor();
  for (const password of [undefined, "", ["x"], 7]) {
    const { status, json } = await restChallenge(visitor, "admin", { password });
    assert.deepEqual([status, json.message], [400, 'The body needs the text field "password".']);
  }
  assert.equal((await visitor.post(`${ROUTES}/challenge?username=admin&password=${encodeURIComponent(PASSWORD)}`, {})).status, 400);
  const { token } = (await restChallenge(visitor)).json;
  for (const method of ["sms", "none"]) assert.equal((await restVerify(visitor, token, method, app.code())).status, 400);

  for (const Origin of ["http://example.org", "null", `${site.url}0`]) {
    assert.equal((await restChallenge(site.visitor(undefined, { Origin }))).status, 403);
    assert.equal((await restVerify(site.visitor(undefined, { Origin }), token, "totp", app.code())).status, 403);
  }
  assert.equal((await restVerify(site.visitor(undefined, { Origin: site.url }), token, "totp", app.code())).status, 200);

  await times(5, async () => assert.equal((await restChallenge(visitor, "admin", { password: "wrong" })).status, 401));
  assert.deepEqual(detected(), ["failed_login"]);
});

test("the 21st challenge and the 31st verification in 5 minutes are refused, however the route is spelt", async () => {
  const app = await enrolApp(site);
  const visitor = site.visitor();
  const { token } = (await restChallenge(visitor)).json;
  const spellings = (name) => [`${ROUTES}/${name.toUpperCase()}`, `/?rest_route=/repute/v1/2fa/${name}`];
  const empty = (name) => async (index) => assert.equal((await visitor.post(spellings(name)[index % 2], {})).status, 400);
  await times(19, empty("challenge"));
  const refused = await restChallenge(visitor);
  assert.equal(refused.status, 429);
  assert.ok(refused.headers["retry-after"] <= 300);
  await times(30, empty("verify"));
  assert.equal((await restVerify(visitor, token, "totp", app.code())).status, 429);

  const requests = [{ path: "/repute/v1/2fa/verify", body: { token, method: "totp", code: app.code() } }];
  const batch = await visitor.request("POST", "/wp-json/batch/v1", { json: { requests } });
  assert.equal(batch.json.responses[0].body.code, "rest_batch_not_allowed");

  assert.equal((await restChallenge(site.visitor("203.0.113.8"))).status, 200);
  site.advance(301);
  assert.equal((await restChallenge(visitor)).status, 200);
});
