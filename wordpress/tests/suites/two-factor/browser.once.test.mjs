// Each method, from its set-up to a login, as a user meets it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { beforeEach, test } from "node:test";
import { useBrowser } from "../../rig/browser.mjs";
import { ACCOUNT_PAGE, appCode, enrolApp, PROFILE, startMailServer, startSmsRelay } from "../../rig/factor.mjs";
import { PASSWORD, php, useSite } from "../../rig/index.mjs";

const site = useSite();
const browser = useBrowser(site);

// The command palette's scripts are most of the time that a page of wp-admin takes.
beforeEach(() => site.snippet("remove_action('admin_enqueue_scripts', 'wp_enqueue_command_palette_assets');"));

async function press(page, name) {
  const button = page.getByRole("button", { name, exact: true });
  await button.waitFor();
  await page.waitForLoadState();
  await button.click();
}

async function enterCode(page, code, label = "Code") {
  await page.getByLabel(label, { exact: true }).fill(code);
  await page.waitForLoadState();
  await page.keyboard.press("Enter");
}

async function startSetup(place, method, settings = {}) {
  await site.configure({ "2fa_enabled": true, ...settings });
  const page = await browser.open({ user: "editor" });
  await page.goto(place);
  await press(page, `Set Up: ${method}`);
  return page;
}

async function recoveryCodes(page) {
  await page.locator(".repute-2fa-codes").waitFor();
  return page.locator(".repute-2fa-codes code").allTextContents();
}

async function enterPassword(frame, name = "editor") {
  await frame.locator("#user_login").evaluate((field, value) => (field.value = value), name);
  await frame.locator("#user_pass").evaluate((field, value) => (field.value = value), PASSWORD);
  await frame.locator("#wp-submit").click();
  await frame.locator("#repute-2fa-form").waitFor();
}

async function logInAgain(page) {
  await page.context().clearCookies();
  await page.goto(`/wp-login.php?redirect_to=${encodeURIComponent("/wp-admin/tools.php?a=1&b=2")}`);
  await enterPassword(page);
  const cookies = await page.context().cookies();
  assert.deepEqual(cookies.filter(({ name }) => /^wordpress_(logged_in_)?[0-9a-f]{32}$/.test(name)), []);
}

async function assertArrived(page) {
  await page.waitForURL("**/wp-admin/tools.php?a=1&b=2");
  await page.locator("#wpadminbar").waitFor();
}

test("an authenticator app enrols from the QR code and signs in, and so does a recovery code", async () => {
  const page = await startSetup(PROFILE, "Authenticator app");
  const picture = `${site.folder}/qr.png`;
  await page.locator(".repute-2fa-qr svg").screenshot({ path: picture });
  const link = new URL(execFileSync("zbarimg", ["--quiet", "--raw", "--nodbus", picture], { encoding: "utf8" }));
  assert.match(link.href, /^otpauth:\/\/totp\/[^:]+:editor\?secret=[A-Z2-7]{32}&/);
  const secret = link.searchParams.get("secret");
  await enterCode(page, appCode(site, secret));

  const codes = await recoveryCodes(page);
  assert.equal(new Set(codes).size, 10);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name: "Download" }).click()]);
  assert.equal(fs.readFileSync(await download.path(), "utf8"), `${codes.join("\n")}\n`);

  site.advance(60);
  await logInAgain(page);
  await page.getByLabel("Code", { exact: true }).fill(appCode(site, secret));
  await page.waitForLoadState();
  await page.getByRole("button", { name: "Verify" }).dblclick();
  await assertArrived(page);

  await logInAgain(page);
  await page.getByRole("link", { name: "Recovery codes" }).click();
  await enterCode(page, codes[4].toLowerCase().replaceAll("-", " "), "Recovery code");
  await assertArrived(page);
});

test("a passkey enrols and signs in", async () => {
  const page = await startSetup(PROFILE, "Passkey");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("WebAuthn.enable");
  await devtools.send("WebAuthn.addVirtualAuthenticator", { options: { protocol: "ctap2", transport: "usb" } });
  await enterCode(page, "<b>Desk</b> key", "Passkey name");
  await page.getByText("<b>Desk</b> key, added on").waitFor();

  await press(page, "Add Another: Passkey");
  await press(page, "Create Passkey");
  await page.getByText("This device already holds one of your passkeys.").waitFor();

  await logInAgain(page);
  await press(page, "Use Passkey");
  await assertArrived(page);
});

test("a code by mail enrols and signs in, through a real SMTP server", async (t) => {
  const mail = await startMailServer(t);
  site.snippet(php`
    define('RIG_SEND_MAIL', true);
    add_action('phpmailer_init', function ($mailer) {
      $mailer->isSMTP();
      [$mailer->Host, $mailer->Port] = ['127.0.0.1', ${mail.port}];
    });`);
  const nextCode = async () => {
    const message = await mail.next(/^Subject: .*verification code/m);
    assert.match(message, /X-RcptTo: editor@[^]*text\/plain[^]*text\/html/);
    return message.match(/^(\d{6})\r?$/m)[1];
  };
  const page = await startSetup(ACCOUNT_PAGE, "Email");
  await enterCode(page, await nextCode());
  await recoveryCodes(page);

  await logInAgain(page);
  await enterCode(page, await nextCode());
  await assertArrived(page);
});

test("a text message enrols and signs in, through the server's relay", async (t) => {
  const relay = await startSmsRelay(t, "relay.sms_backoff.after=2");
  const nextCode = async () => {
    const { to, text } = await relay.next();
    assert.equal(to, "+447700900123");
    return text.match(/\d{6}/)[0];
  };
  const page = await startSetup(ACCOUNT_PAGE, "Text message", relay.member("shop@example.org", "professional"));
  await enterCode(page, "+1 202 555 0100", "Mobile number");
  await page.getByText("Text messages cannot be sent to this country.").waitFor();
  await enterCode(page, "+44 (0) 7700 900-123", "Mobile number");
  await enterCode(page, await nextCode());
  await recoveryCodes(page);
  assert.doesNotMatch(JSON.stringify(await site.sql("SELECT meta_value FROM wp_usermeta")), /7700900123/);

  await logInAgain(page);
  await page.getByText("Enter the code that was sent to +44 ••• 123.").waitFor();
  await enterCode(page, await nextCode());
  await assertArrived(page);

  await logInAgain(page);
  await page.getByText("This number has had too many text messages. Try again in").waitFor();
  await page.getByRole("link", { name: "Recovery codes" }).waitFor();
});

test("the pop-up for an expired session asks for the factor and reports success", async () => {
  const app = await enrolApp(site, "editor");
  const page = await browser.open();
  await page.goto("/wp-login.php?interim-login=1");
  await enterPassword(page);
  await page.locator("body.interim-login").waitFor();
  await enterCode(page, app.code());
  await page.locator("body.interim-login-success").waitFor();
});
