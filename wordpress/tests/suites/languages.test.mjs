// A translator's way: from the template in the installed plugin to a .mo file that WordPress finds.
import assert from "node:assert/strict";
import fs from "node:fs";
import { afterEach, test } from "node:test";
import { signIn } from "../rig/admin.mjs";
import { setUpGuard } from "../rig/guard.mjs";
import { block, php, times, useSite } from "../rig/index.mjs";
import { activate, deactivate } from "../rig/pro.mjs";

const site = useSite();
const content = `${site.root}/wp-content`;
const ownFolder = (plugin) => `${content}/plugins/${plugin}/languages`;
const written = [];
afterEach(() => written.splice(0).forEach((path) => fs.rmSync(path, { recursive: true, force: true })));

/** Installs a language whose every text is the English one in «guillemets». */
async function translate(plugin, folder = ownFolder(plugin)) {
  const file = `${folder}/${plugin}-de_DE.mo`;
  fs.mkdirSync(`${content}/languages/plugins`, { recursive: true });
  written.push(`${content}/languages`, file);
  await site.php(php`
    require_once ABSPATH . WPINC . '/pomo/po.php';
    [$template, $compiled, $core] = [new \PO(), new \MO(), new \MO()];
    $template->import_from_file($args[0]) or throw new Exception('no template');
    foreach ($template->entries as $entry) {
      $entry->translations = array_map(fn ($text) => "«{$text}»", array_filter([$entry->singular, $entry->plural]));
      $compiled->add_entry($entry);
    }
    $compiled->export_to_file($args[1]);
    // WordPress offers only the languages that it has itself.
    $core->set_header('Language', 'de_DE');
    $core->export_to_file(WP_CONTENT_DIR . '/languages/de_DE.mo');`, [`${ownFolder(plugin)}/${plugin}.pot`, file]);
}

const setSiteLanguage = () => site.php("update_option('WPLANG', 'de_DE');");
const setLanguageOf = (user, locale) => site.php("update_user_meta(get_user_by('login', $args[0])->ID, 'locale', $args[1]);", [user, locale]);

for (const plugin of ["repute", "repute-pro"]) {
  test(`the template of ${plugin} has the texts of its code; if not, run wordpress/make-pot`, async () => {
    const [listed, description] = await site.php(php`
      require_once ABSPATH . WPINC . '/pomo/po.php';
      $template = new \PO();
      $template->import_from_file(WP_PLUGIN_DIR . "/$args/languages/$args.pot");
      return [array_column($template->entries, 'singular'), get_plugins()["$args/$args.php"]['Description']];`, plugin);
    const folder = `${content}/plugins/${plugin}`;
    const code = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".php"))
      .map((name) => fs.readFileSync(`${folder}/${name}`, "utf8")).join("\n");
    const used = [...code.matchAll(/(?:__|\b_[nx])\(\s*(['"])((?:\\.|(?!\1).)*)\1/g)]
      .map(([, , text]) => text.replace(/\\(.)/g, (_, letter) => letter === "n" ? "\n" : letter));
    assert.deepEqual(new Set(listed), new Set([description, ...used]));
  });
}

for (const [place, folder] of [["the plugins' own folders"], ["wp-content/languages/plugins", `${content}/languages/plugins`]]) {
  test(`translations in ${place} show to visitors and on the screens of both plugins`, async () => {
    await activate(site);
    await translate("repute", folder);
    await translate("repute-pro", folder);
    await setSiteLanguage();
    await block(site, "198.51.100.9");
    assert.match((await site.visitor("198.51.100.9").get("/")).text, /<h1>«Access denied»<\/h1>/);
    const owner = await signIn(site);
    assert.match((await owner.open("repute-blocks")).words, /«Add a block»/);
    assert.match((await owner.open("repute-audit")).words, /«Who changed what/);

    await deactivate(site, "repute/repute.php");
    const { text } = await owner.visitor.get("/wp-admin/plugins.php");
    for (const words of ["«Firewall, login protection", "«Adds an audit log", "«Repute Pro does nothing"]) assert.ok(text.includes(words), words);
  });
}

test("a mail to a user is in that user's language, whoever caused it", async () => {
  await translate("repute");
  await setLanguageOf("editor", "de_DE");
  await site.configure({ "2fa_enabled": true });
  await site.php(php`service(TwoFactor\Console::class)->enable('editor');`);
  const editor = site.visitor();
  const challenge = await editor.get((await editor.logIn("editor")).headers.location);
  assert.deepEqual(site.mail.map(({ subject }) => subject.split("] ")[1]), ["«Second factor added: «Email»»", "«Your verification code»"]);
  assert.doesNotMatch(challenge.text, /«Verify»/);
});

test("an alert is in the site's language, not the one that the attacker chose", async () => {
  await translate("repute");
  await site.configure({ notify_enabled: true });
  const answers = await times(5, () => site.visitor().logIn("admin", "wrong", "/wp-login.php?wp_lang=de_DE"));
  assert.match(answers[0].text, /«The name or the password is wrong.»/);
  assert.match(site.mail[0].subject, /\] Repute detected: Failed logins$/);
});

test("the guard's block page is in the site's language, not that of the administrator who blocks", async () => {
  await translate("repute");
  await setLanguageOf("admin", "de_DE");
  await setUpGuard(site);
  const owner = await signIn(site);
  assert.match((await owner.act("repute-blocks", "block", { address: "198.51.100.9" })).notice, /^«/);
  assert.match((await site.visitor("198.51.100.9").get("/plain.php")).text, /<h1>Access denied<\/h1>/);
});
