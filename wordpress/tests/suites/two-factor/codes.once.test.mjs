import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ACCOUNT_PAGE, answer, enrolApp, enrolEmail, logInWithApp, mailedCodes, openChallenge, press, PROFILE, restChallenge,
  restLogIn, restVerify, sessionCount, WRONG_CODE,
} from "../../rig/factor.mjs";
import { detections, startStandIn, statusFor, times, useSite } from "../../rig/index.mjs";

const site = useSite();

const tokenOf = async (name) => (await restChallenge(site.visitor(), name)).json.token;

/** Keeps the test's codes in one 30-second step, however slowly it runs. */
const startStep = () => site.advance(60 - (site.now % 30));

test("an app's code is good once, one step early or late, and never after a newer one", async () => {
  const app = await enrolApp(site);
  for (const [steps, status] of [[-2, 401], [2, 401], [-1, 200], [1, 200]]) {
    site.advance(120);
    const token = await tokenOf();
    startStep();
    assert.equal((await restVerify(site.visitor(), token, "totp", app.code(steps))).status, status);
  }
  site.advance(120);
  const [older, newer] = [app.code(), app.code(1)];
  assert.equal(await restLogIn(site, "totp", newer), 200);
  assert.equal(await restLogIn(site, "totp", newer), 401);
  assert.equal(await restLogIn(site, "totp", older), 401);
});

for (const method of ["totp", "email", "recovery"]) {
  test(`one ${method} code sent in parallel under several tokens gives one session`, async () => {
    const app = await enrolApp(site);
    await enrolEmail(site);
    const tokens = await times(3, async () => (await restChallenge(site.visitor(), "admin", { method })).json.token);
    // Holds each request between reading a record and writing it back.
    site.snippet("foreach (['update', 'delete'] as $verb) { add_action(\"{$verb}_user_meta\", fn () => usleep(100_000)); }");
    const code = { totp: app.code(), email: mailedCodes(site)[0], recovery: app.recovery[0] }[method];
    const answers = await Promise.all(tokens.map((token) => restVerify(site.visitor(), token, method, code)));
    assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 401, 401]);
    assert.equal(await sessionCount(site), 1);
  });
}

test("a double submit signs in once, counts no miss, and sends the browser on", async () => {
  const app = await enrolApp(site);
  const visitor = site.visitor();
  const [page, code] = [await openChallenge(visitor), app.code()];
  const answers = await Promise.all([answer(visitor, page, code), answer(visitor, page, code)]);
  assert.equal(await sessionCount(site), 1);
  assert.deepEqual(await site.sql("SELECT id FROM {logs} WHERE event_type = '2fa_failed'"), []);
  const late = answers.map(({ headers }) => headers.location).find((place) => place.includes("repute-note=expired"));
  // Browsers send the login page only the cookie whose path is the whole site.
  visitor.cookies = new Map([...visitor.cookies].filter(([name]) => name.startsWith("wordpress_logged_in_")));
  assert.match((await visitor.get(late)).headers.location, /wp-admin/);
});

test("a challenge on the page ends after 15 minutes or with the password, and needs its form", async () => {
  const app = await enrolApp(site);
  const visitor = site.visitor();
  await answer(visitor, await openChallenge(visitor), app.code(), { repute_key: "forged" });
  let page = await openChallenge(visitor);
  site.advance(901);
  const expired = await answer(visitor, page, app.code());
  assert.match((await visitor.get(expired.headers.location)).text, /This login has expired/);
  page = await openChallenge(visitor);
  await site.php("wp_set_password('another', 1);");
  await answer(visitor, page, app.code());
  assert.equal(visitor.isLoggedIn, false);
});

test("waits grow for the user across addresses and challenges, and spare the recovery codes", async () => {
  const app = await enrolApp(site);
  const guess = async (index) => {
    const visitor = site.visitor(`203.0.113.${index + 20}`);
    return restVerify(visitor, (await restChallenge(visitor)).json.token, "totp", WRONG_CODE);
  };
  const waits = { 3: 30, 5: 300, 10: 1800, 15: 3600 };
  for (let miss = 1; miss <= 15; miss++) {
    site.advance(3600);
    assert.equal((await guess(miss)).status, 401);
    if (!waits[miss]) continue;
    const seconds = Number((await guess(miss)).headers["retry-after"]);
    assert.ok(seconds <= waits[miss] && seconds > waits[miss] - 30, `${seconds} s after ${miss} misses`);
  }
  const visitor = site.visitor();
  assert.match((await answer(visitor, await openChallenge(visitor), app.code())).text, /Too many wrong codes. Try again in/);
  assert.equal(site.mail.filter(({ subject }) => subject.includes("wrong codes")).length, 1);
  assert.equal(await restLogIn(site, "recovery", app.recovery[0]), 200);
  assert.equal(await restLogIn(site, "totp", app.code()), 200);
});

test("parallel guesses get no more tries than guesses in a row", async () => {
  await enrolApp(site);
  const tokens = await times(6, () => tokenOf());
  const answers = await Promise.all(tokens.map((token) => restVerify(site.visitor(), token, "totp", WRONG_CODE)));
  assert.deepEqual(answers.map(({ status }) => status).sort(), [401, 401, 401, 429, 429, 429]);
});

test("15 wrong codes block the address, and a good login in between clears nothing", async () => {
  const app = await enrolApp(site);
  const detected = detections(site);
  const visitor = site.visitor();
  const page = await openChallenge(visitor);
  const guess = () => answer(visitor, page, WRONG_CODE, { method: "recovery" });
  await times(14, guess);
  assert.equal(await restLogIn(site, "recovery", app.recovery[0]), 200);
  assert.deepEqual(detected(), []);
  await guess();
  assert.deepEqual(detected(), ["2fa_brute_force"]);
  assert.equal(await statusFor(visitor), 403);
});

test("a mailed code lasts 10 minutes however often it is missed, and 5 guesses", async () => {
  await enrolEmail(site);
  const visitor = site.visitor();
  let page = await openChallenge(visitor);
  site.advance(500);
  await answer(visitor, page, WRONG_CODE);
  site.advance(101);
  await answer(visitor, page, mailedCodes(site)[0]);

  page = await openChallenge(visitor);
  const code = mailedCodes(site)[1];
  assert.doesNotMatch(JSON.stringify(await site.sql("SELECT meta_value FROM wp_usermeta")), new RegExp(`\\b${code}\\b`));
  await times(5, async () => {
    await site.sql("DELETE FROM {attempts} WHERE attempt_type = '2fa_misses'");
    await answer(visitor, page, WRONG_CODE);
  });
  assert.match((await answer(visitor, page, code)).text, /That code is wrong[^]*You need a new code/);
  assert.equal(visitor.isLoggedIn, false);
});

test("mail goes out at most once a minute and 3 times in 15, and only the newest code is good", async () => {
  await enrolEmail(site);
  const visitor = site.visitor();
  await openChallenge(visitor);
  const page = await openChallenge(visitor);
  const resend = async (seconds) => (site.advance(seconds), (await press(visitor, page, "resend")).text);
  assert.match(await resend(0), /A code was just sent/);
  await times(2, () => resend(61));
  assert.match(await resend(61), /Too many codes were requested/);
  const codes = mailedCodes(site);
  assert.equal(codes.length, 3);
  await answer(visitor, page, codes[1]);
  assert.equal(visitor.isLoggedIn, false);
  await answer(visitor, page, codes[2]);
  assert.ok(visitor.isLoggedIn);
});

test("a new number needs its own code, refusals are shown, and a lapsed plan opens nothing", async (t) => {
  let [role, status] = ["service_professional", 200];
  const server = await startStandIn(t, ({ path }) => (path.endsWith("/relay-sms") ? { status } : { body: { data: { role } } }));
  const texts = () => server.requests.filter(({ path }) => path.endsWith("/relay-sms")).map(({ text }) => JSON.parse(text));
  await site.configure({ ...server.settings, "2fa_enabled": true });
  const visitor = site.visitor();
  await visitor.logIn("editor");
  const profile = await visitor.get(PROFILE);
  const send = (command, repute_answer) => press(visitor, profile, command, { repute_answer });
  assert.match((await send("begin:sms", "07700 900123")).text, /with its country code/);
  await send("begin:sms", "0044 7700 900123");
  await send("finish:sms", texts()[0].template_vars.code);

  await send("begin:sms", "+447700900999");
  assert.equal(await restLogIn(site, "sms", texts()[1].template_vars.code, "editor"), 401);
  site.advance(61);
  for (const [refusal, words] of [[402, /used up/], [403, /plan does not include/], [503, /could not send/]]) {
    status = refusal;
    assert.match((await openChallenge(site.visitor(), "editor")).text, words);
    assert.equal(texts().at(-1).recipient_phone, "+447700900123");
  }

  role = "service_free";
  await site.runJob("refresh_plan");
  assert.deepEqual((await restChallenge(site.visitor(), "editor")).json.methods, ["recovery"]);
});

test("recovery codes are spent one by one, and the user is warned at three", async () => {
  const app = await enrolApp(site);
  await times(6, async (index) => assert.equal(await restLogIn(site, "recovery", app.recovery[index]), 200));
  const visitor = await logInWithApp(site, site.visitor(), app);
  assert.equal(await restLogIn(site, "recovery", app.recovery[0]), 401);
  assert.doesNotMatch((await visitor.get(PROFILE)).text, /recovery codes left/);
  await restLogIn(site, "recovery", app.recovery[6]);
  const profile = await visitor.get(PROFILE);
  assert.match(profile.text, /You have 3 recovery codes left/);
  assert.match((await visitor.get(ACCOUNT_PAGE)).text, /You have 3 recovery codes left/);
  const [fresh] = (await press(visitor, profile, "codes")).text.match(/(\w{4}-){3}\w{4}(?=<\/code>)/);
  assert.equal(await restLogIn(site, "recovery", app.recovery[9]), 401);
  assert.equal(await restLogIn(site, "recovery", fresh), 200);
});

test("the database holds no secret, and REPUTE_ENCRYPTION_KEY frees secrets from the salts", async () => {
  const app = await enrolApp(site);
  const token = await tokenOf();
  const stored = JSON.stringify([await site.sql("SELECT * FROM wp_usermeta"), await site.sql("SELECT * FROM {logs}")]);
  for (const secret of [app.secret, app.recovery[0], token.slice(2)]) {
    assert.ok(!stored.includes(secret) && !stored.includes(secret.replace(/\W/g, "")));
  }
  site.snippet("define('REPUTE_ENCRYPTION_KEY', 'a key of our own');");
  assert.equal(await restLogIn(site, "totp", app.code()), 200);
  site.snippet("add_filter('salt', fn ($salt) => \"new $salt\");");
  assert.equal(await restLogIn(site, "totp", app.code(1)), 200);
});
