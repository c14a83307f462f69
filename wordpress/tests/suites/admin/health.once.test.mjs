import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { php, startStandIn, useSite } from "../../rig/index.mjs";

const site = useSite();

/** The grades that WordPress's Site Health page is given, by check. */
async function siteHealth(owner) {
  const { text } = await owner.visitor.get("/wp-admin/site-health.php");
  const { direct } = JSON.parse(text.match(/var SiteHealth = (.*);/)[1]).site_status;
  return Object.fromEntries(direct.filter((it) => it.test.startsWith("repute_")).map((it) => [it.test.slice(7), it.status]));
}

test("a fresh site passes, and is offered the set-up until that is answered", async () => {
  const owner = await signIn(site);
  assert.deepEqual(await siteHealth(owner), { tables: "good", proxy: "good", cron: "good" });
  assert.match((await owner.open("repute")).words, /This site is protected/);
  await site.configure({ firewall_enabled: false });
  assert.match((await owner.open("repute")).words, /Partly protected/);
  assert.match((await owner.visitor.get("/wp-admin/plugins.php")).text, /Set it up in a minute/);
  await owner.act("repute-setup", "skip");
  assert.doesNotMatch((await owner.visitor.get("/wp-admin/plugins.php")).text, /Set it up in a minute/);
});

test("an unnamed proxy is critical, and its address is not offered as one's own", async () => {
  const owner = await signIn(site, { address: "10.0.0.2", headers: { "X-Forwarded-For": "203.0.113.7" } });
  assert.equal((await siteHealth(owner)).proxy, "critical");
  assert.match((await owner.visitor.get("/wp-admin/plugins.php")).text, /sees a proxy in place of your visitors/);
  assert.doesNotMatch((await owner.open("repute-setup")).words + (await owner.open("repute-whitelist")).words, /Add my/);
  await site.configure({ trusted_proxies: "10.0.0.0/8", proxy_header: "X-Real-IP" });
  assert.equal((await siteHealth(owner)).proxy, "critical");
  await site.configure({ proxy_header: "X-Forwarded-For" });
  assert.match((await owner.open("repute-health")).words, /Good .* own address Your request seems to come from 203.0.113.7/);
});

test("an unnamed CDN is a warning, and an office's proxy none", async () => {
  const gradeWith = async (headers) => (await siteHealth(await signIn(site, { headers }))).proxy;
  assert.equal(await gradeWith({ "CF-Connecting-IP": "198.51.100.1" }), "recommended");
  assert.equal(await gradeWith({ "X-Forwarded-For": "192.168.1.5" }), "good");
});

test("a refused key, late jobs, waiting reports and report-only mode are told", async (t) => {
  const server = await startStandIn(t, () => ({ status: 401, body: { message: "No." } }));
  await site.configure({ ...server.settings, report_only: true });
  await site.php(php`service(Reports\Reporter::class)->accuse(address('192.0.2.1'), 'failed_login');`);
  site.advance(90_000);
  const owner = await signIn(site);
  assert.deepEqual(await siteHealth(owner), {
    tables: "good", proxy: "good", key: "critical", enforcing: "recommended", cron: "recommended", queue: "recommended",
  });
  assert.match((await owner.open("repute")).words, /Watching, but refusing nobody.*refuses the key.*Key Refused/);
  assert.match((await owner.open("repute-queue")).words, /paused, because the server refused the key/);
});

test("a job is run by hand, and its failure stays on the page", async () => {
  site.snippet(php`add_filter('repute_scheduled_tasks',
    fn ($jobs) => [...$jobs, new Jobs\Job('notes', 'Sync notes', 60, fn () => throw new Exception('No ink'))]);`);
  const owner = await signIn(site);
  assert.match((await owner.act("repute-health", "run", { job: "clean_up" })).words, /Done: .*old data \d+ seconds? ago/);
  assert.match((await owner.act("repute-health", "run", { job: "notes" })).notice, /No ink/);
  assert.match((await owner.open("repute-health")).words, /Warning A background job of Repute failed Sync notes: .*No ink/);
  assert.equal(site.takeErrors().length, 1);
});

test("a lost table is named and made again", async () => {
  await site.sql("DROP TABLE {waf_exceptions}");
  const owner = await signIn(site);
  const screen = await owner.open("repute-health");
  assert.match(screen.words, /Critical .* missing .*: waf_exceptions\./);
  assert.match((await owner.click(screen, "Create the tables")).words, /Good Repute's tables are in place/);
});

test("the guard's directive is shown once its loader exists, and a live request proves it", async () => {
  const owner = await signIn(site);
  assert.doesNotMatch((await owner.open("repute-guard")).words, /auto_prepend_file =/);
  const { html } = await owner.act("repute-guard", "enable");
  assert.match((await owner.act("repute-guard", "prove")).notice, /does not load the guard yet/);
  assert.equal((await siteHealth(owner)).guard, "recommended");
  fs.writeFileSync(`${site.root}/.user.ini`, html.match(/<pre[^>]*>(.*?)<\/pre>/s)[1].replaceAll("&quot;", '"'));
  assert.match((await owner.act("repute-guard", "prove")).notice, /The guard answered/);
  assert.equal((await siteHealth(owner)).guard, "good");

  await owner.act("repute-blocks", "block", { address: "192.0.2.1" });
  const [, reference] = (await site.visitor("192.0.2.1").get("/")).text.match(/<code>(\w+)</);
  assert.match((await owner.open("repute-log", { s: reference })).rows[0], /Refused .*Layer: guard/);
  await owner.act("repute-guard", "disable");
  assert.equal((await siteHealth(owner)).guard, undefined);
});
