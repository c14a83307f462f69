// An owner's way off the list. The server listens on one of the lab's public addresses, so the
// browser's requests really come from that address.

import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "./inspect.mjs";
import { openPage, signInByLink, startMailServer, startRepute, submit, waitFor } from "./rig.mjs";

assert.ok(process.env.REPUTE_TEST_LAB, "this test runs in scripts/lab/run");
const OWN = "203.0.113.81";
const HOSTED = "198.51.100.40";
const WHY = "Why should it not be listed?";

const mail = await startMailServer();
const settings = { "mail.smtp_url": mail.url, "mail.from": "repute@example.org", "tools.rdap_bootstrap_url": "https://bootstrap.lab" };
const repute = await startRepute(["serve"], settings, OWN);
const [owner, operator] = [await openPage(repute.url), await openPage(repute.url)];
const look = async (page, label) => assert.deepEqual(await inspect(page, `dispute/${label}`), []);

await signInByLink(operator, repute.link, "operator@localhost");
await operator.goto("/dashboard/keys");
await submit(operator, { Name: "edge" }, "Make the key");
const key = await operator.locator("[data-once] code").textContent();
const post = (path, body) => fetch(`${repute.url}/api/v2${path}`, { method: "POST", headers: { "X-Key": key }, body });
for (const ip of [OWN, HOSTED]) {
  for (const hours of [1, 2, 3]) await post("/report", `ip=${ip}&categories=22&timestamp=${new Date(Date.now() - hours * 3_600_000).toISOString()}`);
}
await post("/whitelist", `ipAddress=${OWN}&reason=Our uptime monitor`);

/** One poll of a CrowdSec bouncer. */
async function poll(query = "") {
  const answer = await fetch(`${repute.url}/crowdsec/v1/decisions/stream${query}`, { headers: { "X-Api-Key": key } });
  const decisions = await answer.json();
  return { banned: decisions.new.map((it) => it.value).sort(), lifted: decisions.deleted.map((it) => it.value) };
}

test("the owner disputes from the listed address, the operator grants, and the next poll lifts the ban", async () => {
  assert.deepEqual((await poll("?startup=true")).banned, [HOSTED, OWN]);
  await owner.goto(`/ip/${OWN}`);
  await owner.getByText("High enough to be blocked.").waitFor();
  await look(owner, "listed");
  await owner.getByRole("link", { name: "Dispute the listing" }).click();
  await owner.getByLabel(WHY).waitFor();
  await look(owner, "form");
  await submit(owner, { [WHY]: "A backup script had an old password.\nIt has the new one now." }, "Send the dispute");
  await look(owner, "waiting");
  assert.deepEqual(await poll(), { banned: [], lifted: [] });

  await operator.goto("/admin/disputes");
  await look(operator, "queue");
  await submit(operator, { "Note for the owner (optional)": "Thank you for mending it." }, "Grant");
  assert.deepEqual(await poll(), { banned: [], lifted: [OWN] });

  await owner.reload();
  await owner.getByText("Thank you for mending it.").waitFor();
  await look(owner, "granted");
  await owner.goto(`/ip/${OWN}`);
  await owner.getByRole("heading", { name: "Cleared" }).waitFor();
  await look(owner, "cleared");
});

test("a forged forwarding header proves nothing", async () => {
  await owner.setExtraHTTPHeaders({ "X-Forwarded-For": HOSTED });
  await owner.goto(`/ip/${HOSTED}/dispute`);
  assert.equal(await owner.getByLabel(WHY).count(), 0);
  const csrf = await owner.locator("[name=csrf]").inputValue();
  const forged = await owner.evaluate(async (fields) => {
    const answer = await fetch(location.href, { method: "POST", body: new URLSearchParams(fields) });
    return answer.text();
  }, { csrf, statement: "Mine" });
  assert.match(forged, /proves no control/);
  assert.match(await waitFor("the refusal", () => owner.errors.pop()), /status of 403/);
  await owner.setExtraHTTPHeaders({});
});

test("the abuse contact gets one mail, however often it is asked for, and disputes by its link", async () => {
  await owner.goto(`/ip/${HOSTED}/dispute`);
  await submit(owner, {}, "Mail the link");
  await look(owner, "mailed");
  await submit(owner, {}, "Mail the link");
  await owner.getByText("already has a link").waitFor();
  assert.match(owner.errors.pop(), /status of 409/);

  await owner.goto((await waitFor("the mail", () => mail.inbox()[0])).match(/http\S+token=\w+/)[0]);
  await look(owner, "link");
  await submit(owner, { [WHY]: "That customer has left." }, "Send the dispute");
  await operator.goto("/admin/disputes");
  await operator.getByText("A link mailed to abuse@hosting.example").waitFor();
  await submit(operator, {}, "Refuse");
  await operator.goto("/admin/disputes/decided");
  await look(operator, "decided");
  assert.deepEqual([(await poll("?startup=true")).banned, mail.inbox().length], [[HOSTED], 1]);
});

test("a host that nobody reported learns that its network lists it", async () => {
  for (const host of [1, 2, 3]) await post("/report", `ip=2001:db8:0:1::${host}&categories=22`);
  await owner.goto("/ip/2001:db8:0:1::abc");
  await owner.getByText("3 addresses of its network").waitFor();
  await look(owner, "fresh-host");
  await owner.getByRole("link", { name: "Dispute the listing" }).click();
  await owner.getByText("Open this page from 2001:db8:0:1::/64").waitFor();
  await look(owner, "elsewhere");
});
