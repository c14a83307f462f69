import assert from "node:assert/strict";
import { test } from "node:test";
import { useBrowser } from "../rig/browser.mjs";
import { detections, PASSWORD, php, statusFor, useSite } from "../rig/index.mjs";

const site = useSite();
const browser = useBrowser(site);

async function comment(options) {
  const page = await browser.open(options);
  await page.goto("/hello-world/");
  assert.equal(await page.locator("[name=repute_remark]").isVisible(), false);
  await page.fill("#comment", "A fine post.");
  await page.fill("#author", "Reader");
  await page.fill("#email", "reader@example.org");
  await Promise.all([page.waitForEvent("load"), page.press("#email", "Enter")]);
  return page.textContent("body");
}

test("a browser's comment passes the strict check, and without JavaScript it is told why not", async () => {
  site.advance(86400);
  assert.match(await comment({ javaScriptEnabled: false }), /needs JavaScript/);
  assert.match(await comment(), /A fine post/);
});

test("a form that is inserted after the page has loaded is proved too", async () => {
  site.snippet(php`
    add_filter('repute_form_proof_adapters', fn () => ['late']);
    add_action('wp_ajax_nopriv_form', fn () => exit(\Repute_Form_Proof::field('late')));
    add_action('wp_ajax_nopriv_send', fn () => exit(\Repute_Form_Proof::check('late')));`);
  const page = await browser.open();
  await page.goto("/");
  assert.equal(await page.evaluate(async () => {
    const ajax = async (action, body) => (await fetch(`/wp-admin/admin-ajax.php?action=${action}`, { method: "POST", body })).text();
    const form = Object.assign(document.createElement("form"), { innerHTML: await ajax("form") });
    document.body.append(form);
    await new Promise((resolve) => setTimeout(resolve));
    return ajax("send", new FormData(form));
  }), "proved");
});

test("a page on another site cannot get its reader blocked", async () => {
  const detected = detections(site);
  const page = await browser.open();
  const images = ["/.env", "/backup.zip", "/?f=../wp-config.php"].map((path) => `<img src="${site.url}${path}">`);
  const denied = site.spy("repute_access_denied");
  await page.route("http://other.localhost/", (route) => route.fulfill({ contentType: "text/html", body: images.join("") }));
  await page.context().grantPermissions(["local-network-access"]);
  await page.goto("http://other.localhost/");
  assert.equal(denied().length, 2);
  assert.deepEqual(detected(), []);
  assert.equal(await statusFor(site.visitor()), 200);
});

test("signing in and out works at the hidden address", async () => {
  await site.configure({ hide_login_enabled: true, hide_login_slug: "side-door" });
  const page = await browser.open();
  await page.goto("/side-door");
  // The page moves the focus to this field a moment after it has loaded.
  await page.waitForSelector("#user_login:focus");
  await page.fill("#user_login", "subscriber");
  await page.fill("#user_pass", PASSWORD);
  await page.click("#wp-submit");
  await page.waitForURL(/profile\.php/);
  await page.goto(await page.getAttribute("#wp-admin-bar-logout a", "href"));
  assert.match(page.url(), /side-door\/\?loggedout=true/);
});
