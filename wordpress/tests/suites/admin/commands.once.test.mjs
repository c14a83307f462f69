// No Debian package holds WP-CLI, so a stand-in for its class takes the commands and calls them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { enrolApp } from "../../rig/factor.mjs";
import { php, startStandIn, useSite } from "../../rig/index.mjs";

const site = useSite();
const statusFor = async (address) => (await site.visitor(address).get("/")).status;

const wp = (command, words = [], options = {}) => site.php(php`
  class_alias(get_class(new class {
    public static $commands, $output;
    public static function add_command($name, $run, $help) { self::$commands[$name] = [$run, $help['synopsis'] ?? '']; }
    public static function line($text) { self::$output = $text; }
    public static function error($text) { self::$output = "Error: $text"; }
  }), 'WP_CLI');
  service(Cli\Commands::class)->register();
  service(TwoFactor\Console::class)->register();
  [$run, $synopsis] = \WP_CLI::$commands["repute $args[0]"];
  foreach (array_keys($args[2]) as $option) {
    str_contains($synopsis, "[--$option=") or throw new Exception("The synopsis lacks --$option.");
  }
  $run($args[1], $args[2]);
  return \WP_CLI::$output;`, [command, words, options]);

test("block, unblock and whitelist", async () => {
  const unblocked = site.spy("repute_ip_unblocked");
  assert.match(await wp("block", ["192.0.2.0/24"], { hours: "2", reason: "Scraper" }), /is blocked until/);
  assert.equal(await statusFor("192.0.2.1"), 403);
  assert.equal(await wp("unblock", ["192.0.2.1"]), "Error: 192.0.2.1 stays blocked as part of 192.0.2.0/24.");
  await wp("whitelist add", ["192.0.2.1"], { note: "Me", hours: "1" });
  assert.equal(await statusFor("192.0.2.1"), 200);
  assert.match(await wp("status"), /mode: local\n.*blocks: 1\nwhitelist: 1\n.*tables: good/s);
  await wp("whitelist remove", ["192.0.2.1"]);
  assert.equal(await statusFor("192.0.2.1"), 403);
  await wp("unblock", ["192.0.2.0/24"]);
  assert.deepEqual([await statusFor("192.0.2.1"), unblocked()], [200, [["192.0.2.0/24"]]]);
  assert.match(await wp("block", ["nonsense"]), /^Error: "nonsense" is not an IP address/);
  assert.match(await wp("block", ["192.0.2.1"], { hours: true }), /^Error: Write an option as/);
});

test("settings are validated, and a secret is never printed", async () => {
  await wp("settings set", ["trusted_proxies", "10.0.0.0/8, ::1"]);
  await wp("settings set", ["auto_block", "off"]);
  await wp("settings set", ["api_key", "hunter2"]);
  assert.equal(await wp("settings get", ["trusted_proxies"]), "10.0.0.0/8,::1");
  assert.match(await wp("settings list"), /^api_key: \*+$.*^auto_block: off$/ms);
  assert.match(await wp("settings set", ["log_days", "0"]), /^Error: Days to keep the log: Must be a whole number/);
  assert.equal(await wp("settings get", ["nonsense"]), "Error: There is no such setting.");
});

test("the queue is run", async (t) => {
  assert.equal(await wp("queue run"), "Error: Reports need community mode.");
  await site.configure((await startStandIn(t, () => ({}))).settings);
  await site.php(php`service(Reports\Reporter::class)->accuse(address('192.0.2.1'), 'failed_login');`);
  assert.equal(await wp("queue run"), "Sent: 1. Waiting: 0. Failed: 0.");
});

test("a second factor is enabled, shown and reset", async () => {
  await enrolApp(site, "editor", { "2fa_roles": [] });
  const enabled = site.spy("repute_2fa_method_enabled");
  await wp("2fa enable", ["editor"]);
  assert.deepEqual(enabled(), [[2, "email"]]);
  await site.configure({ "2fa_methods": ["email"] });
  assert.equal(await wp("2fa status", ["2"]), "totp: unavailable\nemail: active\nrecovery: active");
  assert.match(await wp("2fa reset", ["nobody"]), /^Error: No user has/);
  await wp("2fa reset", ["editor"]);
  const visitor = site.visitor();
  await visitor.logIn("editor");
  assert.ok(visitor.isLoggedIn);
});
