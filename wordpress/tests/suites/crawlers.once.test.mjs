import assert from "node:assert/strict";
import { test } from "node:test";
import { startDns } from "../rig/dns.mjs";
import { detections, php, startStandIn, statusFor, times, useSite } from "../rig/index.mjs";

const site = useSite();
const GOOGLEBOT = "Mozilla/5.0 (compatible; Googlebot/2.1)";
const [REAL, NO_WAY_BACK, LOOKALIKE, NAMELESS, BROKEN, BROKEN_BACK] = [1, 2, 3, 4, 5, 6].map((last) => `192.0.2.${last}`);
const RECORDS = {
  "PTR 1.2.0.192.in-addr.arpa": "crawl-1.googlebot.com",
  "A crawl-1.googlebot.com": REAL,
  "PTR 2.2.0.192.in-addr.arpa": "crawl-1.googlebot.com",
  "PTR 3.2.0.192.in-addr.arpa": "crawl.notgooglebot.com",
  "A crawl.notgooglebot.com": LOOKALIKE,
  "PTR 5.2.0.192.in-addr.arpa": "SERVFAIL",
  "PTR 6.2.0.192.in-addr.arpa": "crawl-6.googlebot.com",
  "A crawl-6.googlebot.com": "SERVFAIL",
  [`PTR 1.${"0.".repeat(23)}8.b.d.0.1.0.0.2.ip6.arpa`]: "crawl-v6.googlebot.com",
  "AAAA crawl-v6.googlebot.com": "2001:0db8:0000:0000:0000:0000:0000:0001",
};

const crawler = (address, agent = GOOGLEBOT) => site.visitor(address, { "User-Agent": agent });
const standings = (addresses, agent = GOOGLEBOT) => site.php(php`
  return array_map(fn ($a) => service(Crawlers\Verifier::class)->verify(address($a), $args[1])->value, $args[0]);`, [addresses, agent]);
const statusAfterMisses = async (visitor) => (await times(2, (index) => visitor.get(`/missing-${index}`)), statusFor(visitor));

test("a claim needs a name under the operator's domain that leads back, and a failure proves nothing", async (t) => {
  await startDns(t, RECORDS);
  assert.deepEqual(
    await standings([REAL, "2001:db8::1", NO_WAY_BACK, LOOKALIKE, NAMELESS, BROKEN, BROKEN_BACK, "10.0.0.1"]),
    ["confirmed", "confirmed", "fake", "fake", "fake", "undecided", "undecided", "undecided"],
  );
});

test("answers are kept for a day, an hour or a quarter of one", async (t) => {
  const questions = await startDns(t, RECORDS);
  const asked = [];
  for (const seconds of [0, 600, 600, 3000, 86400]) {
    site.advance(seconds);
    await standings([REAL, NAMELESS, BROKEN]);
    asked.push([...new Set(questions.splice(0).filter((question) => question.startsWith("PTR")))].map((question) => question[4]).join(""));
  }
  assert.deepEqual(asked, ["145", "", "5", "45", "145"]);
});

test("a real crawler may miss, and a fake one is blocked and logged; nothing is asked before that", async (t) => {
  const questions = await startDns(t, RECORDS);
  await site.configure({ scan_404_threshold: 2 });
  const detected = detections(site);
  await crawler(LOOKALIKE).get("/");
  await crawler("192.0.2.99").get("/missing");
  assert.deepEqual(questions, []);
  assert.equal(await statusAfterMisses(crawler(REAL)), 200);
  assert.deepEqual(detected(), []);
  assert.equal(await statusAfterMisses(crawler(LOOKALIKE)), 403);
  assert.deepEqual(detected(), ["scan_404", "fake_bot"]);
});

test("a real crawler's probes and attacks are refused and detected, but never block it", async (t) => {
  await startDns(t, RECORDS);
  const detected = detections(site);
  await crawler(REAL).get("/.env");
  assert.equal((await crawler(REAL).get("/?f=../wp-config.php")).status, 403);
  assert.deepEqual(detected(), ["scan_404", "waf_hit"]);
  assert.equal(await statusFor(crawler(REAL)), 200);
});

test("with fake_bot_block, only a disproved claim is refused", async (t) => {
  await startDns(t, RECORDS);
  await site.configure({ fake_bot_block: true });
  const denied = site.spy("repute_access_denied");
  assert.deepEqual(await Promise.all([REAL, BROKEN, NAMELESS].map((address) => statusFor(crawler(address)))), [200, 200, 403]);
  assert.deepEqual(denied(), [[NAMELESS, "fake_bot"]]);
  assert.equal(await statusFor(site.visitor(NAMELESS)), 403);
});

test("repute_bot_allowlist_patterns adds and removes crawlers, and a name alone earns nothing", async (t) => {
  await startDns(t, RECORDS);
  const operator = await startStandIn(t, () => ({ body: { prefixes: [{ ipv4Prefix: "198.51.100.0/28" }, { ipv6Prefix: "2001:db8::/48" }, 7] } }));
  site.snippet(`
    add_filter('repute_bot_allowlist_patterns', fn ($patterns) => [...array_diff($patterns, ['Googlebot']), 'OwnBot', 'BareBot']);
    add_filter('repute_crawler_proofs', fn ($proofs) => [...$proofs, 'OwnBot' => ['${operator.url}/ranges.json', '203.0.113.1']]);`);
  await site.configure({ scan_404_threshold: 2 });
  assert.deepEqual(await standings(["198.51.100.15", "2001:db8::9", "203.0.113.1", "198.51.100.16"], "ownbot/1"), ["confirmed", "confirmed", "confirmed", "fake"]);
  assert.equal(operator.requests.length, 1);
  assert.equal(await statusAfterMisses(crawler("198.51.100.1", "OwnBot")), 200);
  assert.equal(await statusAfterMisses(crawler("198.51.100.2", "BareBot")), 403);
  assert.equal(await statusAfterMisses(crawler(REAL)), 403);
});
