import assert from "node:assert/strict";
import { test } from "node:test";
import { php, useSite } from "../rig/index.mjs";

const site = useSite();
const TABLES = ["api_queue", "attempts", "blocked", "logs", "stats", "trusted_devices", "waf_exceptions", "whitelist"];
const tables = () => site.php(php`return str_replace('wp_repute_', '', $GLOBALS['wpdb']->get_col("SHOW TABLES LIKE '%repute%'"));`);
const scheduled = () => site.php(php`return array_values(array_filter(array_column(_get_cron_array(), 'repute_run_task')));`);
const uninstall = async () => {
  await site.php("deactivate_plugins('repute/repute.php');");
  await site.php("uninstall_plugin('repute/repute.php');");
};

const addOn = (steps) => site.snippet(php`
  add_action('repute_loaded', function (Api $api) {
    add_filter('repute_settings_sections', fn ($sections) => [...$sections, 'notes' => 'Notes']);
    add_filter('repute_settings', fn ($all) => [...$all, new Settings\Setting('notes_kept', 'notes', Settings\Type::Integer, 3, 'Kept', max: 9)]);
    add_filter('repute_features', fn ($features) => [...$features, 'notes_kept' => 'Notes']);
    add_filter('repute_tables', fn ($sets) => [...$sets, new Storage\TableSet('notes', ['notes'], [${steps}])]);
    add_filter('repute_scheduled_tasks', fn ($jobs) => [...$jobs, new Jobs\Job('notes', 'Notes', 900, fn () => record('ran'))]);
  });`);
const CREATE = "1 => function ($db) { record('step', 1); $db->createTable('notes', 'id INT'); }";

test("the zip installs eight tables at version 25", async () => {
  assert.deepEqual((await tables()).sort(), TABLES);
  assert.equal(await site.php(php`return service(Storage\Migrator::class)->version();`), 25);
});

test("an add-on's settings, sections, features and jobs join the plugin's", async () => {
  addOn(CREATE);
  assert.deepEqual(await site.php(php`
    $settings = service(Settings\Settings::class);
    return [$settings->int('notes_kept'), $settings->update(['notes_kept' => 10]),
      (new Settings\Schema())->sections()['notes'], service(Features::class)->all()['notes_kept']];`),
  [3, { notes_kept: "Must be a whole number from 1 to 9." }, "Notes", "Notes"]);
  await site.runJob("notes");
  assert.equal(site.recorded("ran").length, 1);
});

test("steps run once and in order without activation, also under parallel requests", async () => {
  addOn(`2 => fn () => record('step', 2), ${CREATE}`);
  await Promise.all([1, 2, 3, 4].map(() => site.visitor().get("/wp-login.php")));
  assert.deepEqual(site.recorded("step"), [[1], [2]]);
});

test("a failed step leaves the site up and is taken again", async () => {
  addOn(`${CREATE}, 2 => fn ($db) => $db->execute('DELETE FROM {later}')`);
  assert.equal((await site.visitor().get("/")).status, 200);
  await site.sql("CREATE TABLE {later} (id INT)");
  assert.match(site.takeErrors().join(), /could not update its tables/);
  assert.equal(await site.php(php`return service(Storage\Migrator::class)->version('notes');`), 2);
  assert.deepEqual(site.recorded("step"), [[1]]);
});

test("cron brings back lost jobs, runs them and books the next run", async () => {
  await site.php("delete_option('cron');");
  await site.php("define('DOING_CRON', true); do_action('wp_loaded'); do_action('repute_run_task', 'clean_up');");
  const [last, next] = await site.php(php`$jobs = service(Jobs\Scheduler::class);
    return [$jobs->lastRun('clean_up'), $jobs->nextRun('clean_up'), $jobs->nextRun('refresh_plan') ?? throw new Exception('lost')];`);
  assert.ok(Math.abs(next - last - 86400) < 600);
});

test("removal stops the jobs and keeps the data", async () => {
  const uninstalled = site.spy("repute_uninstall");
  assert.notDeepEqual(await scheduled(), []);
  await uninstall();
  assert.deepEqual(await scheduled(), []);
  assert.deepEqual(uninstalled(), [[false]]);
  assert.deepEqual((await tables()).sort(), TABLES);
});

test("removal deletes everything, an add-on's too, if the owner asked for that", async () => {
  addOn(CREATE);
  await site.configure({ delete_data_on_uninstall: true });
  await site.php(php`update_user_meta(1, 'repute_note', 'x'); service(Storage\Cache::class)->set('x', [1], 60);`);
  await uninstall();
  assert.deepEqual(await tables(), []);
  assert.deepEqual(await site.sql(`SELECT option_name FROM wp_options WHERE option_name REGEXP 'repute_'
    UNION SELECT meta_key FROM wp_usermeta WHERE meta_key LIKE '%repute%'`), []);
  assert.equal((await site.visitor().get("/")).status, 200);
});
