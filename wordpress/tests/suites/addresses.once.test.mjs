import assert from "node:assert/strict";
import { test } from "node:test";
import { php, useSite } from "../rig/index.mjs";

const site = useSite();

const mapped = async (code, cases) =>
  assert.deepEqual(await site.php(php`return array_map(fn ($input) => ${code}, $args);`, Object.keys(cases)), Object.values(cases));

test("ranges are made canonical, and malformed ones are no ranges", () =>
  mapped("cidr($input)?->__toString()", {
    " 203.0.113.7 ": "203.0.113.7",
    "203.0.113.7/32": "203.0.113.7",
    "203.0.113.77/26": "203.0.113.64/26",
    "203.0.113.7/0": "0.0.0.0/0",
    "::FFFF:203.0.113.7": "203.0.113.7",
    "::ffff:203.0.113.7/120": "203.0.113.0/24",
    "2001:DB8:0:0:1::1/64": "2001:db8::/64",
    "203.0.113.0/": null,
    "203.0.113.0/33": null,
    "203.0.113.0/-1": null,
    "203.0.113.0/abc": null,
    "203.0.113.0/08": null,
    "203.0.113.0/24/1": null,
    "203.0.113.007": null,
    "2001:db8::/129": null,
    "::ffff:203.0.113.7/24": null,
    "203.0.113.7\0": null,
    "": null,
  }));

test("CGNAT and mapped private addresses are not public", () =>
  mapped("address($input)->isPublic()", {
    "100.64.0.1": false,
    "::ffff:10.0.0.1": false,
    "172.31.255.255": false,
    "fd00::1": false,
    "fe80::1": false,
    "::1": false,
    "255.255.255.255": false,
    "172.32.0.0": true,
    "203.0.113.7": true,
    "2001:db8::1": true,
  }));

test("the indexed look-up finds what a scan of all ranges finds", async () => {
  const { hits, misses, wrong } = await site.php(php`
    mt_srand(7);
    $random = fn () => mt_rand(0, 1)
      ? address(long2ip(0xC6000000 | mt_rand(0, 0xFFFFFF) & 0x3F0F3F))
      : address(sprintf('2001:db8:%x:%x::%x', mt_rand(0, 63), mt_rand(0, 3), mt_rand(0, 3)));
    $blocklist = service(Blocks\Blocklist::class);
    $ranges = [];
    for ($i = 0; $i < 150; $i++) {
      $address = $random();
      $ranges[] = $range = Net\Range::around($address, $address->isV4() ? mt_rand(14, 32) : mt_rand(44, 128));
      $blocklist->block($range, Blocks\Kind::Manual, '', null);
    }
    $result = ['hits' => 0, 'misses' => 0, 'wrong' => []];
    for ($i = 0; $i < 600; $i++) {
      $address = $random();
      $expected = Net\Range::anyContains(array_map('strval', $ranges), $address);
      $result[$expected ? 'hits' : 'misses']++;
      if ($expected !== ($blocklist->find($address) !== null)) { $result['wrong'][] = "$address"; }
    }
    return $result;`);
  assert.deepEqual(wrong, []);
  assert.ok(hits > 50 && misses > 50);
});

test("a forwarded chain is believed from the right, and only from trusted proxies", async () => {
  const client = (ranges, peer, chain) => site.php(php`
    [$ranges, $peer, $chain] = $args;
    return (string) (new Net\Proxies('X-Forwarded-For', $ranges))->client(['REMOTE_ADDR' => $peer, 'HTTP_X_FORWARDED_FOR' => $chain]);`,
  [ranges, peer, chain]);
  const ours = ["10.0.0.0/8", "not a range"];
  assert.equal(await client([], "10.0.0.1", "203.0.113.7"), "10.0.0.1");
  assert.equal(await client(ours, "198.51.100.1", "203.0.113.7"), "198.51.100.1");
  assert.equal(await client(ours, "10.0.0.1", "192.0.2.1, 203.0.113.7:4711, 10.0.0.2"), "203.0.113.7");
  assert.equal(await client(ours, "::ffff:10.0.0.1", "[2001:db8::1]:443"), "2001:db8::1");
  assert.equal(await client(ours, "10.0.0.1", 'proto=https;for="[2001:db8::2]"'), "2001:db8::2");
  assert.equal(await client(ours, "10.0.0.1", "192.0.2.1, unknown"), "10.0.0.1");
});
