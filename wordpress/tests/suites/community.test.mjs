// With the real server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { php, startRepute, statusFor, times, useSite } from "../rig/index.mjs";

const [siteA, siteB] = [useSite(), useSite("-b")];
const ATTACKER = "203.0.113.7";

async function check({ service_url, api_key }) {
  const answer = await fetch(`${service_url}/api/v2/check?ip=${ATTACKER}`, { headers: { "X-Key": api_key } });
  return (await answer.json()).data;
}

test("what site A suffers, site B refuses before checking a password, and does not report back", async (t) => {
  const server = await startRepute(t);
  const [a, b] = [server.member("a@example.org"), server.member("b@example.org", "professional")];
  const plans = siteB.spy("repute_tier_changed");
  await siteA.configure(a);
  await siteB.configure({ ...b, check_timeout: 10 });
  assert.deepEqual(plans(), [["free", "professional"]]);

  await times(5, () => siteA.visitor(ATTACKER).logIn("admin", "wrong"));
  assert.equal(await statusFor(siteA.visitor(ATTACKER)), 403);
  await siteA.runJob("send_reports");
  const first = await check(b);
  assert.equal(first.totalReports, 1);
  assert.ok(first.abuseConfidencePercentage > 0 && first.abuseConfidencePercentage < 75);
  assert.equal((await siteB.visitor(ATTACKER).logIn("subscriber")).status, 302, "one site's word is not enough");

  // The same site reports again under other members' keys, as further victims would.
  for (let victim = 0; (await check(b)).abuseConfidencePercentage < 75; victim++) {
    assert.ok(victim < 10, "the score must pass the threshold");
    await siteA.reset();
    await siteA.configure({ ...server.member(`victim-${victim}@example.org`), reputation_enabled: false });
    await times(5, () => siteA.visitor(ATTACKER).logIn("admin", "wrong"));
    await siteA.runJob("send_reports");
  }
  const { totalReports } = await check(b);

  siteB.advance(2 * 3600 + 1);
  siteB.snippet("add_filter('check_password', function ($matches) { record('password'); return $matches; });");
  const denied = siteB.spy("repute_access_denied");
  await times(6, () => siteB.visitor(ATTACKER).logIn());
  assert.deepEqual(denied(), Array(6).fill([ATTACKER, "reputation"]));
  assert.deepEqual(siteB.recorded("password"), []);
  await siteB.runJob("send_reports");
  assert.deepEqual(await siteB.sql("SELECT * FROM {api_queue}"), []);
  assert.equal((await check(b)).totalReports, totalReports);

  await server.stop();
  assert.equal((await siteB.visitor("198.51.100.1").logIn()).status, 302, "an absent server locks nobody out");
  assert.equal(siteB.recorded("password").length, 1);
});

test("the server takes a positive report", async (t) => {
  const server = await startRepute(t);
  const queued = siteA.spy("repute_report_queued");
  await siteA.configure(server.member("a@example.org"));
  await siteA.php(php`service(Reports\Reporter::class)->vouch(address('198.51.100.1'), 'Our monitoring');`);
  await siteA.runJob("send_reports");
  assert.deepEqual(queued(), [["198.51.100.1", "", "positive"]]);
  assert.deepEqual(await siteA.sql("SELECT status, last_error FROM {api_queue}"), [{ status: "completed", last_error: "" }]);
});
