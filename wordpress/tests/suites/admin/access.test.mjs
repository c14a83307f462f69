import assert from "node:assert/strict";
import { test } from "node:test";
import { allActions, signIn } from "../../rig/admin.mjs";
import { php, useSite } from "../../rig/index.mjs";

const site = useSite();
const screens = () => site.php(php`return array_keys(Admin\Menu::screens());`);

test("every screen opens for an administrator, loads nothing from elsewhere, and is closed to an editor", async () => {
  await site.php(php`update_option('show_avatars', 0);`);
  const [owner, editor] = [await signIn(site), await signIn(site, { user: "editor" })];
  for (const page of await screens()) {
    const screen = await owner.open(page);
    assert.equal(screen.status, 200, page);
    assert.match(screen.html, /^<h1>\w.*<\/div>/s, page);
    const sources = [...screen.text.matchAll(/<(?:script|link|img)\b[^>]*\b(?:src|href)=["'](http[^"']*)/g)];
    assert.deepEqual(sources.map(([, url]) => url).filter((url) => !url.startsWith(site.url)), [], page);
    assert.equal((await editor.open(page)).status, 403, page);
  }
});

test("no action runs for a subscriber, without a nonce, or with another user's", async () => {
  const actions = await allActions(site);
  assert.ok(actions.length > 30);
  const [owner, subscriber] = [await signIn(site), await signIn(site, { user: "subscriber" })];
  const fields = { address: "198.51.100.9", "items[]": "198.51.100.9", path: "/x", "settings[report_only]": "1" };
  const state = () => site.php(php`global $wpdb; return [get_option('repute_settings'), get_option('repute_setup'),
    $wpdb->get_results('CHECKSUM TABLE wp_repute_blocked, wp_repute_whitelist, wp_repute_waf_exceptions')];`);
  const before = await state();
  for (const [page, action] of actions) {
    const foreign = await subscriber.nonce(page);
    const answers = await Promise.all([
      subscriber.act(page, action, fields),
      owner.open(page, { action, ...fields }),
      owner.act(page, action, { ...fields, _wpnonce: foreign }),
    ]);
    assert.deepEqual(answers.map(({ status }) => status), [403, 403, 403], `${page} ${action}`);
  }
  assert.deepEqual(await state(), before);
  await owner.act("repute-blocks", "block", fields);
  assert.notDeepEqual(await state(), before);
});

test("an add-on's screen joins the menu, behind the same checks", async () => {
  site.snippet(php`add_action('repute_loaded', function () {
    class Notes implements Admin\Screen {
      public static function title(): string { return 'Notes'; }
      public function render(Admin\Input $input): Html { return Html::of('p', 'No notes'); }
      public function actions(): array { return ['greet' => fn ($input) => new Admin\Outcome("Hi {$input->text('name')}")]; }
    }
    add_filter('repute_admin_screens', fn ($screens) => [...$screens, 'notes' => Notes::class, 'junk' => 'stdClass']);
  });`);
  const owner = await signIn(site);
  assert.equal((await owner.open("notes")).words, "Notes No notes");
  assert.equal((await owner.act("notes", "greet", { name: "<b>" })).notice, "Hi <b>");
  assert.equal((await owner.open("notes", { action: "greet" })).status, 403);
  assert.equal((await owner.open("junk")).status, 403);
});

test("a visitor's page view loads no admin code", async () => {
  site.snippet(php`add_action('shutdown', fn () => record('files', ...get_included_files()));`);
  await site.visitor().get("/");
  const ours = site.recorded("files").flat().filter((file) => file.includes("/plugins/repute/"));
  assert.ok(ours.length > 0);
  assert.deepEqual(ours.filter((file) => /src\/(Admin|Health|Csv|Cli|Privacy)\//.test(file)), []);
});
