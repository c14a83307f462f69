// What the plugin adds to a clean anonymous page view: `scripts/wordpress run wordpress/tests/benchmark.mjs [ROUNDS]`.
//
// The sites are twins in one PHP-FPM and one MariaDB. Each round asks all of them in a shuffled order,
// and the figure is the median of the rounds' differences, which other load on the machine hardly moves.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { blockMany, meter } from "./rig/cost.mjs";
import { setUpGuard } from "./rig/guard.mjs";
import { openSite } from "./rig/index.mjs";
import { RIG } from "./rig/paths.mjs";

const ROUNDS = Number(process.argv[2] ?? 400);
const WARM_UP = 30;
const PATHS = ["/", "/robots.txt"];

const deactivate = (site) => site.php("deactivate_plugins('repute/repute.php');");
const VARIANTS = {
  "without the plugin": deactivate,
  "without, again (noise)": deactivate,
  "with the plugin": () => {},
  "100,000 blocks": (site) => blockMany(site, 100_000),
  "100,000 blocks and the guard": (site) => blockMany(site, 100_000).then(() => setUpGuard(site)),
};

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const pidOf = (server) => readFileSync(`${RIG}/${server}.pid`, "utf8").trim();
const [fpm, mariadb] = ["php-fpm", "mariadb"].map(pidOf);
const workers = execFileSync("pgrep", ["--parent", fpm], { encoding: "utf8" }).trim().split("\n");

/** The milliseconds that PHP and MariaDB have spent on a processor, which leaves out waiting for one. */
function cpuTime() {
  const threads = readdirSync(`/proc/${mariadb}/task`).map((id) => `${mariadb}/task/${id}`);
  return [...workers, ...threads].reduce((sum, task) => sum + parseInt(readFileSync(`/proc/${task}/schedstat`, "utf8")) / 1e6, 0);
}

async function measure(site, path) {
  const [cpu, start] = [cpuTime(), performance.now()];
  assert.equal((await site.visitor().get(path)).status, 200);
  const wall = performance.now() - start;
  // PHP tidies up after it has answered.
  await sleep(5);
  return { wall, cpu: cpuTime() - cpu };
}

const twins = [];
for (const [name, prepare] of Object.entries(VARIANTS)) {
  const site = await openSite(`-twin${twins.length}`);
  await prepare(site);
  twins.push({ name, site, view: meter(site) });
}

for (const path of PATHS) {
  const times = new Map(twins.map((twin) => [twin, []]));
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const twin of twins.toSorted(() => Math.random() - 0.5)) {
      const time = await measure(twin.site, path);
      if (round >= 0) times.get(twin).push(time);
    }
  }
  const bare = times.get(twins[0]);
  const rows = {};
  for (const twin of twins) {
    const { queries, writes, calls } = await twin.view(path);
    const added = (clock) => +median(times.get(twin).map((time, round) => time[clock] - bare[round][clock])).toFixed(2);
    rows[twin.name] = {
      "median ms": +median(times.get(twin).map((time) => time.wall)).toFixed(2),
      "added ms": added("wall"),
      "added CPU ms": added("cpu"),
      queries,
      writes: writes.length,
      "HTTP calls": calls.length,
    };
  }
  console.log(`${path} on ${twins[0].site.release} WordPress, ${ROUNDS} rounds, load average ${loadavg()[0]}`);
  console.table(rows);
}
