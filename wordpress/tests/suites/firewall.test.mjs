import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setUpGuard } from "../rig/guard.mjs";
import { applicationPassword, detections, PASSWORD, php, statusFor, times, useSite, whitelist } from "../rig/index.mjs";
import { call } from "../rig/xmlrpc.mjs";

const site = useSite();
const SQL = encodeURIComponent("1 union select 1,2");
const SCRIPT = encodeURIComponent("<script>alert(1)</script>");
const SAMPLE = "<pre>' OR 1=1 UNION SELECT 1,2</pre><script>alert(1)</script> eval($_POST['x']);";
const status = async (path) => (await site.visitor().get(path)).status;
const except = (...scope) => site.php(php`return service(Firewall\Exceptions::class)->add(...$args);`, scope);
const exceptFromLog = () => site.php(php`
  $entry = service(Log\Log::class)->page(new Storage\Listing(), eventType: 'access_denied')->items[0];
  return service(Firewall\Exceptions::class)->addFor($entry);`);

test("SQL and script take three hits to block, a traversal one", async () => {
  await times(2, () => status(`/?s=${SQL}`));
  assert.equal(await statusFor(site.visitor()), 200);
  await status(`/?s=${SCRIPT}`);
  assert.equal(await statusFor(site.visitor()), 403);
  const other = site.visitor("198.51.100.1");
  await other.get("/?file=../wp-config.php");
  assert.equal(await statusFor(other), 403);
});

test("a comment that quotes a backdoor is refused, but does not block at once", async () => {
  assert.equal((await site.visitor().post("/wp-comments-post.php", { comment: "I found eval($_POST['x']) there" })).status, 403);
  assert.equal(await statusFor(site.visitor()), 200);
});

test("an editor's tab that sends a draft after the session has ended does not get the address blocked", async () => {
  const editor = site.visitor();
  await editor.logIn("editor");
  await site.php(php`\WP_Session_Tokens::destroy_all_for_all_users();`);
  const answers = await times(4, () => editor.post("/wp-admin/admin-ajax.php", { action: "heartbeat", content: SAMPLE }));
  assert.deepEqual(answers.map(({ json }) => json.data.context), Array(4).fill("waf"));
  assert.equal(await statusFor(site.visitor()), 200);
});

test("an attack on XML-RPC is refused in another plugin's method, and in a body that is not XML", async () => {
  await site.configure({ auto_block: false });
  site.snippet(php`function add_note($text) { return "added $text"; }
    add_filter('xmlrpc_methods', fn ($methods) => [...$methods, 'notes.add' => 'Repute\add_note']);`);
  const add = (text, address) => call(site.visitor(address), "notes.add", text);
  assert.match((await add("milk")).text, /added milk/);
  assert.equal((await add(SAMPLE)).status, 403);
  assert.equal((await site.visitor().request("POST", "/xmlrpc.php", { json: { text: SAMPLE } })).status, 403);
  await whitelist(site, "198.51.100.1");
  assert.match((await add(SAMPLE, "198.51.100.1")).text, /added .*UNION/);
});

test("an editor's odd search is refused, but not held against the address", async () => {
  const detected = detections(site);
  const editor = site.visitor();
  await editor.logIn("editor");
  assert.equal((await editor.get("/wp-admin/edit.php?s=../wp-config.php")).status, 403);
  assert.deepEqual(detected(), []);
});

test("an exception needs a known group and a proper path", async () => {
  for (const [scope, message] of [[[], /Name a rule/], [["", "sql"], /no such group/], [["", "", "shop"], /starts with a slash/]]) {
    await assert.rejects(except(...scope), message);
  }
  site.takeErrors();
});

for (const layer of ["engine", "guard"]) {
  describe(layer, () => {
    const prepare = () => layer === "guard" ? setUpGuard(site, { auto_block: false }) : site.configure({ auto_block: false });

    test("a log row becomes an exception for its rule and path alone", async () => {
      await prepare();
      assert.equal(await status(`/sample-page/?q=${SQL}`), 403);
      if (layer === "guard") await site.runJob("sync_guard");
      const id = await exceptFromLog();
      assert.equal(await status(`/sample-page/?q=${SQL}`), 200);
      assert.equal(await status(`/sample-page/?q=${SQL}&r=${SCRIPT}`), 403, "an excepted match must not end the scan");
      assert.equal(await status(`/hello-world/?q=${SQL}&r=/sample-page/`), 403);
      assert.equal(await status(`/sample-page/../wp-login.php?q=${SQL}`), 403);
      await site.php(php`service(Firewall\Exceptions::class)->remove($args);`, id);
      assert.equal(await status(`/sample-page/?q=${SQL}`), 403);
    });

    test("the exception from a row of the front page covers that page, and not the site", async () => {
      await prepare();
      await status(`/?q=${SQL}`);
      if (layer === "guard") await site.runJob("sync_guard");
      await exceptFromLog();
      assert.deepEqual([await status(`/?q=${SQL}`), await status(`/wp-admin/admin-ajax.php?q=${SQL}`)], [200, 403]);
    });

    test("a backdoor typed into the site's own search box takes three hits to block", async () => {
      if (layer === "guard") await setUpGuard(site);
      const statuses = await times(3, async () => {
        await site.visitor().get("/?s=eval(base64_decode('", { headers: { Referer: `${site.url}/` } });
        if (layer === "guard") await site.runJob("sync_guard");
        return statusFor(site.visitor());
      });
      assert.deepEqual(statuses, [200, 200, 403]);
    });

    test("a group or a path can be excepted as a whole", async () => {
      await prepare();
      await except("", "script_injection");
      await except("", "", "/robots");
      assert.deepEqual([await status(`/?s=${SCRIPT}`), await status(`/robots.txt?s=${SQL}`), await status(`/?s=${SQL}`)], [200, 200, 403]);
    });

    test("repute_waf_bypass_routes matches only the start of the route that is dispatched", async () => {
      site.snippet("add_filter('repute_waf_bypass_routes', fn () => ['/wp/v2/tags']);");
      await prepare();
      for (const path of ["/wp-json/wp/v2/tags?", "/wp-json/WP/V2/tags?", "/?rest_route=/wp/v2/tags&"]) {
        assert.equal(await status(`${path}search=${SQL}`), 200, path);
      }
      for (const path of [
        "/wp-json/wp/v2/posts?x=/wp/v2/tags&", "/wp-json/x/wp/v2/tags?", "/wp-json/wp/v2/tags?rest_route=/wp/v2/posts&",
        "/wp-json/wp/v2/tags?rest_route=&", "/WP-JSON/wp/v2/tags?", "/wp-login.php?rest_route=/wp/v2/tags&",
        "/wp-admin/admin-ajax.php?rest_route=/wp/v2/tags&",
      ]) {
        assert.equal(await status(`${path}search=${SQL}`), 403, path);
      }
      assert.equal((await site.visitor().post("/wp-json/wp/v2/tags", { rest_route: "/wp/v2/posts", x: SAMPLE })).status, 403);
    });

    test("a broken rule is skipped, and a site's own rule applies", async () => {
      site.snippet(`add_filter('repute_waf_rules', fn ($rules) => [
        'broken' => ['group' => 'scanner', 'targets' => ['query'], 'pattern' => '~(~'], 'shapeless' => 1,
        'own' => ['group' => 'scanner', 'targets' => ['query'], 'pattern' => '~forbidden~'], ...$rules]);`);
      await prepare();
      assert.deepEqual([await status("/?s=x"), await status("/?s=forbidden"), await status(`/?s=${SQL}`)], [200, 403, 403]);
    });

    test("editors save code samples by cookie, application password and XML-RPC; others cannot", async () => {
      await prepare();
      const post = (visitor, headers) => visitor.request("POST", "/wp-json/wp/v2/posts", { json: { content: SAMPLE }, headers });
      const [editor, subscriber, forger] = [site.visitor(), site.visitor(), site.visitor()];
      await editor.logIn("editor");
      await subscriber.logIn("subscriber");
      forger.cookies.set("wordpress_logged_in_x", "admin");
      const nonce = (await editor.get("/wp-admin/admin-ajax.php?action=rest-nonce")).text;
      assert.equal((await post(editor, { "X-WP-Nonce": nonce })).status, 201);
      assert.equal((await post(site.visitor(), await applicationPassword(site, "editor"))).status, 201);
      assert.match((await call(site.visitor(), "wp.newPost", 1, "editor", PASSWORD, { post_content: SAMPLE })).text, /<string>\d+</);

      for (const answer of [await post(subscriber), await post(forger), await post(site.visitor(), { Authorization: "Bearer x" })]) {
        assert.equal(answer.json.code, "repute_access_denied");
      }
      assert.equal((await call(site.visitor(), "wp.editProfile", 1, "subscriber", PASSWORD, { bio: SAMPLE })).status, 403);
    });

    test("a password full of symbols signs in", async () => {
      await prepare();
      const password = "<script>a()</script>|wget http://x ${IFS}%00../../../";
      await site.php("wp_set_password($args, 1);", password);
      const visitor = site.visitor();
      await visitor.logIn("admin", password);
      assert.ok(visitor.isLoggedIn);
    });
  });
}
