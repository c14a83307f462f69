import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { beforeEach, test } from "node:test";
import { useBrowser } from "../../rig/browser.mjs";
import { php, times } from "../../rig/index.mjs";
import { useProSite } from "../../rig/pro.mjs";

const site = useProSite();
const browser = useBrowser(site);
const ask = (address) => site.visitor(address).post("/wp-json/repute/v1/computation/task", {});
const zeros = (text) => Math.clz32(createHash("sha256").update(text).digest().readUInt32BE());

/** The rig has no TLS, so only the route is told that the site has. */
const pretendHttps = () => site.snippet(php`if (str_contains($_SERVER['REQUEST_URI'], 'computation/task')) { $_SERVER['HTTPS'] = 'on'; }`);

function solve({ task, bits }, fits = (count) => count >= bits) {
  for (let number = 0; ; number++) if (fits(zeros(`${task}:${number}`))) return `${task}:${number}`;
}

let proved;
async function verdict(answer, fields = proved, encoding = "form") {
  const body = { ...fields, ...(answer && { repute_computation: answer }) };
  return (await site.visitor().request("POST", "/wp-admin/admin-ajax.php?action=send", { [encoding]: body })).text;
}

beforeEach(async () => {
  await site.configure({ computation_enabled: true });
  proved = { repute_remark: "", [await site.php(php`return service(Forms\Markup::class)->proofName();`)]: "1" };
  site.snippet(php`
    add_filter('repute_form_proof_adapters', fn ($surfaces) => [...$surfaces, 'contact']);
    add_action('wp_ajax_nopriv_form', fn () => exit(\Repute_Form_Proof::field('contact')));
    add_action('wp_ajax_nopriv_send', function () {
      \Repute_Form_Proof::check('comment');
      exit(\Repute_Form_Proof::check('contact'));
    });`);
});

test("a solved task proves one form, for ten minutes", async () => {
  pretendHttps();
  const [first, second, third] = await times(3, async () => solve((await ask()).json));
  assert.deepEqual((await Promise.all([verdict(first), verdict(first)])).sort(), ["failed", "proved"]);
  site.advance(500);
  assert.equal(await verdict(second, proved, "json"), "proved");
  site.advance(100);
  assert.equal(await verdict(third), "failed");
});

test("no answer, a wrong one or an eased task fails, and other verdicts stay", async () => {
  pretendHttps();
  const { json, headers } = await ask();
  assert.match(headers["cache-control"], /no-store/);
  const eased = `${json.task.replace(".14.", ".0.")}:0`;
  for (const answer of [undefined, "x", eased, solve(json, (count) => count === 13)]) assert.equal(await verdict(answer), "failed");
  assert.equal(await verdict([solve(json)], proved, "json"), "failed");
  assert.deepEqual([await verdict(solve(json), { repute_remark: "" }), await verdict(solve(json), {})], ["failed", "absent"]);
  assert.equal(await verdict(solve(json)), "proved");
});

test("each doubling of a network's requests costs a bit, up to the limit", async () => {
  pretendHttps();
  const bits = async (address) => (await ask(address)).json.bits;
  assert.deepEqual(await times(8, (index) => bits(`192.0.2.${index}`)), [14, 15, 15, 16, 16, 16, 16, 17]);
  await site.sql("UPDATE {attempts} SET hits = 5000 WHERE attempt_type = 'computation_task'");
  assert.deepEqual([await bits("192.0.2.1"), await bits("198.51.100.1")], [22, 14]);
  await site.configure({ computation_bits: 8, computation_max_bits: 12 });
  assert.equal(await bits("192.0.2.1"), 12);
  site.advance(600);
  assert.equal(await bits("192.0.2.1"), 8);
});

test("without HTTPS there is no puzzle, but still a task; switched off there is neither", async () => {
  const { json } = await ask();
  assert.deepEqual([json.bits, await verdict(), await verdict(`${json.task}:0`), await verdict(`${json.task}:1`)], [0, "failed", "proved", "failed"]);
  await site.configure({ computation_enabled: false });
  assert.deepEqual([(await ask()).status, await verdict()], [404, "proved"]);
  assert.doesNotMatch((await site.visitor().get("/hello-world/")).text, /computation/);
});

test("Chromium solves the puzzle for a comment", async () => {
  pretendHttps();
  const page = await browser.open();
  await page.goto("/hello-world/");
  await page.fill("#comment", "A fine post.");
  await page.fill("#author", "Reader");
  await page.fill("#email", "reader@example.org");
  const posted = page.waitForRequest(/wp-comments-post/);
  await Promise.all([page.waitForEvent("load"), page.click("#submit")]);
  assert.ok(zeros((await posted).postDataJSON().repute_computation) >= 14);
  assert.match(await page.textContent("body"), /A fine post/);
});

test("a form that a script sends waits for its answer, gets a new one each time, and goes if there is none", async () => {
  const page = await browser.open();
  await page.goto("/");
  await page.evaluate(async () => {
    const ajax = async (action, body) => (await fetch(`/wp-admin/admin-ajax.php?action=${action}`, { method: "POST", body })).text();
    const form = Object.assign(document.createElement("form"), { innerHTML: await ajax("form") });
    document.body.append(form);
    window.send = () => new Promise((resolve) => {
      form.onsubmit = (event) => (event.preventDefault(), resolve(ajax("send", new FormData(form))));
      form.requestSubmit();
    });
  });
  assert.deepEqual(await times(2, () => page.evaluate(() => window.send())), ["proved", "proved"]);
  await page.route(/computation\/task/, (route) => route.abort());
  assert.equal(await page.evaluate(() => window.send()), "failed");
});
