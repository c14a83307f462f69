import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { useBrowser } from "../../rig/browser.mjs";
import { php, startStandIn, useSite } from "../../rig/index.mjs";

const site = useSite();
const browser = useBrowser(site);
// WordPress's command palette takes most of a page's loading time.
beforeEach(() => site.snippet(php`add_action('admin_init',
  fn () => remove_action('admin_enqueue_scripts', 'wp_enqueue_command_palette_assets'));`));
const setting = (key) => site.php(php`return service(Settings\Settings::class)->get($args);`, key);

async function open(screen) {
  const page = await browser.open({ user: "admin" });
  await page.goto(`/wp-admin/admin.php?page=${screen}`);
  return page;
}

/** Presses a button or link, and gives the notice of the page that follows. */
async function press(page, name, role = "button") {
  const target = page.locator(".repute").getByRole(role, { name, exact: true }).first();
  await Promise.all([page.waitForEvent("load"), target.click()]);
  return (await page.locator(".repute-notice").allInnerTexts()).join();
}

test("the set-up tests a key before it stores anything", async (t) => {
  const server = await startStandIn(t, ({ headers }) => headers["x-key"] === "good"
    ? { body: { data: { role: "service_business", rateLimits: { checksPerDay: 5000, reportsPerDay: -1 } } } }
    : { status: 401, body: { message: "No." } });
  const page = await open("repute-setup");
  await page.getByLabel(/^\s*High/).check();
  await page.getByLabel("Add my address, 203.0.113.7").check();
  await page.getByLabel("Server address").fill(`${server.url}/api/v2/`);
  await page.getByLabel("Key", { exact: true }).fill("bad");
  assert.match(await press(page, "Finish set-up"), /refused the key/);
  await page.getByLabel("Key", { exact: true }).fill("good");
  assert.match(await press(page, "Test"), /Its plan is Business/);
  assert.equal(await setting("mode"), "local");
  assert.equal(await press(page, "Finish set-up"), "Repute is set up.");
  assert.match(await page.innerText(".repute"), /level: High.*Accepted.*Business.*5,000.*Unlimited/s);
  assert.deepEqual([await setting("mode"), await setting("failed_login_threshold")], ["community", 3]);
  assert.deepEqual(await site.sql("SELECT address FROM {whitelist}"), [{ address: "203.0.113.7" }]);
});

test("an add-on's section gets a form for every type, which keeps what was typed until it is valid", async () => {
  site.snippet(php`use Repute\Settings\{Setting, Type};
    add_filter('repute_settings_sections', fn ($sections) => [...$sections, 'notes' => 'Notes']);
    add_filter('repute_settings', fn ($settings) => [...$settings,
      new Setting('n_on', 'notes', Type::Boolean, true, 'Keep notes'),
      new Setting('n_count', 'notes', Type::Integer, 3, 'Count'),
      new Setting('n_text', 'notes', Type::Text, '', 'Motto'),
      new Setting('n_secret', 'notes', Type::Secret, 'hunter2', 'Token'),
      new Setting('n_ink', 'notes', Type::Choice, 'r', 'Ink', choices: ['r' => 'Red', 'b' => 'Blue']),
      new Setting('n_days', 'notes', Type::Choices, ['mo'], 'Days', choices: ['mo' => 'Monday', 'tu' => 'Tuesday']),
      new Setting('n_nets', 'notes', Type::Ranges, [], 'Networks'),
    ]);`);
  const page = await open("repute-settings&tab=notes");
  assert.doesNotMatch(await page.content(), /hunter2/);
  await page.getByLabel("Keep notes").uncheck();
  await page.getByLabel("Count", { exact: true }).fill("7");
  await page.getByLabel("Motto").fill(`"It's" <b> \\ &amp;`);
  await page.getByLabel("Ink", { exact: true }).selectOption("Blue");
  await page.getByLabel("Monday").uncheck();
  await page.getByLabel("Tuesday").check();
  await page.getByLabel("Networks").fill("10.0.0.0/8\nnonsense");
  assert.match(await press(page, "Save changes"), /Nothing was saved.*Networks: "nonsense" is not/s);
  assert.equal(await setting("n_count"), 3);
  await page.locator("[aria-invalid]").fill("10.0.0.0/8\n::1");
  assert.equal(await press(page, "Save changes"), "Settings saved.");
  const values = await Promise.all(["on", "count", "text", "secret", "ink", "days", "nets"].map((key) => setting(`n_${key}`)));
  assert.deepEqual(values, [false, 7, `"It's" <b> \\ &amp;`, "hunter2", "b", ["tu"], ["10.0.0.0/8", "::1"]]);
  await page.getByLabel("Tuesday").uncheck();
  await page.getByLabel("Remove the stored value").check();
  await press(page, "Save changes");
  assert.deepEqual([await setting("n_days"), await setting("n_secret")], [[], ""]);
});

test("blocking oneself asks first", async () => {
  const page = await open("repute-blocks");
  const blockOwnNetwork = async () => {
    await page.getByLabel("Address or range").fill("203.0.113.0/24");
    await press(page, "Block");
    assert.match(await page.innerText(".repute"), /Your own address, 203.0.113.7, would be blocked/);
  };
  await blockOwnNetwork();
  await press(page, "Cancel", "link");
  assert.equal((await site.visitor().get("/")).status, 200);
  await blockOwnNetwork();
  await press(page, "Lock me out");
  assert.equal((await site.visitor().get("/")).status, 403);
});

test("a bulk action changes the ticked rows, and comes back to the same search", async () => {
  await site.php(php`foreach (['192.0.2.1', '192.0.2.2', '192.0.2.3', '198.51.100.1'] as $address) {
    service(Blocks\Blocklist::class)->block(cidr($address), Blocks\Kind::Manual, '', null);
  }`);
  const page = await open("repute-blocks");
  await page.getByRole("searchbox").fill("192.0.2.0/24");
  await press(page, "Search blocks");
  await page.getByLabel("Select 192.0.2.1").check();
  await page.getByLabel("Select 192.0.2.3").check();
  await page.locator("#bulk-action-selector-top").selectOption("Unblock");
  assert.equal(await press(page, "Apply"), "192.0.2.3 is no longer blocked. 192.0.2.1 is no longer blocked.");
  assert.deepEqual(await page.locator("#the-list .repute-address").allInnerTexts(), ["192.0.2.2"]);
});

test("the dashboard charts 7 and 30 days", async () => {
  await site.php(php`service(Stats\Stats::class)->add(Stats\Metric::Spam, 40);`);
  site.advance(10 * 86_400);
  await site.php(php`service(Stats\Stats::class)->add(Stats\Metric::FailedLogins, 10);`);
  const page = await open("repute");
  const heights = () => page.locator(".repute-bars div").evaluateAll((days) =>
    days.map((day) => [...day.querySelectorAll("i")].reduce((sum, bar) => sum + bar.offsetHeight, 0) / day.offsetHeight));
  assert.deepEqual((await heights()).map(Math.round), [0, 0, 0, 0, 0, 0, 1]);
  assert.equal(await page.innerText(".repute-tiles b"), "10");
  await press(page, "Last 30 days", "link");
  const month = await heights();
  assert.deepEqual([month.length, month[19], Math.round(month[29] * 100)], [30, 1, 25]);
  assert.equal(await page.innerText(".repute-tiles b"), "50");
});

test("markup in any list stays text", async () => {
  const hostile = `"'><img id=evil src=x></textarea>&lt;`;
  await site.php(php`
    service(Log\Log::class)->add($args, address('192.0.2.1'), details: ['rule' => $args, 'path' => $args, $args => "\xff"]);
    service(Blocks\Blocklist::class)->block(cidr('192.0.2.1'), Blocks\Kind::Manual, $args, null);
    service(Blocks\Whitelist::class)->add(cidr('192.0.2.2'), $args);
    service(Firewall\Exceptions::class)->add('', '', "/$args", $args);
    service(Reports\Queue::class)->add(address('192.0.2.1'), Reports\ReportType::Negative, '', $args);`, hostile);
  const page = await browser.open({ user: "admin" });
  for (const screen of ["", "-log", "-blocks", "-whitelist", "-exceptions", "-queue", "-lookup&address=192.0.2.1"]) {
    await page.goto(`/wp-admin/admin.php?page=repute${screen}`, { waitUntil: "domcontentloaded" });
    assert.equal(await page.locator("#evil").count(), 0, screen);
    assert.ok((await page.innerText(".repute")).includes(hostile), screen);
  }
});
