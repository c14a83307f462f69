// A user's side of the second factor: an authenticator app, the forms, the routes, a mailbox and a phone.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { PASSWORD, RIG } from "./paths.mjs";
import { startRepute, startStandIn } from "./servers.mjs";

export const PROFILE = "/wp-admin/profile.php";
export const ACCOUNT_PAGE = "/wp-login.php?action=repute_2fa_account";
export const WRONG_CODE = "0000000";

/** The code of an authenticator app, so many steps from the site's present. */
export function appCode(site, secret, steps = 0) {
  const words = ["--totp", "--base32", `--now=@${site.now + steps * 30}`, secret];
  return execFileSync("oathtool", words, { encoding: "utf8" }).trim();
}

/** Switches the feature on and sets up an app. Gives `code()`, which is good once in each step, and the recovery codes. */
export async function enrolApp(site, name = "admin", settings = {}) {
  const [errors, secret, recovery] = await site.php(`
    $errors = service(Settings\\Settings::class)->update($args);
    [$user, $enrolment] = [get_user_by('login', '${name}'), service(TwoFactor\\Enrolment::class)];
    $enrolment->begin($user, 'test', 'totp', '');
    $secret = $enrolment->prompt($user, 'test', 'totp')->secret;
    $code = exec("oathtool --totp --base32 '$secret' --now=@" . time());
    return [$errors, $secret, $enrolment->finish($user, 'test', 'totp', $code, '')?->codes];`, { "2fa_enabled": true, ...settings });
  assert.deepEqual(errors, []);
  site.advance(90);
  return { secret, code: (steps) => appCode(site, secret, steps), recovery };
}

export async function enrolEmail(site, name = "admin") {
  await site.configure({ "2fa_enabled": true });
  await site.php(`service(TwoFactor\\Enrolment::class)->activate(
    get_user_by('login', $args), service(TwoFactor\\Methods\\Email::class), TwoFactor\\Methods\\Email::RECORD);`, name);
}

export const mailedCodes = (site) => site.mail.flatMap(({ message }) => message.match(/^\d{6}$/m) ?? []);

export function sessionCount(site, name = "admin") {
  return site.php("return count(\\WP_Session_Tokens::get_instance(get_user_by('login', $args)->ID)->get_all());", name);
}

const unescape = (text) => text.replace(/&#0*38;|&amp;/g, "&").replaceAll("&quot;", '"');
const attribute = (tag, name) => unescape(tag.match(new RegExp(` ${name}="([^"]*)"`))?.[1] ?? "");

export const passkeyOptions = (page) => JSON.parse(attribute(page.text, "data-passkey"));

/** Follows a redirect to the challenge, and gives its page. */
export function followChallenge(visitor, response) {
  assert.match(response.headers.location ?? response.text, /^http.*action=repute_2fa/);
  assert.equal(visitor.isLoggedIn, false);
  return visitor.get(response.headers.location);
}

export async function openChallenge(visitor, name = "admin") {
  return followChallenge(visitor, await visitor.logIn(name));
}

/** Presses a button of the second factor's form on that page, as a browser without scripts would. */
export function press(visitor, page, command, fields = {}) {
  const form = page.text.match(/<form[^>]* id="repute-2fa-form"[^>]*>/)?.[0];
  assert.ok(form, `no form in an answer of ${page.status}`);
  const hidden = page.text.match(/<input[^>]* form="repute-2fa-form" type="hidden"[^>]*>/g);
  const values = Object.fromEntries(hidden.map((tag) => [attribute(tag, "name"), attribute(tag, "value")]));
  return visitor.post(attribute(form, "action").split("#")[0], { ...values, repute_do: command, ...fields });
}

export const answer = (visitor, page, code, fields) => press(visitor, page, "verify", { repute_answer: code, ...fields });

export async function logInWithApp(site, visitor, app, { name, ...fields } = {}) {
  site.advance(30);
  await answer(visitor, await openChallenge(visitor, name), app.code(), fields);
  assert.ok(visitor.isLoggedIn);
  return visitor;
}

export function restChallenge(visitor, username = "admin", fields = {}) {
  return visitor.request("POST", "/wp-json/repute/v1/2fa/challenge", { json: { username, password: PASSWORD, ...fields } });
}

export function restVerify(visitor, token, method, code) {
  return visitor.request("POST", "/wp-json/repute/v1/2fa/verify", { json: { token, method, code } });
}

/** Both steps, from an address without cookies. Gives the status of the second. */
export async function restLogIn(site, method, code, name = "admin") {
  const visitor = site.visitor();
  const { status } = await restVerify(visitor, (await restChallenge(visitor, name)).json.token, method, code);
  assert.equal(visitor.isLoggedIn, status === 200);
  return status;
}

export async function eventually(look) {
  for (let tries = 0; tries < 1200; tries++) {
    const found = await look();
    if (found) return found;
    await sleep(50);
  }
  assert.fail("it never happened");
}

/** A real SMTP server. `next()` waits for a message that matches, and gives it once. */
export async function startMailServer(t) {
  const probe = net.createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  const folder = `${fs.mkdtempSync(`${RIG}/mail-`)}/box`;
  const words = ["-n", "-l", `127.0.0.1:${port}`, "-c", "aiosmtpd.handlers.Mailbox", folder];
  const child = spawn("aiosmtpd", words, { stdio: "inherit" });
  t.after(() => child.kill());
  await eventually(() => new Promise((resolve) => {
    const socket = net.connect(port, "127.0.0.1").on("error", () => resolve(false));
    socket.once("data", () => resolve(socket.end("QUIT\r\n")));
  }));
  const next = (pattern) => eventually(() => {
    for (const file of fs.readdirSync(`${folder}/new`).map((name) => `${folder}/new/${name}`)) {
      const message = fs.readFileSync(file, "utf8");
      if (!pattern.test(message)) continue;
      fs.rmSync(file);
      return message;
    }
  });
  return { port, next };
}

/** The real server, whose relay hands text messages to a stand-in carrier. `next()` waits for the next one. */
export async function startSmsRelay(t, ...settings) {
  const carrier = await startStandIn(t, () => ({}));
  const all = [`sms.url=${carrier.url}`, "sms.token=secret", "sms.from=Repute", "sms.countries=+44", ...settings];
  const server = await startRepute(t, ...all.flatMap((setting) => ["--set", setting]));
  const next = async () => JSON.parse((await eventually(() => carrier.requests.shift())).text);
  return { ...server, next };
}
