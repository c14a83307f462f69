// The real program, a real SMTP server and Chromium, each stopped when the test file ends.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const TARGET = fileURLToPath(new URL("../../../../target", import.meta.url));
export const PASSWORD = "correct horse battery";

const cleanups = [];
after(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** Asks until the answer is truthy. Only a test that is going to fail waits long. */
export async function waitFor(what, ask) {
  for (const deadline = Date.now() + 90_000; Date.now() < deadline; await sleep(50)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`gave up waiting for ${what}`);
}

function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "repute-browser-"));
  cleanups.push(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

function start(program, args, options) {
  const child = spawn(program, args, options);
  const ended = once(child, "exit");
  cleanups.push(() => (child.kill(), ended));
  return child;
}

/** Runs `repute serve` or `repute demo`, and gives its URL and the operator's password link. */
export async function startRepute(command, settings = {}, host = "127.0.0.1") {
  const cwd = temporaryFolder();
  const flags = Object.entries({ "log.format": "json", ...settings }).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
  const child = start(`${TARGET}/debug/repute`, [...command, "--listen", `${host}:0`, ...flags], { cwd });
  let log = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (log += text));

  const file = await waitFor("the first start", () => log.match(/[^\s"=]*repute-first-start\.txt/)?.[0]);
  const link = fs.readFileSync(path.resolve(cwd, file), "utf8").match(/http\S+token=\w+/)[0];
  const url = new URL(link).origin;
  await waitFor("the server", async () => (await fetch(`${url}/readyz`)).ok);
  return { url, link };
}

/** Debian's aiosmtpd. `inbox()` gives the decoded text of each mail that it has taken. */
export async function startMailServer() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");

  const maildir = `${temporaryFolder()}/mail`;
  start("/usr/bin/python3", ["-m", "aiosmtpd", "-n", "-l", address, "-c", "aiosmtpd.handlers.Mailbox", maildir]);
  await waitFor("the mail server", () => fs.existsSync(`${maildir}/new`));
  const decode = "import email, sys; print(email.message_from_file(sys.stdin).get_payload(decode=True).decode())";
  const read = (name) => execFileSync("/usr/bin/python3", ["-c", decode], { input: fs.readFileSync(`${maildir}/new/${name}`) });
  return { url: `smtp://${address}`, inbox: () => fs.readdirSync(`${maildir}/new`).map((name) => String(read(name))) };
}

/** A page without cookies. What its console and scripts complain of collects in `page.errors`. */
export async function openPage(baseURL) {
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", `--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE ${new URL(baseURL).hostname}`],
  });
  cleanups.push(() => browser.close());
  const page = await browser.newPage({ baseURL, reducedMotion: "reduce" });
  page.setDefaultTimeout(60_000);
  page.errors = [];
  page.on("console", (message) => message.type() === "error" && page.errors.push(`${page.url()}: ${message.text()}`));
  page.on("pageerror", (error) => page.errors.push(`${page.url()}: ${error}`));
  page.on("dialog", (dialog) => dialog.accept());
  return page;
}

/** Fills fields by their labels, presses a button, and waits for the page that answers. */
export async function submit(page, fields, button) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
  const loaded = page.waitForEvent("load");
  await page.getByRole("button", { name: button, exact: true }).first().click();
  await loaded;
}

export async function signInByLink(page, link, email) {
  await page.goto(link);
  await submit(page, { "New password": PASSWORD }, "Set the password");
  await submit(page, { "Mail address": email, Password: PASSWORD }, "Sign in");
}
