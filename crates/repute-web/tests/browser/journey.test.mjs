// A new user's way from registering to revoking a key, and the pages that only a form leads to.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { inspect } from "./inspect.mjs";
import { PASSWORD, openPage, signInByLink, startMailServer, startRepute, submit, waitFor } from "./rig.mjs";

const EMAIL = "newcomer@example.org";
const MOVED = "moved@example.org";
const mail = await startMailServer();
const repute = await startRepute(["serve"], { "mail.smtp_url": mail.url, "mail.from": "repute@example.org", "watches.survey_every": "1s" });
const page = await openPage(repute.url);

const look = async (label) => assert.deepEqual(await inspect(page, `journey/${label}`), []);
const follow = (name) => page.getByRole("link", { name, exact: true }).first().click();
const upload = (label, name, text) => page.getByLabel(label, { exact: true }).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("register, verify, sign in, make a key, report with it, see the report, revoke the key", async () => {
  await page.goto("/");
  await follow("Register");
  await submit(page, { "Mail address": EMAIL }, "Mail me the link");
  await look("registered");
  const link = (await waitFor("the mail", () => mail.inbox()[0])).match(/http\S+/)[0];
  await page.goto(link);
  await look("password");
  await signInByLink(page, link, EMAIL);

  await follow("Make a key");
  await submit(page, { Name: "web-1" }, "Make the key");
  await look("new-key");
  const key = await page.locator("[data-once] code").textContent();
  const lines = await page.locator(".snippet code").allTextContents();
  const script = lines.filter((line) => /^(export|curl)/.test(line)).join("\n");
  assert.match(String(execFileSync("sh", ["-c", script], { stdio: "pipe" })), /"reportId":1/);

  await page.reload();
  assert.equal(await page.getByRole("button", { name: "Revoke" }).count(), 1, "reloading made no second key");
  assert.ok(!(await page.content()).includes(key));

  await follow("My reports");
  await follow("203.0.113.7");
  await page.getByText("SSH", { exact: true }).first().waitFor();
  await page.goto("/dashboard");
  const today = page.locator("section", { hasText: "Reports a day" }).locator("rect").last();
  assert.match(await today.textContent(), /: 1$/);
  assert.ok((await today.boundingBox()).height > 0);
  await look("usage");

  const verify = async () => (await fetch(`${repute.url}/api/v2/verify-key`, { headers: { "X-Key": key } })).status;
  assert.equal(await verify(), 200);
  await follow("Keys");
  await submit(page, {}, "Revoke");
  assert.equal(await verify(), 401);
});

test("a link to a new mail address moves the account there", async () => {
  await page.goto("/dashboard/account");
  await submit(page, { "New mail address": MOVED, "Current password": PASSWORD }, "Mail me the link");
  await page.goto(await waitFor("the mail", () => mail.inbox().join().match(/http\S+\/email\?\S+/)?.[0]));
  await look("new-address");
  await submit(page, {}, "Use this address");
  await page.getByText(MOVED).first().waitFor();
});

test("an app that scans the QR code gives codes that sign in", async () => {
  await page.goto("/dashboard/security/authenticator");
  await look("authenticator");
  const picture = await page.getByRole("img", { name: /QR code/ }).screenshot();
  const scanned = String(execFileSync("zbarimg", ["--quiet", "--raw", "--nodbus", "-"], { input: picture }));
  const code = (when) => String(execFileSync("oathtool", ["--totp", "--now", when, "-b", new URL(scanned).searchParams.get("secret")])).trim();
  await submit(page, { Code: code("now"), "Your password": PASSWORD }, "Turn it on");
  await look("recovery-codes");

  await submit(page, {}, "Sign out");
  await submit(page, { "Mail address": MOVED, Password: PASSWORD }, "Sign in");
  await look("code");
  await submit(page, { Code: code("30 seconds") }, "Sign in");
  assert.equal(new URL(page.url()).pathname, "/dashboard");
});

test("the operator uploads reports and a list, invites someone and sets a brand", async () => {
  await signInByLink(page, repute.link, "operator@localhost");
  await page.goto("/dashboard/report");
  await upload("File", "reports.csv", "IP,Categories\n198.51.100.1,22\n10.0.0.1,22\nnonsense,22\n");
  await submit(page, {}, "Upload");
  assert.equal(await page.locator("tbody tr").count(), 2);
  await look("uploaded");

  await page.goto("/admin/sources");
  await upload("File", "list.txt", "192.0.2.1\n192.0.2.64/28\n10.0.0.1\n");
  await submit(page, { Name: "example", Confidence: "90" }, "Import");
  await look("imported");
  await page.goto("/admin/sources");
  await submit(page, { URL: `${repute.url}/sign-in`, "Name of the subscription": "no-list" }, "Subscribe");
  await page.getByText("Failing", { exact: true }).waitFor();
  await look("subscribed");
  await page.goto("/admin/invitations");
  await submit(page, { "Mail address": "guest@example.org" }, "Invite");
  await look("invited");
  await page.goto("/admin/bundles");
  await submit(page, { Account: "operator@localhost", Messages: "500" }, "Credit");
  await look("bundles");

  await page.goto("/admin/protected");
  await submit(page, { "Address or range": "2001:db8:1::/48", Reason: "Our office" }, "Protect");
  await page.goto("/dashboard/keys");
  await submit(page, { Name: "blog" }, "Make the key");
  const headers = { "X-Key": await page.locator("[data-once] code").textContent(), "X-Rip-Site": "https://blog.example" };
  await fetch(`${repute.url}/api/v2/whitelist`, { method: "POST", headers, body: "ipAddress=192.0.2.1&reason=Our monitor" });
  for (const path of ["/admin/protected", "/admin/invitations", "/admin/disputes", "/dashboard/sites", "/dashboard/relay"]) {
    await page.goto(path);
    await look(`filled${path}`);
  }

  await page.goto("/dashboard/brand");
  await submit(page, { Name: "Example Hosting", Colour: "#ffd400" }, "Save");
  const fill = await page.getByRole("button", { name: "Save" }).evaluate((button) => getComputedStyle(button).backgroundColor);
  assert.equal(fill, "rgb(255, 212, 0)");
  await look("brand");
});

test("a watched range shows what is listed in it, and why its webhook fails", async () => {
  await page.goto("/dashboard/watches");
  await submit(page, { URL: "http://203.0.113.99/hook" }, "Save");
  await submit(page, { "Address or range": "192.0.2.0/24", "Note (optional)": "Rack 4" }, "Watch");
  await waitFor("the first try", async () => (await page.reload()) && page.getByText("Connection refused").count());
  await look("watched");
  await follow("192.0.2.1");
  assert.equal(new URL(page.url()).pathname, "/ip/192.0.2.1");
});

test("a refused form keeps what was typed and puts the keyboard on the problem", async () => {
  await page.goto("/admin/protected");
  await submit(page, { "Address or range": "198.51.100.0/99", Reason: "Our office" }, "Protect");
  assert.equal(await page.getByLabel("Reason", { exact: true }).inputValue(), "Our office");
  await page.locator("[name=range][aria-invalid]:focus").waitFor();
  assert.match(page.errors.pop(), /status of 400/);
  await look("refused");
});

test("a chosen theme outlasts the page", async () => {
  await page.emulateMedia({ colorScheme: "light" });
  await page.getByRole("button", { name: /light and dark/ }).press("Enter");
  await page.goto("/");
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
});
