import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { PASSWORD, php, times, whitelist } from "../../rig/index.mjs";
import { activate, audit, deactivate, useProSite } from "../../rig/pro.mjs";

const site = useProSite();
const asAdmin = (code, args) => site.php(`wp_set_current_user(1); ${code}`, args);

test("logins are recorded with their address, and a mistyped name is not", async () => {
  const taken = await audit(site);
  const visitor = site.visitor("192.0.2.1");
  await visitor.logIn(PASSWORD, "wrong");
  await times(2, () => visitor.logIn("editor", "wrong"));
  await visitor.logIn("editor");
  await asAdmin("wp_logout();");
  await site.php("reset_password(get_user_by('login', 'editor'), 'another one');");
  assert.deepEqual((await taken()).map((entry) => entry.slice(0, 3)), [
    ["login_failed", "", "editor"], ["signed_in", "editor", "editor"], ["signed_out", "admin", "admin"], ["password_reset", "editor", "editor"],
  ]);
  assert.deepEqual(await site.sql("SELECT address FROM {audit_log} WHERE event_type = 'signed_in'"), [{ address: "192.0.2.1" }]);
});

test("users and roles are recorded with old and new values, but no password", async () => {
  const taken = await audit(site);
  await asAdmin(php`
    $id = wp_insert_user(['user_login' => 'temp', 'user_pass' => 'one', 'user_email' => 'a@example.org', 'role' => 'author']);
    wp_update_user(['ID' => $id, 'user_email' => 'b@example.org', 'user_pass' => 'two']);
    update_user_meta($id, 'wp_capabilities', ['administrator' => true]);
    update_user_meta($id, 'nickname', 'unrecorded');
    [, $item] = \WP_Application_Passwords::create_new_application_password($id, ['name' => 'phone']);
    \WP_Application_Passwords::delete_application_password($id, $item['uuid']);
    get_role('subscriber')->add_cap('edit_users');
    wp_delete_user($id);`);
  assert.deepEqual((await taken()).map(([event, actor, ...rest]) => (assert.equal(actor, "admin"), [event, ...rest])), [
    ["user_roles_changed", "temp", { roles: "" }, { roles: "author" }],
    ["user_created", "temp", {}, { email: "a@example.org", name: "temp" }],
    ["user_changed", "temp", { email: "a@example.org", password: "***" }, { email: "b@example.org", password: "***" }],
    ["user_roles_changed", "temp", { roles: "author" }, { roles: "administrator" }],
    ["user_changed", "temp", { application_password: "" }, { application_password: "phone" }],
    ["user_changed", "temp", { application_password: "phone" }, { application_password: "" }],
    ["role_changed", "subscriber", { capabilities: "" }, { capabilities: "edit_users" }],
    ["user_deleted", "temp", { email: "b@example.org", name: "temp" }, {}],
    ["user_roles_changed", "temp", { roles: "administrator" }, { roles: "" }],
  ]);
});

test("a second factor that is added, removed or reset is recorded, without its secret", async () => {
  const taken = await audit(site);
  await asAdmin(php`
    [$user, $enrolment] = [get_user_by('login', 'editor'), service(TwoFactor\Enrolment::class)];
    $enrolment->activate($user, service(TwoFactor\Factors::class)->offered()['totp'], ['secret' => 'hidden']);
    $enrolment->remove($user, 'totp', '');
    service(TwoFactor\Reset::class)->run($user, 'profile');`);
  assert.deepEqual(await taken(), [
    ["user_changed", "admin", "editor", {}, { second_factor: "totp" }],
    ["user_changed", "admin", "editor", { second_factor: "totp" }, { second_factor: "" }],
    ["user_changed", "admin", "editor", {}, { second_factor_reset: "profile" }],
  ]);
});

test("an update of WordPress is recorded with both versions", async () => {
  const taken = await audit(site);
  // All sites of the rig share WordPress's files, so the update is only announced.
  const version = await asAdmin(php`
    remove_action('_core_updated_successfully', '_redirect_to_about_wordpress');
    do_action('_core_updated_successfully', '99.0');
    return $GLOBALS['wp_version'];`);
  assert.deepEqual(await taken(), [["core_updated", "admin", "WordPress", { version }, { version: "99.0" }]]);
});

test("settings are recorded, but no secret, and switching off is the last entry", async () => {
  site.snippet(php`add_filter('repute_audit_options', fn ($names) => [...$names, 'shop_currency']);`);
  const taken = await audit(site);
  await site.php("update_option('default_role', 'editor'); update_site_option('shop_currency', 'EUR'); update_option('smtp_password', 'x');");
  await site.configure({ api_key: "secret", log_days: 9 });
  await whitelist(site, "192.0.2.1");
  await site.configure({ audit_enabled: false });
  await site.php("update_option('default_role', 'author');");
  await site.configure({ log_days: 8 });
  assert.deepEqual((await taken()).map((entry) => entry.slice(2)), [
    ["default_role", { value: "subscriber" }, { value: "editor" }],
    ["shop_currency", { value: "" }, { value: "EUR" }],
    ["Repute", { api_key: "", log_days: "30" }, { api_key: "***", log_days: "9" }],
    ["Repute", { whitelist: "" }, { whitelist: "192.0.2.1" }],
    ["Repute", { audit_enabled: "1" }, { audit_enabled: "0" }],
  ]);
});

test("content is recorded, without revisions and empty drafts", async () => {
  const taken = await audit(site);
  await asAdmin(php`
    $id = wp_insert_post(['post_status' => 'auto-draft', 'post_title' => 'Auto']);
    wp_update_post(['ID' => $id, 'post_status' => 'draft', 'post_title' => 'Plan']);
    wp_update_post(['ID' => $id, 'post_title' => 'Plan 😀', 'post_password' => 'x', 'post_content' => 'abc']);
    wp_update_post(['ID' => $id]);
    wp_delete_post($id, true);
    wp_insert_attachment(['post_title' => 'Logo']);`);
  assert.deepEqual(await taken(), [
    ["content_created", "admin", "Plan", {}, { type: "post", status: "draft" }],
    ["content_changed", "admin", "Plan 😀", { title: "Plan", password: "", text: "0 bytes, e3b0c442" }, { title: "Plan 😀", password: "***", text: "3 bytes, ba7816bf" }],
    ["content_deleted", "admin", "Plan 😀", { type: "post", status: "draft" }, {}],
    ["content_created", "admin", "Logo", {}, { type: "attachment", status: "inherit" }],
  ]);
});

test("a scheduled post is published by cron", async () => {
  const id = await site.php("return wp_insert_post(['post_title' => 'Soon', 'post_status' => 'future', 'post_date' => '2099-01-01']);");
  const taken = await audit(site);
  await site.php("define('DOING_CRON', true); wp_publish_post($args);", id);
  assert.deepEqual(await taken(), [["content_changed", "system:cron", "Soon", { status: "future" }, { status: "publish" }]]);
});

test("plugins and themes are recorded from installation to deletion", async (t) => {
  t.after(() => ["plugins", "themes"].forEach((folder) => fs.rmSync(`${site.root}/wp-content/${folder}/sample`, { recursive: true, force: true })));
  fs.mkdirSync(`${site.folder}/sample`);
  const pack = (version) => {
    fs.writeFileSync(`${site.folder}/sample/index.php`, `<?php /*\nPlugin Name: Sample\nVersion: ${version}\n*/`);
    fs.writeFileSync(`${site.folder}/sample/style.css`, `/*\nTheme Name: Sample\nVersion: ${version}\n*/`);
    execFileSync("zip", ["-qr", `${version}.zip`, "sample"], { cwd: site.folder });
    return `${site.folder}/${version}.zip`;
  };
  const taken = await audit(site);
  for (const zip of ["1", "2"].map(pack)) {
    await site.installZip(zip);
    await site.php(php`require_once ABSPATH . 'wp-admin/includes/class-wp-upgrader.php';
      (new \Theme_Upgrader(new \Automatic_Upgrader_Skin()))->install($args, ['overwrite_package' => true]);`, zip);
  }
  await activate(site, "sample/index.php");
  await deactivate(site, "sample/index.php");
  await site.php("delete_plugins(['sample/index.php']); switch_theme('sample'); delete_theme('sample');");
  assert.deepEqual((await taken()).map(([event, , object, ...values]) => [event, object, ...values.flatMap(Object.values)].join(" ")), [
    "plugin_installed sample/index.php 1", "theme_installed sample 1", "plugin_updated sample/index.php 1 2", "theme_updated sample 1 2",
    "plugin_activated sample/index.php", "plugin_deactivated sample/index.php", "plugin_deleted sample/index.php",
    "theme_switched sample twentytwentythree sample", "theme_deleted sample",
  ]);
});

test("entries are kept for 90 days, or as long as set", async () => {
  const left = async () => (await site.runJob("purge_audit_log"), (await site.sql("SELECT event_type FROM {audit_log}")).map((row) => row.event_type));
  site.advance(89 * 86400);
  assert.deepEqual(await left(), ["plugin_activated"]);
  await site.configure({ audit_days: 10 });
  assert.deepEqual(await left(), ["setting_changed"]);
});

test("a lost table fails no login", async () => {
  await site.sql("DROP TABLE {audit_log}");
  assert.equal((await site.visitor().logIn()).status, 302);
  assert.match(site.takeErrors().join(), /could not write to its audit log/);
});

test("the screen filters and escapes, exports what it shows, and is for administrators", async () => {
  await asAdmin("wp_insert_post(['post_title' => 'Old']);");
  site.advance(2 * 86400);
  await asAdmin("wp_insert_post(['post_title' => '=1+<img src=x>']);");
  const [owner, editor] = [await signIn(site), await signIn(site, { user: "editor" })];
  const count = async (query) => (await owner.open("repute-audit", query)).rows.length;
  assert.deepEqual([await count(), await count({ actor: 1 }), await count({ s: "203.0.113.7" }), await count({ days: 1 })], [5, 3, 2, 3]);

  const screen = await owner.open("repute-audit", { event: "content_created", days: 1 });
  assert.match(screen.rows.join("|"), /^Content created =1\+<img src=x>[^|]*status: draft admin 127\.0\.0\.1[^|]*$/);
  assert.doesNotMatch(screen.html, /<img/);
  const [header, line, end] = (await owner.click(screen, "Export CSV")).text.split("\r\n");
  assert.match(line, /"content_created","1","admin","127\.0\.0\.1","content","\d+","'=1\+<img src=x>","\{\}","\{""type"":""post""/);
  const { json } = await owner.click(screen, "Export JSON");
  assert.deepEqual([json.length, json[0].object, json[0].old_value, json[0].new_value.status, end], [1, "=1+<img src=x>", {}, "draft", ""]);
  assert.deepEqual(Object.keys(json[0]), header.match(/\w+/g));
  assert.equal((await editor.act("repute-audit", "export_json")).status, 403);

  await site.sql(`INSERT INTO {audit_log} SELECT NULL, 1, UTC_TIMESTAMP(), 'signed_in', 0, '', '', 'user', 0, seq, '{}', '{}' FROM seq_1_to_2100`);
  assert.equal(new Set((await owner.act("repute-audit", "export_json")).json.map(({ id }) => id)).size, 2105);
});

test("a person gets their own entries, and erasure blanks them even after the account has gone", async () => {
  site.snippet(php`add_action('wp_ajax_nopriv_privacy', fn () => wp_send_json(
    apply_filters("wp_privacy_personal_data_$_POST[kind]", [])['repute-audit']['callback']($_POST['email'])));`);
  const call = async (kind, email) => (await site.visitor().post("/wp-admin/admin-ajax.php", { action: "privacy", kind, email })).json;
  const email = "person@example.org";
  await site.visitor("192.0.2.1").logIn("editor", "wrong");
  await site.visitor("192.0.2.1").logIn("editor");
  await asAdmin(php`$id = get_user_by('login', 'editor')->ID;
    wp_update_user(['ID' => $id, 'user_email' => $args]); update_option('admin_email', $args); wp_delete_user($id);`, email);
  const exported = JSON.stringify(await call("exporters", email));
  assert.match(exported, /Signed in.*192\.0\.2\.1.*person@example\.org/);
  assert.doesNotMatch(exported, /127\.0\.0\.1/);
  assert.deepEqual(await call("exporters", "nobody@example.org"), { data: [], done: true });
  assert.equal((await call("erasers", "nobody@example.org")).items_removed, false);

  const before = await site.sql("SELECT * FROM {audit_log}");
  assert.equal((await call("erasers", email)).items_removed, true);
  const after = await site.sql("SELECT * FROM {audit_log}");
  assert.deepEqual(after.map((row) => row.event_type), before.map((row) => row.event_type));
  assert.doesNotMatch(JSON.stringify(after), /editor|person@|192\.0\.2\.1/);
  assert.equal(after.find((row) => row.event_type === "user_deleted").actor, "admin");
  assert.match((await (await signIn(site)).visitor.get("/wp-admin/options-privacy.php?tab=policyguide")).text, /account and IP address, for 90 days/);
});
