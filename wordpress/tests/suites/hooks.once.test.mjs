// The actions that announce a change to add-ons. The others are tested with the feature that fires them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { applicationPassword, php, useSite, whitelist } from "../rig/index.mjs";

const site = useSite();

test("repute_settings_changed names the keys that really changed, with the old and the new values", async () => {
  const changed = site.spy("repute_settings_changed");
  await site.configure({ report_only: true, auto_block: true });
  await site.configure({ report_only: true });
  assert.deepEqual(changed().map(([keys, old, fresh]) => [keys, old.report_only, fresh.report_only]), [[["report_only"], false, true]]);
});

test("changes to the whitelist and to the exceptions are announced", async () => {
  const [entries, exceptions] = [site.spy("repute_whitelist_changed"), site.spy("repute_waf_exceptions_changed")];
  await whitelist(site, "203.0.113.0/24");
  await site.php(php`
    service(Blocks\Whitelist::class)->remove(cidr('203.0.113.0/24'));
    service(Firewall\Exceptions::class)->remove(service(Firewall\Exceptions::class)->add('sql-union'));`);
  assert.deepEqual(entries(), [["203.0.113.0/24", true], ["203.0.113.0/24", false]]);
  assert.equal(exceptions().length, 2);
});

test("deactivation and activation are announced", async () => {
  const spies = [site.spy("repute_deactivated"), site.spy("repute_activated")];
  await site.php("deactivate_plugins('repute/repute.php');");
  assert.deepEqual(spies.map((calls) => calls().length), [1, 0]);
  await site.php("activate_plugin('repute/repute.php');");
  assert.deepEqual(spies.map((calls) => calls().length), [1, 1]);
});

test("repute_login_attempted fires for a password on any path, and not for the empty form", async () => {
  const attempted = site.spy("repute_login_attempted");
  await site.visitor().get("/wp-login.php");
  assert.equal(attempted().length, 0);
  await site.visitor().logIn();
  await site.visitor().get("/wp-json/wp/v2/users/me", { headers: await applicationPassword(site, "editor") });
  assert.equal(attempted().length, 2);
});

test("repute_form_proof_enqueued fires only on a page that gets the script", async () => {
  const enqueued = site.spy("repute_form_proof_enqueued");
  await site.visitor().get("/wp-login.php");
  assert.equal(enqueued().length, 0);
  await site.visitor().get("/wp-login.php?action=lostpassword");
  assert.equal(enqueued().length, 1);
});
