import assert from "node:assert/strict";
import { test } from "node:test";
import { applicationPassword, basicAuth, detections, PASSWORD, statusFor, times, useSite } from "../rig/index.mjs";
import { call } from "../rig/xmlrpc.mjs";

const site = useSite();
const counters = async () =>
  Object.fromEntries((await site.sql("SELECT * FROM {attempts} WHERE attempt_type NOT LIKE 'name/%'")).map((row) => [row.attempt_type, +row.hits]));

test("the fifth wrong password blocks, and a good login in between clears nothing", async () => {
  const [detected, blocked] = [detections(site), site.spy("repute_ip_blocked")];
  await times(4, () => site.visitor().logIn("admin", "hunter2"));
  assert.equal((await site.visitor().logIn("subscriber")).status, 302);
  await site.visitor().logIn("admin", "hunter2");
  assert.equal((await site.visitor().logIn()).status, 403);
  assert.deepEqual(detected(), ["failed_login"]);
  assert.equal((await counters()).failed_login, 5);
  const [[address, reason, until]] = blocked();
  assert.deepEqual([address, reason], ["203.0.113.7", "failed_login"]);
  assert.ok(Math.abs(Date.parse(`${until}Z`) / 1000 - site.now - 300) < 120);
});

test("failures outside the window are forgotten", async () => {
  await times(4, () => site.visitor().logIn("admin", "wrong"));
  site.advance(901);
  await times(4, () => site.visitor().logIn("admin", "wrong"));
  assert.equal(await statusFor(site.visitor()), 200);
});

test("parallel failures are all counted, and detected once", async () => {
  await site.configure({ auto_block: false });
  const detected = detections(site);
  await Promise.all(Array.from({ length: 9 }, () => site.visitor().logIn("nobody", "wrong")));
  assert.equal((await counters()).failed_login, 9);
  assert.deepEqual(detected(), ["failed_login"]);
  assert.equal(await statusFor(site.visitor()), 200);
});

test("a shop's own login form counts too", async () => {
  site.snippet("add_action('wp_loaded', fn () => isset($_POST['shop']) && wp_signon(['user_login' => 'admin', 'user_password' => 'x']));");
  await times(5, () => site.visitor().post("/robots.txt", { shop: 1 }));
  assert.equal(await statusFor(site.visitor()), 403);
});

test("five different names are a spray, and no name or password is stored", async () => {
  await site.configure({ failed_login_enabled: false });
  const detected = detections(site);
  for (const name of ["secret-a", "SECRET-A", "secret-b", "secret-c", "secret-d"]) await site.visitor().logIn(name, "secret");
  assert.deepEqual(detected(), []);
  await site.visitor().logIn("secret-e", "secret");
  assert.deepEqual(detected(), ["password_spray"]);
  assert.doesNotMatch(JSON.stringify([await site.sql("SELECT * FROM {attempts}"), await site.sql("SELECT * FROM {logs}")]), /secret/i);
});

test("a wrong name and a wrong password give the same page, and other errors stay", async () => {
  const page = async (name) => (await site.visitor().logIn(name, "wrong")).text.replaceAll(`"${name}"`, "");
  assert.equal(await page("editor"), await page("nobody"));
  assert.match(await page("nobody@example.org"), /The name or the password is wrong/);
  site.snippet("add_filter('authenticate', fn ($user) => $user instanceof \\WP_User ? new WP_Error('repute_wait', 'Wait a minute.') : $user, 50);");
  assert.match((await site.visitor().logIn()).text, /Wait a minute/);
  assert.equal((await counters()).failed_login, 3);
});

test("a wrong application password feeds one counter, on REST and on XML-RPC", async () => {
  const good = await applicationPassword(site, "editor");
  const me = (headers) => site.visitor().get("/wp-json/wp/v2/users/me", { headers });
  assert.equal((await me(good)).status, 200);
  await call(site.visitor(), "wp.getUsersBlogs", "editor", "wrong");
  await times(4, () => me(basicAuth("editor", "wrong")));
  const { failed_login, app_password_abuse } = await counters();
  assert.deepEqual([failed_login, app_password_abuse], [1, 4]);
  await me(basicAuth("editor", "wrong"));
  assert.equal((await me(good)).status, 403);
});

test("ten anonymous XML-RPC calls block, and authenticated ones are free", async () => {
  const detected = detections(site);
  await times(11, () => call(site.visitor(), "wp.getUsersBlogs", "editor", PASSWORD));
  await times(9, () => call(site.visitor(), "demo.sayHello"));
  assert.deepEqual(detected(), []);
  await call(site.visitor(), "demo.sayHello");
  assert.deepEqual(detected(), ["xmlrpc_abuse"]);
});

test("multicall is refused however it is spelt, and if allowed each inner call counts", async () => {
  const calls = Array(3).fill({ methodName: "wp.getUsersBlogs", params: ["admin", "wrong"] });
  assert.equal((await call(site.visitor(), "system.multicall", calls)).status, 403);
  assert.equal((await call(site.visitor(), "system.&#109;ulti<![CDATA[call]]>", calls)).status, 403);
  await site.configure({ xmlrpc_multicall: true });
  assert.match((await call(site.visitor(), "system.multicall", calls)).text, /faultCode/);
  assert.equal((await counters()).xmlrpc_abuse, 9);
});

test("one alert is mailed in each cooldown", async () => {
  await site.configure({ notify_enabled: true, failed_login_threshold: 1 });
  await times(3, (index) => site.visitor(`203.0.113.${index + 1}`).logIn("nobody", "wrong"));
  site.advance(3601);
  await site.visitor("203.0.113.9").logIn("nobody", "wrong");
  assert.deepEqual(site.mail.map((mail) => [mail.to, mail.message.match(/203[\d.]+/)[0]]), [
    ["admin@example.org", "203.0.113.1"],
    ["admin@example.org", "203.0.113.9"],
  ]);
});
