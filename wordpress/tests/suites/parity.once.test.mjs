import assert from "node:assert/strict";
import { test } from "node:test";
import { setUpGuard } from "../rig/guard.mjs";
import { php, useSite } from "../rig/index.mjs";
import { ATTACKS, ORDINARY } from "./corpus.mjs";

const site = useSite();
const CORPUS = [...ATTACKS, ...ORDINARY];
const EXPECTED = [...ATTACKS.map(([rule]) => `refused by ${rule}`), ...ORDINARY.map(([name]) => `passed ${name}`)];

/** Each request comes from an address of its own, by which the log then tells the rule. */
async function verdicts(afterwards) {
  site.snippet("add_action('wp_loaded', fn () => isset($_SERVER['HTTP_X_CORPUS']) && exit);");
  const statuses = [];
  for (const [index, [, send]] of CORPUS.entries()) {
    statuses.push((await send(site.visitor(`198.51.100.${index}`, { "X-Corpus": 1 }), "/")).status);
  }
  await afterwards?.();
  const rows = await site.sql("SELECT address, details FROM {logs} WHERE event_type = 'access_denied'");
  const rules = Object.fromEntries(rows.map((row) => [row.address, JSON.parse(row.details).rule]));
  return CORPUS.map(([name], index) => statuses[index] === 200 ? `passed ${name}` : `refused by ${rules[`198.51.100.${index}`]}`);
}

test("the engine refuses every attack of the corpus and no ordinary request", async () => {
  assert.deepEqual(await verdicts(), EXPECTED);
});

test("the guard gives the same verdicts, before WordPress", async () => {
  const denied = site.spy("repute_access_denied");
  await setUpGuard(site);
  assert.deepEqual(await verdicts(() => site.runJob("sync_guard")), EXPECTED);
  assert.deepEqual(denied(), []);
});

test("the corpus meets every bundled rule", async () => {
  const ids = await site.php(php`return array_keys(Firewall\Rules::bundled());`);
  assert.deepEqual(ids.sort(), [...new Set(ATTACKS.map(([rule]) => rule))].sort());
});

test("no padding drives a rule into PCRE's limits, behind which an attack could hide", async () => {
  assert.deepEqual(await site.php(php`
    mt_srand(1);
    $pieces = ["'", '"', '<a ', '<script ', '../', '/*', 'select ', 'if(', ' ', '(', ';', '1', 'a', '.', '&', '=', 'nc ', '%25', '\\'];
    $failed = [];
    for ($round = 0; $round < 120; $round++) {
      $unit = implode('', array_map(fn () => $pieces[mt_rand(0, count($pieces) - 1)], range(0, $round % 3)));
      $body = (new Firewall\Request('/', body: str_repeat($unit, intdiv(65536, strlen($unit)))))->body()['body'];
      foreach (Firewall\Rules::bundled() as $id => $rule) {
        if (preg_match($rule['pattern'], $body) === false) { $failed[] = "$id on $unit"; }
      }
    }
    return $failed;`), []);
});
