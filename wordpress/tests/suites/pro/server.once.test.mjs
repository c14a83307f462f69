// With the real server, and the real command.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { startRepute, statusFor, times } from "../../rig/index.mjs";
import { useProSite } from "../../rig/pro.mjs";
import { BINARY } from "../../rig/servers.mjs";

const [siteA, siteB] = [useProSite(), useProSite("-b")];
const [ATTACKER, STRANGERS_ATTACKER, EXIT] = ["203.0.113.66", "203.0.113.8", "192.0.2.9"];

/** The server follows the commands of its operator after a moment. */
async function eventually(isDone) {
  const deadline = Date.now() + 60_000;
  while (!(await isDone())) assert.ok(Date.now() < deadline, "the server did not follow");
}

test("an address blocked on one site of an account is blocked on the other, until it leaves the list", async (t) => {
  const server = await startRepute(t);
  const [owner, stranger] = [server.member("owner@example.org"), server.member("stranger@example.org")];
  await siteA.configure({ ...owner, api_key: server.command("key", "create", "owner@example.org", "--name", "shop") });
  await siteB.configure(owner);
  const report = { method: "POST", headers: { "X-Key": stranger.api_key }, body: new URLSearchParams({ ip: STRANGERS_ATTACKER, categories: 18 }) };
  assert.equal((await fetch(`${server.url}/api/v2/report`, report)).status, 200);

  await times(5, () => siteA.visitor(ATTACKER).logIn("admin", "wrong"));
  await siteA.runJob("send_reports");
  assert.equal(await statusFor(siteB.visitor(ATTACKER)), 200);
  await times(2, () => siteB.runJob("sync_group"));
  assert.equal(await statusFor(siteB.visitor(ATTACKER)), 403);
  assert.deepEqual(await siteB.sql("SELECT address, kind, reason FROM {blocked}"), [{ address: ATTACKER, kind: "group", reason: "Reported by shop" }]);
  assert.deepEqual(await siteB.sql("SELECT categories, TIMESTAMPDIFF(HOUR, starts_at, ends_at) hours FROM {group_entries}"), [{ categories: "18,31", hours: "24" }]);
  assert.match((await (await signIn(siteB)).open("repute-group")).rows[0], /shop Brute-Force, \D/);
  await siteA.runJob("sync_group");
  assert.deepEqual(await siteA.sql("SELECT kind FROM {blocked}"), [{ kind: "automatic" }], "the reporter keeps its own, short block");

  server.command("protect", "add", ATTACKER);
  await eventually(async () => (await siteB.runJob("sync_group"), (await statusFor(siteB.visitor(ATTACKER))) === 200));
  assert.deepEqual(await siteB.sql("SELECT * FROM {group_entries}"), []);
});

test("a login from an exit that the operator imported is refused", async (t) => {
  const server = await startRepute(t);
  const member = server.member("owner@example.org");
  fs.writeFileSync(`${siteA.folder}/exits.txt`, `ExitAddress ${EXIT} 2026-01-01 00:00:00\n`);
  server.command("import", `${siteA.folder}/exits.txt`, "--source", "tor", "--label", "tor");
  const exits = () => fetch(`${server.url}/api/v2/tor-exits`, { headers: { "X-Key": member.api_key } });
  await eventually(async () => (await (await exits()).json()).meta.count === 1);
  await siteA.configure({ ...member, tor_enabled: true });
  await siteA.runJob("refresh_tor_exits");
  assert.match((await siteA.visitor(EXIT).logIn()).text, /no logins from the Tor network/);
  assert.equal((await siteA.visitor(ATTACKER).logIn()).status, 302);
});

test("repute fleet reads and applies settings on the sites that have its key", async () => {
  const keyFile = `${siteA.folder}/fleet.pem`;
  const run = (...words) => spawnSync(BINARY, ["fleet", ...words], { encoding: "utf8" });
  const fleet = (...words) => {
    const { status, stdout } = run(...words, siteA.url, siteB.url, "--signing-key", keyFile, "--json");
    return [status, ...JSON.parse(stdout).results];
  };
  const enrolment = { fleet_enabled: true, fleet_key: run("keygen", keyFile).stdout.trim() };
  await siteA.configure(enrolment);
  await siteB.configure({ fleet_enabled: true });
  const [status, a, b] = fleet("apply", "--value", "log_days=14");
  assert.deepEqual([status, a.values.log_days, b.error.code], [1, 14, "repute_fleet_unknown_key"]);

  await siteB.configure(enrolment);
  assert.deepEqual(fleet("apply", "--value", "log_days=1", "--value", "mode=local")[1].error.errors, { mode: "Can be changed only on the site itself." });
  const [read, ...results] = fleet("get");
  assert.deepEqual([read, ...results.map(({ values }) => values.log_days)], [0, 14, 30]);
  assert.equal(fleet("schema")[2].settings.computation_bits.default, 14);

  const copy = `${siteA.folder}/values.json`;
  fs.writeFileSync(copy, JSON.stringify(results[0].values));
  assert.deepEqual(fleet("apply", "--values", copy)[2].values, results[0].values, "all that one site gives, another takes");
});
