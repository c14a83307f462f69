import assert from "node:assert/strict";
import { test } from "node:test";
import { php, startStandIn, times, useSite, whitelist } from "../rig/index.mjs";

const site = useSite();
const accuse = (...addresses) =>
  site.php(php`return array_map(fn ($a) => service(Reports\Reporter::class)->accuse(address($a), 'failed_login', 5), $args);`, addresses);
const states = async () => (await site.sql("SELECT status, tries FROM {api_queue} ORDER BY id")).map((row) => `${row.status} ${row.tries}`);
const send = (afterSeconds = 0) => (site.advance(afterSeconds), site.runJob("send_reports"));

/** Gives a function that lists the reports received. */
async function connect(t, answer = () => ({})) {
  const server = await startStandIn(t, (request) => (request.method === "POST" ? answer(request.fields) : {}));
  await site.configure({ ...server.settings, reputation_enabled: false });
  return () => server.requests.filter(({ method }) => method === "POST");
}

test("a detection queues a report, which a job sends without names or content", async (t) => {
  const [received, queued] = [await connect(t), site.spy("repute_report_queued")];
  await times(5, () => site.visitor().logIn("admin", "wrong"));
  assert.deepEqual(queued(), [["203.0.113.7", "31,18", "negative"]]);
  assert.deepEqual(received(), []);
  await send();
  const [{ path, headers, fields: { timestamp, ...fields } }] = received();
  assert.deepEqual([path, headers["x-key"], headers["x-rip-site"]], ["/api/v2/report", "key", site.url]);
  assert.deepEqual(fields, { ip: "203.0.113.7", categories: "31,18", comment: "WordPress: failed_login, count 5" });
  assert.ok(Math.abs(Date.parse(timestamp) / 1000 - site.now) < 600);
  assert.equal(await site.php(php`return service(Stats\Stats::class)->total([Stats\Metric::ReportsSent]);`), 1);
});

test("categories follow the attack, and repute_event_category_map has the last word", async (t) => {
  await connect(t);
  await site.configure({ waf_hit_threshold: 1 });
  const queued = site.spy("repute_report_queued");
  const attack = (address) => site.visitor(address).get("/?s=1+union+select+1");
  await attack("203.0.113.1");
  await site.visitor("203.0.113.2").get("/backup.zip");
  await site.visitor("203.0.113.3").post("/wp-comments-post.php", { comment_post_ID: 1, repute_remark: "x" });
  site.snippet("add_filter('repute_event_category_map', fn ($map) => ['waf_hit' => [7, 9]]);");
  await attack("203.0.113.4");
  await accuse("203.0.113.5");
  assert.deepEqual(queued().map(([, ids]) => ids), ["21,16", "58,21", "39", "7,9", "15"]);
});

test("private, own and whitelisted addresses are never reported, nor is anything in local mode", async (t) => {
  assert.deepEqual(await accuse("203.0.113.7"), [false]);
  const received = await connect(t);
  await site.configure({ own_addresses: "198.51.100.1" });
  await whitelist(site, "198.51.100.2");
  assert.deepEqual(await accuse("100.64.0.1", "::ffff:10.0.0.1", "198.51.100.1", "198.51.100.2", "198.51.100.3"), [false, false, false, false, true]);
  await whitelist(site, "198.51.100.3");
  await send();
  assert.deepEqual(received(), []);
});

test("an address is reported once a day, and not while a report is waiting", async (t) => {
  await connect(t);
  assert.equal((await Promise.all([1, 2, 3, 4].map(() => accuse("203.0.113.7")))).flat().filter(Boolean).length, 1);
  await send();
  assert.deepEqual(await accuse("203.0.113.7"), [false]);
  site.advance(86401);
  assert.deepEqual(await accuse("203.0.113.7"), [true]);
  site.advance(86401);
  assert.deepEqual(await accuse("203.0.113.7"), [false]);
});

test("vouching for an address withdraws the accusation that is still waiting", async (t) => {
  const received = await connect(t);
  await accuse("203.0.113.7", "203.0.113.8");
  await site.php(php`service(Reports\Reporter::class)->vouch(address('203.0.113.7'), 'A customer');`);
  await send();
  assert.deepEqual(received().map(({ fields }) => [fields.ip, fields.ipAddress]), [["203.0.113.8", undefined], [undefined, "203.0.113.7"]]);
});

test("an IPv6 attacker cannot fill the queue by changing its address", async (t) => {
  await connect(t);
  assert.deepEqual(await accuse("2001:db8::1", "2001:db8::2", "2001:db8:0:1::1"), [true, false, true]);
});

test("a failure gets three tries with growing waits, a rejection one, and neither stops the rest", async (t) => {
  let statuses = { "203.0.113.1": 500, "203.0.113.2": 400 };
  await connect(t, ({ ip }) => ({ status: statuses[ip] }));
  await accuse("203.0.113.1", "203.0.113.2", "203.0.113.3");
  const seen = [];
  for (const seconds of [0, 0, 901, 901, 4 * 3600]) seen.push((await send(seconds).then(states))[0]);
  assert.deepEqual(seen, ["pending 1", "pending 1", "pending 2", "pending 2", "failed 3"]);
  assert.deepEqual((await states()).slice(1), ["failed 1", "completed 1"]);
  statuses = {};
  assert.equal(await site.php(php`return service(Reports\Queue::class)->retry();`), 2);
  await send();
  assert.deepEqual(await states(), Array(3).fill("completed 1"));
});

test("429 costs no try and is honoured; an unlimited quota is no pause", async (t) => {
  let answer = { status: 429, headers: { "Retry-After": "3600" } };
  const received = await connect(t, () => answer);
  await accuse("203.0.113.1", "203.0.113.2");
  await send();
  answer = { headers: { "X-RateLimit-Limit": "unlimited", "X-RateLimit-Remaining": "unlimited" } };
  await send(3000);
  assert.deepEqual([received().length, await states()], [1, ["pending 0", "pending 0"]]);
  await send(601);
  assert.deepEqual(await states(), ["completed 1", "completed 1"]);
});

test("401 pauses the queue until the key is changed", async (t) => {
  let status = 401;
  const received = await connect(t, () => ({ status }));
  await accuse("203.0.113.1");
  await send();
  await send(7200);
  assert.equal(await site.php(php`return service(Service\Account::class)->isKeyRefused();`), true);
  assert.equal(received().length, 1);
  status = 200;
  await site.configure({ api_key: "another" });
  await send();
  assert.deepEqual(await states(), ["completed 1"]);
});

test("parallel senders send each report once, and a dead sender's is reclaimed", async (t) => {
  const received = await connect(t);
  await accuse(...Array.from({ length: 20 }, (_, index) => `203.0.113.${index}`));
  await site.php(php`service(Reports\Queue::class)->claim();`);
  await Promise.all([1, 2, 3].map(() => site.php(php`service(Reports\Sender::class)->send();`)));
  assert.equal(received().length, 19);
  await send(601);
  assert.deepEqual([received().length, new Set(received().map(({ fields }) => fields.ip)).size], [20, 20]);
});

test("a report is dropped after a week", async (t) => {
  const received = await connect(t);
  await accuse("203.0.113.1");
  await send(7 * 86400 + 1);
  await site.runJob("clean_up");
  assert.deepEqual([received(), await states()], [[], []]);
});
