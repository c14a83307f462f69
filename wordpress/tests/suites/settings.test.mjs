import assert from "node:assert/strict";
import { test } from "node:test";
import { php, startStandIn, useSite } from "../rig/index.mjs";

const site = useSite();
const update = (values) => site.php(php`return service(Settings\Settings::class)->update($args);`, values);
const read = (...keys) => site.php(php`return array_map(service(Settings\Settings::class)->get(...), $args);`, keys);

test("every default passes its own validation and belongs to a section", async () => {
  assert.deepEqual(await site.php(php`
    $schema = new Settings\Schema();
    $isWrong = fn ($s) => $s->parse($s->default) !== $s->default || !isset($schema->sections()[$s->section]);
    return array_keys(array_filter($schema->all(), $isWrong));`), []);
});

test("values are taken as people type them", async () => {
  await site.configure({ trusted_proxies: " 10.0.0.1/8\r\n\r\n2001:DB8::1,", log_days: " 12", report_only: "on" });
  assert.deepEqual(await read("trusted_proxies", "log_days", "report_only"), [["10.0.0.0/8", "2001:db8::1"], 12, true]);
});

test("one bad value names its cause and stores nothing", async () => {
  const errors = await update({ log_days: 9, trusted_proxies: "10.0.0.0/99", confidence_threshold: 24, colour: 1 });
  assert.deepEqual(errors, {
    trusted_proxies: '"10.0.0.0/99" is not an IP address or a CIDR range.',
    confidence_threshold: "Must be a whole number from 25 to 100.",
    colour: "There is no such setting.",
  });
  assert.deepEqual(await read("log_days"), [30]);
  assert.match((await update({ mode: "community" })).mode, /needs a server address and a key/);
});

test("a level sets its four settings, and changing one of them leaves the level", async () => {
  const keys = ["protection_level", "failed_login_threshold", "failed_login_window", "block_hours", "confidence_threshold"];
  await site.configure({ protection_level: "paranoid", block_hours: 24 });
  assert.deepEqual(await read(...keys), ["paranoid", 2, 10, 168, 25]);
  await site.configure({ block_hours: 3 });
  assert.deepEqual(await read(...keys), ["custom", 2, 10, 3, 25]);
});

test("mode and plan are announced only when they really change", async (t) => {
  let answer = { body: { data: { role: "any_prefix_professional" } } };
  const server = await startStandIn(t, () => answer);
  const [modes, plans] = [site.spy("repute_mode_changed"), site.spy("repute_tier_changed")];
  await site.runJob("refresh_plan");
  assert.equal(server.requests.length, 0);

  await site.configure(server.settings);
  await site.configure(server.settings);
  await site.runJob("refresh_plan");
  answer = { status: 503 };
  site.advance(7 * 86400);
  await site.runJob("refresh_plan");
  assert.deepEqual(modes(), [["local", "community"]]);
  assert.deepEqual(plans(), [["free", "professional"]]);

  answer = { body: { data: { role: "service_contributor" } } };
  await site.runJob("refresh_plan");
  assert.deepEqual(plans()[1], ["professional", "contributor"]);
});

test("repute_external_url replaces links to the server", async () => {
  await site.configure({ service_url: "https://repute.example.org/api/v2/" });
  const link = () => site.php(php`return service(Service\Links::class)->url('docs', '/docs/api');`);
  assert.equal(await link(), "https://repute.example.org/docs/api");
  site.snippet(php`add_filter('repute_external_url', fn ($url, $context) => "https://example.com/$context", 10, 2);`);
  assert.equal(await link(), "https://example.com/docs");
});
