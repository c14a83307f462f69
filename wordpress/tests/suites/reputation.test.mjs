import assert from "node:assert/strict";
import { test } from "node:test";
import { applicationPassword, php, startStandIn, statusFor, times, useSite } from "../rig/index.mjs";

const site = useSite();
const score = (confidence, more) => ({ body: { data: { abuseConfidencePercentage: confidence, ...more } } });
const logIn = async (address = "203.0.113.7") => (await site.visitor(address).logIn("subscriber")).status;

/** Gives a function that lists the addresses asked about. By default an address scores its last number. */
async function connect(t, answer = (ip) => score(Number(ip.split(".")[3])), settings = {}) {
  const server = await startStandIn(t, ({ path, fields }) => (path.endsWith("/check") ? answer(fields.ip) : {}));
  await site.configure({ ...server.settings, check_timeout: 10, ...settings });
  return () => server.requests.filter(({ path }) => path.endsWith("/check")).map(({ fields }) => fields.ip);
}

test("an address at the threshold is refused and blocked for repute_reputation_block_hours", async (t) => {
  await connect(t);
  const [blocked, denied] = [site.spy("repute_ip_blocked"), site.spy("repute_access_denied")];
  assert.deepEqual([await logIn("203.0.113.74"), await logIn("203.0.113.75")], [302, 403]);
  site.snippet("add_filter('repute_reputation_block_hours', fn ($hours) => $hours / 8);");
  await logIn("203.0.113.76");
  assert.deepEqual(blocked().map(([, , until]) => Math.round((Date.parse(`${until}Z`) / 1000 - site.now) / 3600)), [24, 3]);
  assert.equal(await statusFor(site.visitor("203.0.113.75")), 403);
  assert.deepEqual(denied().map(([, context]) => context), Array(3).fill("reputation"));
});

test("repute_reputation_threshold_floor raises the threshold and cannot lower it", async (t) => {
  await connect(t, undefined, { protection_level: "paranoid" });
  site.snippet("add_filter('repute_reputation_threshold_floor', fn () => 5);");
  assert.deepEqual([await logIn("203.0.113.24"), await logIn("203.0.113.25")], [302, 403]);
  site.snippet("add_filter('repute_reputation_threshold_floor', fn () => 60, 20);");
  assert.deepEqual([await logIn("203.0.113.59"), await logIn("203.0.113.60")], [302, 403]);
});

test("page views, the login form, private addresses and local mode ask nobody", async (t) => {
  const asked = await connect(t);
  for (const path of ["/", "/wp-login.php", "/wp-json/wp/v2/types"]) await site.visitor().get(path);
  await logIn("100.64.0.99");
  await site.configure({ mode: "local" });
  await logIn();
  assert.deepEqual(asked(), []);
});

test("a clean answer is kept for 2 hours and a hit for 24", async (t) => {
  const asked = await connect(t, undefined, { auto_block: false });
  for (const hours of [0, 1, 2, 22]) {
    site.advance(hours * 3600);
    await logIn("203.0.113.1");
    await logIn("203.0.113.99");
  }
  assert.deepEqual(asked().map((ip) => ip.slice(10)), ["1", "99", "1", "1", "99"]);
});

test("forms and application passwords are checked, as repute_reputation_form_surfaces says", async (t) => {
  await connect(t, () => score(99), { auto_block: false });
  const comment = () => site.visitor().post("/wp-comments-post.php", { comment_post_ID: 1, author: "A", email: "a@example.org", comment: "Hi" });
  const reset = () => site.visitor().post("/wp-login.php?action=lostpassword", { user_login: "editor" });
  const rest = await site.visitor().get("/wp-json/wp/v2/users/me", { headers: await applicationPassword(site, "editor") });
  assert.deepEqual([(await comment()).status, (await reset()).status, rest.status], [403, 403, 403]);
  site.snippet(php`add_filter('repute_reputation_form_surfaces', fn () => ['lostpassword', 'contact']);
    add_action('do_robots', fn () => \Repute_Form_Proof::passes('contact'), 0);`);
  assert.deepEqual([(await comment()).status, (await reset()).status, await statusFor(site.visitor())], [302, 403, 403]);
});

test("an address that the server protects is neither refused nor blocked", async (t) => {
  await connect(t, () => score(99, { isWhitelisted: true }));
  await times(5, () => site.visitor().logIn("nobody", "wrong"));
  assert.equal(await logIn(), 302);
  assert.deepEqual(await site.sql("SELECT * FROM {api_queue}"), []);
});

test("report-only mode lets a listed address in", async (t) => {
  await connect(t, () => score(99), { report_only: true });
  assert.equal(await logIn(), 302);
  assert.deepEqual(await site.sql("SELECT * FROM {blocked}"), []);
});

for (const [fault, answer, settings] of [
  ["hangs", () => new Promise(() => {}), { check_timeout: 1 }],
  ["fails", () => ({ status: 500 })],
  ["answers with a web page", () => ({ body: "<html>" })],
  ["answers nonsense", () => score("100")],
]) {
  test(`a server that ${fault} lets the visitor in, and is left alone for a while`, async (t) => {
    const asked = await connect(t, answer, settings);
    assert.deepEqual([await logIn("203.0.113.1"), await logIn("203.0.113.2")], [302, 302]);
    site.advance(61);
    await logIn("203.0.113.3");
    assert.deepEqual(asked(), ["203.0.113.1", "203.0.113.3"]);
  });
}

test("a spent quota lets visitors in until Retry-After, and does not hold up reports", async (t) => {
  const asked = await connect(t, () => ({ status: 429, headers: { "Retry-After": "3000" } }));
  await times(5, () => site.visitor().logIn("nobody", "wrong"));
  await site.runJob("send_reports");
  assert.deepEqual(await site.sql("SELECT status FROM {api_queue}"), [{ status: "completed" }]);
  site.advance(2000);
  assert.equal(await logIn("203.0.113.1"), 302);
  site.advance(1001);
  await logIn("203.0.113.2");
  assert.deepEqual(asked(), ["203.0.113.7", "203.0.113.2"]);
});
