import assert from "node:assert/strict";
import { test } from "node:test";
import { enrolEmail, mailedCodes, openChallenge, restLogIn, startMailServer } from "../rig/factor.mjs";
import { php, startRepute, times, useSite } from "../rig/index.mjs";

const site = useSite();

function provide(body) {
  site.snippet(php`add_filter('repute_mail_provider', fn () => new class implements Mail\Provider {
    public function name(): string { return 'custom'; }
    public function send(string $recipient, string $subject, string $html, string $text, array $headers): bool { ${body} }
  });`);
}

test("a provider from the filter gets codes and alerts, with the site's name as text", async () => {
  await enrolEmail(site);
  await site.configure({ notify_enabled: true, notify_recipients: ["a@example.org", "b@example.org"] });
  await site.php("update_option('blogname', \"Tom & <i>Jo\");");
  provide("record('provider', ...func_get_args()); return true;");
  const before = site.mail.length;
  await openChallenge(site.visitor());
  await times(5, () => site.visitor("203.0.113.8").logIn("admin", "wrong"));

  const [[, subject, html, text, headers], ...alerts] = site.recorded("provider");
  const [code] = text.match(/^\d{6}$/m);
  assert.equal(subject, "[Tom & <i>Jo] Your verification code");
  assert.ok(html.includes(code));
  assert.deepEqual(headers, { "Auto-Submitted": "auto-generated" });
  assert.deepEqual(alerts.map(([recipient]) => recipient), ["a@example.org", "b@example.org"]);
  assert.equal(site.mail.length, before);
  assert.equal(await restLogIn(site, "email", code), 200);
});

test("a provider that throws loses no code", async () => {
  await enrolEmail(site);
  provide("throw new Exception('no route');");
  await openChallenge(site.visitor());
  assert.equal(mailedCodes(site).length, 1);
  assert.match(site.takeErrors().join(), /provider custom failed: no route/);
});

test("a user is told when no mail can be sent", async () => {
  await enrolEmail(site);
  site.snippet("add_filter('pre_wp_mail', '__return_false', 20);");
  assert.match((await openChallenge(site.visitor())).text, /could not send the email/);
});

test("the relay delivers a code, and WordPress takes over when the server is down", async (t) => {
  const mail = await startMailServer(t);
  const server = await startRepute(t, "--set", `mail.smtp_url=smtp://127.0.0.1:${mail.port}`, "--set", "mail.from=relay@example.org");
  await enrolEmail(site);
  await site.configure({ ...server.member("shop@example.org", "professional"), mail_provider: "relay" });
  await openChallenge(site.visitor());
  const [, code] = (await mail.next(/^From: .*relay@example.org/m)).match(/^(\d{6})\r?$/m);
  assert.equal(await restLogIn(site, "email", code), 200);
  assert.deepEqual(mailedCodes(site), []);

  await server.stop();
  await openChallenge(site.visitor());
  assert.equal(await restLogIn(site, "email", mailedCodes(site)[0]), 200);
});
