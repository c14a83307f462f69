import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { php, startStandIn, useSite } from "../../rig/index.mjs";

const site = useSite();
const STRANGER = "198.51.100.9";
const statusFor = async (address, path = "/") => (await site.visitor(address).get(path)).status;
const logFrom = (address) => site.php(php`service(Log\Log::class)->add('wrong_password', address($args));`, address);

test("a block takes effect, ends on time, and can be lifted", async () => {
  const [blocked, unblocked] = [site.spy("repute_ip_blocked"), site.spy("repute_ip_unblocked")];
  const owner = await signIn(site);
  await owner.act("repute-blocks", "block", { address: " 192.0.2.77/24 ", note: "O'Brien", hours: "1" });
  const screen = await owner.act("repute-blocks", "block", { address: STRANGER, hours: "" });
  assert.equal(screen.notice, `${STRANGER} is blocked for good.`);
  assert.match(screen.rows[1], /192\.0\.2\.0\/24 .*Manual O'Brien .* in (1 hour|\d+ min\w+)$/);
  assert.deepEqual([await statusFor("192.0.2.1"), await statusFor(STRANGER)], [403, 403]);
  site.advance(3601);
  assert.equal((await owner.click(screen, "Unblock")).rows.length, 0);
  assert.deepEqual([await statusFor("192.0.2.1"), await statusFor(STRANGER)], [200, 200]);
  assert.deepEqual([blocked().length, unblocked()], [2, [[STRANGER]]]);
});

test("bad input is named, and what was typed stays in the form", async () => {
  const owner = await signIn(site);
  await owner.act("repute-whitelist", "whitelist", { address: "192.0.2.0/24" });
  for (const [fields, cause] of [
    [{ address: "192.0.2.0/33" }, /"192.0.2.0\/33" is not an IP address/],
    [{ address: STRANGER, hours: "-1" }, /whole number from 1/],
    [{ address: "192.0.2.5" }, /is on the whitelist/],
    [{ "address[]": "x" }, /is not an IP address/],
  ]) {
    const screen = await owner.act("repute-blocks", "block", { note: "keep me", ...fields });
    assert.match(screen.notice, cause);
    assert.match(screen.html, /value="keep me"/);
    assert.deepEqual(screen.rows, []);
  }
  assert.match((await owner.act("repute-whitelist", "whitelist", { address: "::/0" })).notice, /switch the protection off/);
});

test("taking away the entry that lets oneself past a block asks first", async () => {
  const owner = await signIn(site);
  await owner.click(await owner.open("repute-whitelist"), "Add my address");
  assert.match((await owner.act("repute-blocks", "block", { address: "203.0.113.0/24" })).notice, /is blocked/);
  assert.match((await owner.click(await owner.open("repute-whitelist"), "Remove")).words, /would lock you out/);
  assert.equal(await statusFor("203.0.113.7"), 200);
  await owner.act("repute-whitelist", "remove", { "items[]": "203.0.113.7", confirmed: "1" });
  assert.equal(await statusFor("203.0.113.7"), 403);
});

test("lists are searched, filtered, sorted and paged", async () => {
  await site.php(php`foreach (range(1, 30) as $n) {
    $kind = $n === 12 ? Blocks\Kind::Reputation : Blocks\Kind::Manual;
    service(Blocks\Blocklist::class)->block(cidr("192.0.2.$n"), $kind, "reason $n;", null);
  }`);
  const owner = await signIn(site);
  const shown = async (query) => (await owner.open("repute-blocks", query)).rows.map((row) => +row.match(/192\.0\.2\.(\d+)/)[1]);
  assert.deepEqual(await shown({ paged: 2 }), [5, 4, 3, 2, 1]);
  assert.deepEqual(await shown({ paged: 2, orderby: "range_start", order: "asc" }), [26, 27, 28, 29, 30]);
  assert.deepEqual(await shown({ s: "reason 7;" }), [7]);
  assert.deepEqual(await shown({ s: "192.0.2.8/31" }), [9, 8]);
  assert.deepEqual(await shown({ kind: "reputation", orderby: "nonsense" }), [12]);
  assert.deepEqual(await shown({ paged: 99 }), []);
});

test("a log row blocks, unblocks, whitelists and vouches in one click", async (t) => {
  await site.configure((await startStandIn(t, () => ({}))).settings);
  const queued = site.spy("repute_report_queued");
  await logFrom(STRANGER);
  const owner = await signIn(site);
  const click = async (label) => (await owner.click(await owner.open("repute-log"), label)).notice;
  assert.match(await click("Block"), /is blocked until/);
  assert.equal(await statusFor(STRANGER), 403);
  assert.match(await click("Unblock"), /no longer blocked/);
  assert.equal(await statusFor(STRANGER), 200);
  await click("Block");
  await click("Whitelist");
  assert.equal(await statusFor(STRANGER), 200);
  assert.match(await click("Vouch"), /is harmless/);
  assert.match(await click("Vouch"), /already/);
  assert.deepEqual(queued(), [[STRANGER, "", "positive"]]);
});

test("an IPv6 visitor is blocked and unblocked with its /64, and an anonymised row offers neither", async () => {
  await logFrom("2001:db8:1:2::5");
  const owner = await signIn(site);
  await owner.click(await owner.open("repute-log"), "Block");
  assert.equal(await statusFor("2001:db8:1:2::99"), 403);
  await owner.click(await owner.open("repute-log"), "Unblock");
  assert.equal(await statusFor("2001:db8:1:2::99"), 200);
  site.advance(8 * 86_400);
  await site.runJob("clean_up");
  const screen = await owner.open("repute-log", { event: "wrong_password" });
  assert.match(screen.rows[0], /2001:db8:1::\/48/);
  assert.deepEqual([screen.links.Block, screen.links.Whitelist], [undefined, undefined]);
});

test("the reference on a block page finds its row, and one click excepts the rule there", async () => {
  const search = "/hello-world/?q=1+UNION+SELECT+user_pass+FROM+wp_users";
  await logFrom("192.0.2.1");
  const [, reference] = (await site.visitor(STRANGER).get(search)).text.match(/<code>(\w+)</);
  const owner = await signIn(site);
  const found = await owner.open("repute-log", { s: reference.toLowerCase() });
  assert.equal(found.rows.length, 1);
  assert.match(found.rows[0], /^Refused .*Attack: SQL injection/);
  await owner.click(found, "Add exception");
  assert.equal(await statusFor(STRANGER, search), 200);
  assert.equal(await statusFor("192.0.2.1", search.replace("hello-world", "sample-page")), 403);
  await owner.click(await owner.open("repute-exceptions"), "Remove");
  assert.equal(await statusFor(STRANGER, search), 403);
});

test("searching the log for an attack is not taken for one", async () => {
  const attack = "../../../etc/passwd \"é\"";
  await site.php(php`service(Log\Log::class)->add('scan_404', null, details: ['path' => $args]);`, attack);
  await logFrom(STRANGER);
  const owner = await signIn(site);
  const found = await owner.act("repute-log", "", { s: attack, _wp_http_referer: "/" });
  assert.equal(found.rows.length, 1);
  assert.equal((await owner.click(found, "Export")).text.trim().split("\n").length, 2);
  assert.equal((await owner.open("repute-log")).rows.length, 2);
});

test("an exception is added by hand, unless it names nothing that exists", async () => {
  const owner = await signIn(site);
  const add = (fields) => owner.act("repute-exceptions", "add", fields);
  assert.equal((await add({})).notice, "Name a rule, a group or a path.");
  assert.match((await add({ path: "shop" })).notice, /starts with a slash/);
  assert.match((await add({ rule: "no-such-rule" })).notice, /no such rule/);
  assert.match((await add({ path: "/shop/", group: "sql_injection" })).rows.join(), /\/shop\/ .* Any SQL injection/);
});

test("the queue shows its age and last run, and is run and retried by hand", async (t) => {
  let status = 400;
  const server = await startStandIn(t, ({ path }) => path.endsWith("/report") && { status, body: { message: "No." } } || {});
  await site.configure(server.settings);
  await site.php(php`service(Reports\Reporter::class)->accuse(address($args), 'failed_login');`, STRANGER);
  site.advance(7200);
  const owner = await signIn(site);
  assert.match((await owner.open("repute-queue")).words, /Waiting 1 Failed 0 Oldest waiting 2 hours ago Last run Never/);
  const failed = await owner.act("repute-queue", "run");
  assert.equal(failed.notice, "Sent: 0. Waiting: 0. Failed: 1.");
  assert.match(failed.words, /Last run \d+ seconds? ago.* Failed No\./);
  assert.equal((await owner.click(failed, "Retry")).notice, "1 report will be sent again.");
  await owner.act("repute-queue", "run");
  await owner.act("repute-queue", "retry_all");
  status = 200;
  const sent = await owner.act("repute-queue", "run");
  assert.equal(sent.notice, "Sent: 1. Waiting: 0. Failed: 0.");
  assert.deepEqual((await owner.click(sent, "Remove")).rows, []);
});

test("a look-up joins what the site and the server know, and asks only once", async (t) => {
  const data = { abuseConfidencePercentage: 88, totalReports: 41, isp: "<b>Example</b>", role: "service_free" };
  const server = await startStandIn(t, ({ fields }) => fields.ip === "192.0.2.1"
    ? { status: 429, body: { message: "Quota spent." } }
    : { body: { data } });
  const owner = await signIn(site);
  await site.configure(server.settings);
  await logFrom(STRANGER);
  const lookUp = (address) => owner.act("repute-lookup", "look_up", { address });
  await owner.open("repute-lookup", { address: "192.0.2.50" });
  await lookUp("10.0.0.1");
  await lookUp(STRANGER);
  const screen = await lookUp(STRANGER);
  assert.match(screen.words, /Not blocked.*88 \/ 100 Reports 41.*Network <b>Example<\/b>.*Wrong password/);
  assert.deepEqual(server.requests.map(({ fields }) => fields.ip).filter(Boolean), [STRANGER]);
  assert.match((await lookUp("192.0.2.1")).words, /no answer about this address. Quota spent.*On this site/);
  assert.match((await lookUp("example.org")).notice, /is not an IP address/);
});

test("every link to the server passes repute_external_url", async (t) => {
  const server = await startStandIn(t, () => ({ body: { data: { role: "service_free", abuseConfidencePercentage: 0 } } }));
  await site.configure(server.settings);
  site.snippet(php`add_filter('repute_external_url', fn ($url, $context) => "https://mirror.example/$context", 10, 2);`);
  const owner = await signIn(site);
  await owner.act("repute-lookup", "look_up", { address: STRANGER });
  const outside = [];
  for (const page of await site.php(php`return array_keys(Admin\Menu::screens());`)) {
    const { links } = await owner.open(page, { address: STRANGER });
    outside.push(...Object.values(links).filter((url) => !url.startsWith(site.url)));
  }
  assert.deepEqual(outside, ["account", "address", "keys"].map((context) => `https://mirror.example/${context}`));
});
