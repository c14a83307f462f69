import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../rig/browser.mjs";
import { php, useSite } from "../rig/index.mjs";

const site = useSite();
const browser = useBrowser(site);
const publish = (content) =>
  site.php(php`wp_insert_post(['post_name' => 'seal', 'post_status' => 'publish', 'post_content' => $args]);`, content);
const fallback = (shortcode) => site.php(php`return wp_strip_all_tags(do_shortcode($args));`, shortcode);
const count = (amounts) => site.php(php`
  foreach ($args as $metric => $amount) { service(Stats\Stats::class)->add(Stats\Metric::from($metric), $amount); }`, amounts);

/** How each shortcode looks in a browser, under a theme that would hide its parts. */
async function show(...shortcodes) {
  site.snippet(php`add_action('wp_head', fn () => print '<style>span, svg { display: none !important }</style>');`);
  await publish(shortcodes.join("\n\n"));
  const page = await browser.open();
  await page.goto("/seal/");
  return page.locator("repute-banner [part=box]").evaluateAll((boxes) => boxes.map((box) => ({
    text: box.innerText.replace(/\s+/g, " ").trim(),
    color: getComputedStyle(box).color,
    background: getComputedStyle(box).backgroundColor,
    icon: box.querySelector("path").getAttribute("d"),
    width: box.offsetWidth,
    height: box.offsetHeight,
  })));
}

test("each statistic counts what it says", async () => {
  await count({ failed_logins: 1000, spam: 2000, reports_sent: 500 });
  await site.php(php`foreach ([null, null, \time() + 60] as $n => $until) {
    service(Blocks\Blocklist::class)->block(cidr("192.0.2.$n"), Blocks\Kind::Manual, '', $until);
  }
  service(Blocks\Whitelist::class)->add(cidr('198.51.100.1'));
  service(Blocks\Whitelist::class)->add(cidr('198.51.100.2'), '', \time() + 60);`);
  site.advance(30 * 86_400);
  await count({ failed_logins: 3, spam: 4, xmlrpc_abuse: 8, reputation_blocks: 16, firewall_hits: 32, reports_sent: 64 });
  for (const [stat, text] of Object.entries({
    attacks_30d: "31 attacks stopped in 30 days",
    attacks_total: "3,031 attacks stopped",
    blocked_active: "2 addresses blocked",
    whitelist_active: "1 trusted address",
    logins_30d: "3 failed logins in 30 days",
    spam_30d: "4 spam messages in 30 days",
    api_reports_30d: "64 reports shared in 30 days",
    reports_total: "564 reports shared",
    nonsense: "3,031 attacks stopped",
  })) assert.equal(await fallback(`[repute_badge stat=${stat}]`), `Protected by Repute: ${text}`);
});

test("the numbers are kept for six hours", async () => {
  assert.match(await fallback("[repute_stat]"), /: 0 attacks/);
  await count({ spam: 5 });
  site.advance(6 * 3600 - 300);
  assert.match(await fallback("[repute_stat]"), /: 0 attacks/);
  site.advance(301);
  assert.match(await fallback("[repute_stat]"), /: 5 attacks/);
});

test("the script is loaded only where it is used", async () => {
  await publish("[repute_badge] [repute_stat]");
  assert.equal((await site.visitor().get("/seal/")).text.match(/src=.[^>]*banner\.js/g).length, 1);
  assert.doesNotMatch((await site.visitor().get("/sample-page/")).text, /banner\.js/);
});

test("the four shapes have their own tones, and each tone its colour, icon and words", async () => {
  const tones = ["protect", "trust", "community", "contributor"];
  const [badge, stat, banner, shield, ...toned] = await show(
    "[repute_badge]", "[repute_stat]", "[repute_banner]", "[repute_shield tone=nonsense]",
    ...tones.map((tone) => `[repute_badge tone=${tone}]`),
  );
  for (const aspect of ["text", "background", "icon"]) {
    assert.equal(new Set(toned.map((look) => look[aspect])).size, 4, aspect);
    assert.deepEqual([badge, stat, banner, shield].map((look) => look[aspect]), [0, 1, 2, 0].map((n) => toned[n][aspect]));
  }
  assert.ok(badge.height < stat.height && stat.height < shield.height && stat.width < banner.width);
});

test("a shortcode on a line of its own stays in a block theme's column, and one in a sentence on its line", async () => {
  await publish("[repute_badge]\n\n[repute_stat]\n\n[repute_shield]\n\n[repute_banner]\n\nSo far [repute_badge]");
  const page = await browser.open();
  await page.goto("/seal/");
  const [badge, stat, shield, banner, inline] = await page.locator("repute-banner [part=box]")
    .evaluateAll((boxes) => boxes.map((box) => box.getBoundingClientRect().toJSON()));
  assert.deepEqual([badge.left, stat.left, shield.left], [banner.left, banner.left, banner.left]);
  assert.ok(badge.width === inline.width && inline.left > banner.left);
});

test("colours and words can be chosen, and nothing else gets in", async () => {
  const [plain, chosen, bare, hostile] = await show(
    "[repute_banner]",
    '[repute_banner color="#123" background="rgb(1, 2, 3)" label="bots &amp; pests" intro="So far"]',
    '[repute_banner label="" intro="" color=black]',
    `[repute_banner color="red;display:none" background="url(/x)" label='" onclick="x' intro="&lt;img src=x&gt;"]`,
  );
  assert.deepEqual([chosen.text, chosen.color, chosen.background], ["So far 0 bots & pests", "rgb(17, 34, 51)", "rgb(1, 2, 3)"]);
  assert.deepEqual([bare.text, bare.color], ["0", "rgb(0, 0, 0)"]);
  assert.deepEqual([hostile.text, hostile.color, hostile.background], ['<img src=x> 0 " onclick="x', plain.color, plain.background]);
});
