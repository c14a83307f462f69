// Each diagnostic's page with a result. The names exist only in the lab.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "./inspect.mjs";
import { openPage, startRepute } from "./rig.mjs";

const QUERIES = {
  validate: "domain=unreachable.tls-rpt.lab",
  spf: "domain=eleven.spf.lab&ip=198.51.100.130",
  dkim: "domain=perfect.lab",
  dmarc: "domain=unauthorised.dmarc.lab",
  "mta-sts": "domain=uncovered.sts.lab",
  "tls-rpt": "domain=two-ways.tls-rpt.lab",
  bimi: "domain=scripted.bimi.lab",
  dns: "domain=malware.records.lab&mode=security",
  "dns-all": "domain=records.lab",
  dnssec: "domain=wrong-ds.lab",
  headers: "url=bad.web.lab",
  dnsbl: "ip=198.51.100.66",
  "reverse-dns": "query=pair.hosts.lab",
  bot: "ip=198.51.100.41&user_agent=SearchBot",
  abuse: "query=198.51.100.40",
  asn: "query=198.51.100.25",
  whoami: "show=1",
};

test("no result has a serious fault or an error, or is wider than the screen", async () => {
  const lab = process.env.REPUTE_TEST_LAB;
  assert.ok(lab, "run this through scripts/lab/run");
  const page = await openPage((await startRepute(["serve", "--config", `${lab}/repute.toml`])).url);
  await page.goto("/tools");
  const tools = await page.locator("main a[href^='/tools/']").evaluateAll((links) => links.map((link) => link.pathname.split("/")[2]));
  assert.deepEqual(new Set(tools), new Set(Object.keys(QUERIES)));

  const faults = [];
  for (const [tool, query] of Object.entries(QUERIES)) {
    await page.goto(`/tools/${tool}?${query}`);
    assert.ok(await page.locator(".verdict").count(), `${tool} shows no result`);
    faults.push(...(await inspect(page, `result/${tool}`)));
  }
  assert.deepEqual(faults, []);
});
