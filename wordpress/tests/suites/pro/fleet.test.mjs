import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { php, times } from "../../rig/index.mjs";
import { audit, FleetKey, sendToFleet, useProSite } from "../../rig/pro.mjs";

const site = useProSite();
const key = new FleetKey();
const LOCAL = [
  "mode", "api_key", "service_url", "mail_provider", "fleet_enabled", "fleet_key", "fleet_second_key", "hide_login_slug",
  "2fa_enabled", "2fa_roles", "2fa_grace_days", "2fa_methods", "audit_enabled", "audit_days", "delete_data_on_uninstall",
];
const verdict = ({ status, json }) => `${status} ${json.code ?? ""}`.replace("repute_fleet_", "").trim();
const send = async (request, visitor = site.visitor()) => verdict(await sendToFleet(visitor, request));
const logDays = () => site.php(php`return service(Settings\Settings::class)->int('log_days');`);
const change = (fields) => key.sign(site, "apply", { values: { log_days: 9 }, ...fields });

beforeEach(() => site.configure({ fleet_enabled: true, fleet_key: key.public }));

test("the key's holder reads the schema and the values, and applies values", async () => {
  const taken = await audit(site);
  const { settings } = (await key.call(site, "schema")).json;
  assert.deepEqual(settings.log_days, { type: "integer", label: "Days to keep the log", default: 30, section: "privacy", help: "", min: 1, max: 3650 });
  const values = { log_days: 9, throwaway_mail_domains: ["<script>alert(1)</script>"] };
  const applied = await key.call(site, "apply", { values });
  assert.deepEqual([applied.status, applied.json.values.log_days, await logDays()], [200, 9, 9]);
  assert.match(applied.headers["cache-control"], /no-store/);
  assert.deepEqual((await key.call(site, "read")).json, applied.json);
  assert.deepEqual(Object.keys(applied.json.values), Object.keys(settings));
  assert.deepEqual(LOCAL.filter((name) => name in settings), []);
  assert.deepEqual(Object.values(settings).filter(({ section }) => section === "2fa"), []);
  assert.deepEqual((await taken()).map(([, actor, , , after]) => [actor, after.log_days]), [[`fleet:${key.public.slice(0, 8)}`, "9"]]);
});

test("one bad or local value saves none", async () => {
  const errors = async (values) => (await key.call(site, "apply", { values: { log_days: 9, ...values } })).json.data.errors;
  assert.deepEqual(await errors({ anonymise_days: 0, nonsense: 1 }), { anonymise_days: "Must be a whole number from 1 to 3650.", nonsense: "There is no such setting." });
  assert.deepEqual(Object.keys(await errors(Object.fromEntries(LOCAL.map((name) => [name, ""])))).sort(), LOCAL.toSorted());
  for (const values of [undefined, [1], "x"]) assert.equal(await send(change({ values })), "400 malformed");
  assert.equal(await logDays(), 30);
});

test("a stale, altered, foreign, wrongly addressed or oversized request is refused", async () => {
  const [good, stranger] = [change(), new FleetKey()];
  const refusals = [
    [change({ issued_at: site.now - 301 }), "403 stale"],
    [change({ issued_at: site.now + 400 }), "403 stale"],
    [{ ...good, body: good.body.replace(":9}", ":8}") }, "401 bad_signature"],
    [{ ...good, body: `${good.body} ` }, "401 bad_signature"],
    [{ ...good, signature: "" }, "401 bad_signature"],
    [{ ...good, body: "" }, "401 unknown_key"],
    [stranger.sign(site, "apply"), "401 unknown_key"],
    [stranger.sign(site, "apply", { key: "" }), "401 unknown_key"],
    [stranger.sign(site, "apply", { key: key.public }), "401 bad_signature"],
    [change({ site: "other.example" }), "403 wrong_site"],
    [change({ site: `${site.host}/shop` }), "403 wrong_site"],
    [change({ action: "read" }), "403 wrong_action"],
    [change({ id: "1" }), "400 malformed"],
    [change({ padding: "x".repeat(512 * 1024) }), "413 too_large"],
  ];
  for (const [request, expected] of refusals) assert.equal(await send(request), expected);
  assert.equal(await logDays(), 30);
  assert.deepEqual(await site.sql("SELECT SUM(occurrences) n FROM {logs} WHERE event_type = 'fleet_refused'"), [{ n: `${refusals.length}` }]);
  assert.match((await (await signIn(site)).open("repute-log")).rows.join(), /Fleet request refused/);
  assert.equal(await send(good), "200");
});

test("a request works once, in parallel too, and for as long as it is fresh", async () => {
  const request = change({ issued_at: site.now + 290 });
  assert.deepEqual((await Promise.all([1, 2, 3].map(() => send(request)))).sort(), ["200", "409 replayed", "409 replayed"]);
  site.advance(500);
  assert.equal(await send(request, site.visitor("198.51.100.1")), "409 replayed");
});

test("the Host header does not name the site, even where WP_HOME is made from it", async () => {
  const other = site.host.replace(/:\d+/, ":1");
  const [visitor, request] = [site.visitor("203.0.113.7", { Host: other }), change({ site: other })];
  assert.equal(await send(request, visitor), "403 wrong_site");
  site.snippet(php`define('WP_HOME', "http://$_SERVER[HTTP_HOST]");`);
  assert.deepEqual([await send(request, visitor), await send(change())], ["403 wrong_site", "200"]);
});

test("the site's name has its path, and no default port", async () => {
  await site.php("update_option('home', 'https://Example.ORG:443/Shop/');");
  assert.equal(await send(change({ site: "example.org/Shop" })), "200");
});

test("two keys work during a rotation, and the routes exist only while switched on", async () => {
  const next = new FleetKey();
  assert.match((await site.php(php`return service(Settings\Settings::class)->update(['fleet_key' => 'abc']);`)).fleet_key, /44 characters/);
  await site.configure({ fleet_second_key: next.public });
  assert.deepEqual([await send(change()), await send(next.sign(site, "read"))], ["200", "200"]);
  await site.configure({ fleet_key: "" });
  assert.equal(await send(change()), "401 unknown_key");
  await site.configure({ fleet_enabled: false });
  assert.equal(await send(next.sign(site, "read")), "404 rest_no_route");
});

test("an address gets 30 calls in 5 minutes", async () => {
  assert.deepEqual(new Set(await times(30, () => send(key.sign(site, "read")))), new Set(["200"]));
  const refused = await key.call(site, "read");
  assert.equal(verdict(refused), "429 rate_limited");
  assert.ok(refused.headers["retry-after"] > 0);
  assert.equal(await send(change(), site.visitor("198.51.100.1")), "200");
  site.advance(300);
  assert.equal(await send(change()), "200");
});
