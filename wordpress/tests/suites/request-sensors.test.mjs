import assert from "node:assert/strict";
import { test } from "node:test";
import { detections, php, startStandIn, statusFor, times, useSite } from "../rig/index.mjs";

const site = useSite();
const get = (path, headers) => site.visitor().get(path, { headers });
const appendTo = (filter, item) => site.snippet(`add_filter('${filter}', fn ($list) => [...$list, '${item}']);`);

test("twelve misses are a scan; images, styles, scripts, moved pages and signed-in users are not", async () => {
  const detected = detections(site);
  const member = site.visitor();
  await member.logIn("subscriber");
  await member.get("/missing");
  for (const path of ["/a.png", "/a.css?ver=1", "/a.js", "/app.js.map", "/apple-touch-icon.PNG", "/.well-known/x"]) await get(path);
  assert.equal((await get("/2020/hello-world/")).status, 301);
  await times(11, (index) => get(`/missing-${index}`));
  assert.deepEqual(detected(), []);
  await get("/missing.php");
  assert.deepEqual(detected(), ["scan_404"]);
  assert.equal(await statusFor(site.visitor()), 403);
});

test("a probe path blocks at once, however it is written", async () => {
  appendTo("repute_scan_paths", "/own-probe");
  for (const [index, path] of ["/.env", "//app/%2eENV", "/.git/config", "/own-probe?x"].entries()) {
    const visitor = site.visitor(`198.51.100.${index + 1}`);
    await visitor.get(path);
    assert.equal(await statusFor(visitor), 403, path);
  }
  await get("/%252eenv");
  await get("/?s=/.env");
  assert.equal(await statusFor(site.visitor()), 200);
});

test("a probe is seen with plain permalinks too", async () => {
  await site.php("update_option('permalink_structure', ''); delete_option('rewrite_rules');");
  await get("/.env");
  assert.equal((await get("/")).status, 403);
});

test("a decoy is refused and detected, but blocks nobody", async () => {
  appendTo("repute_decoy_paths", "/own-bait.zip");
  const [detected, denied] = [detections(site), site.spy("repute_access_denied")];
  for (const path of ["/backup.zip", "//Dump%2esql?x=1", "/own-bait.zip"]) assert.equal((await get(path)).status, 403, path);
  assert.deepEqual(detected(), Array(3).fill("decoy_hit"));
  assert.deepEqual(denied()[0], ["203.0.113.7", "decoy"]);
  assert.equal((await get("/downloads/backup.zip")).status, 404);
});

test("what another site's page or an image in a post provokes is refused, but not held against the reader", async () => {
  const detected = detections(site);
  const images = ["http://example.com/", `${site.url}/forum/`].map((Referer) => ({ Referer, Accept: "image/webp,*/*" }));
  for (const headers of [{ "Sec-Fetch-Site": "cross-site" }, ...images]) {
    assert.equal((await get("/.env", headers)).status, 404);
    assert.equal((await get("/backup.zip", headers)).status, 403);
    assert.equal((await get("/?file=../../../etc/passwd", headers)).status, 403);
  }
  assert.deepEqual(detected(), []);
  await times(5, () => site.visitor("203.0.113.7", { "Sec-Fetch-Site": "cross-site" }).logIn("admin", "wrong"));
  assert.deepEqual(detected(), ["failed_login"]);
});

test("a script that poses as a misled browser is paused, each time for five minutes, and never reported", async (t) => {
  await site.configure((await startStandIn(t, () => ({}))).settings);
  const poser = site.visitor("203.0.113.7", { "Sec-Fetch-Site": "cross-site" });
  for (let round = 0; round < 2; round++) {
    await times(20, () => poser.get("/?file=../wp-config.php"));
    assert.equal(await statusFor(poser), 200);
    await poser.get("/?file=../wp-config.php");
    assert.equal(await statusFor(poser), 403);
    site.advance(301);
  }
  assert.equal(await statusFor(poser), 200);
  assert.deepEqual(await site.sql("SELECT * FROM {api_queue}"), []);
});

test("a page that embeds a sensitive route does not use up its reader's limit", async () => {
  await site.configure({ rest_sensitive_threshold: 2 });
  await times(3, () => get("/wp-json/wp/v2/comments", { "Sec-Fetch-Site": "cross-site" }));
  assert.equal(await statusFor(site.visitor()), 200);
});

test("accounts that a payment service's callback makes are no sign-ups", async () => {
  site.snippet("add_action('do_robots', fn () => isset($_GET['paid']) && wp_create_user('buyer' . $_GET['paid'], 'x'));");
  await times(3, (index) => site.visitor().request("POST", `/robots.txt?paid=${index}`, { json: { type: "paid" } }));
  assert.equal((await site.sql("SELECT ID FROM wp_users WHERE user_login LIKE 'buyer%'")).length, 3);
  assert.equal(await statusFor(site.visitor()), 200);
});

test("anonymous REST bursts are detected; bypassed routes and signed-in users are free", async () => {
  await site.configure({ rest_abuse_threshold: 3 });
  appendTo("repute_rest_bypass_routes", "/wp/v2/tags");
  const detected = detections(site);
  const editor = site.visitor();
  await editor.logIn("editor");
  const nonce = (await editor.get("/wp-admin/admin-ajax.php?action=rest-nonce")).text;
  await times(4, () => editor.get("/wp-json/wp/v2/types", { headers: { "X-WP-Nonce": nonce } }));
  await times(4, () => get("/wp-json/wp/v2/tags"));
  await get("/wp-json/wp/v2/posts?_embed");
  await get("/wp-json/wp/v2/tags?rest_route=/wp/v2/types");
  assert.deepEqual(detected(), []);
  await get("/wp-json/wp/v2/types?x=/wp/v2/tags");
  assert.deepEqual(detected(), ["rest_abuse"]);
});

test("a sensitive route is known in any letter case, from a form body, and inside a batch", async () => {
  await site.configure({ rest_sensitive_threshold: 4 });
  appendTo("repute_rest_sensitive_routes", "/wp/v2/pages");
  const detected = detections(site);
  await get("/wp-json/WP/v2/Comments");
  await site.visitor().post("/", { rest_route: "/wp/v2/comments" });
  await get("/wp-json/wp/v2/types");
  assert.deepEqual(detected(), []);
  await site.visitor().request("POST", "/wp-json/batch/v1", { json: { requests: Array(2).fill({ path: "/wp/v2/pages" }) } });
  assert.deepEqual(detected(), ["rest_abuse"]);
});

test("user names are hidden from strangers, and the fifth look for them blocks", async () => {
  assert.equal((await get("/author/admin/")).status, 200);
  assert.doesNotMatch((await get("/wp-sitemap.xml")).text, /users/);
  const embed = await get(`/wp-json/oembed/1.0/embed?url=${site.url}/hello-world/`);
  assert.deepEqual([embed.json.title, embed.json.author_name], ["Hello world!", undefined]);
  const looks = ["/?author=1", "/?author=1&feed=rss2", "/wp-json/wp/v2/USERS", "/?rest_route=/wp/v2/users/1", "/wp-sitemap-users-1.xml"];
  for (const path of looks) {
    const { status, text } = await get(path);
    assert.ok([401, 404].includes(status) && !text.includes("author/admin"), `${path} gave ${status}`);
  }
  assert.equal(await statusFor(site.visitor()), 403);
});

test("with hide_users off the names are public again", async () => {
  await site.configure({ hide_users: false });
  assert.match((await get("/?author=1")).headers.location, /author\/admin/);
  assert.equal((await get("/wp-json/wp/v2/users")).json[0].slug, "admin");
});

test("comments judged spam count against the address behind the proxy", async () => {
  await site.configure({ trusted_proxies: "10.0.0.1", comment_spam_threshold: 2 });
  site.snippet("add_filter('pre_comment_approved', fn () => 'spam'); add_filter('wp_is_comment_flood', '__return_false', 99);");
  const detected = site.spy("repute_threshold_exceeded");
  const visitor = site.visitor("10.0.0.1", { "X-Forwarded-For": "203.0.113.7" });
  await times(2, (index) => visitor.post("/wp-comments-post.php", { comment_post_ID: 1, author: "A", email: "a@example.org", comment: `Buy ${index}` }));
  assert.deepEqual(detected().map((call) => call.slice(0, 2)), [["203.0.113.7", "comment_spam"]]);
});

test("the third sign-up blocks; a throwaway address is logged, or refused on request", async () => {
  await site.php("update_option('users_can_register', 1);");
  const signUp = (name, domain, visitor = site.visitor()) =>
    visitor.post("/wp-login.php?action=register", { user_login: name, user_email: `${name}@${domain}` });
  const answers = await times(4, (index) => signUp(`new${index}`, index ? "example.org" : "eu.Mailinator.com"));
  assert.deepEqual(answers.map((answer) => answer.status), [302, 302, 302, 403]);
  assert.equal((await site.sql("SELECT * FROM {logs} WHERE event_type = 'throwaway_mail'")).length, 1);
  await site.configure({ throwaway_mail_action: "refuse" });
  assert.match((await signUp("late", "mailinator.com", site.visitor("198.51.100.1"))).text, /permanent e-mail address/);
});

test("hostile text is stored as text, and repeats share a row", async () => {
  await site.configure({ log_user_agents: true, auto_block: false });
  await times(6, () => get("/%27%22%ff%0a{logs}%3f/.env", { "User-Agent": "'; {logs} ? %s" }));
  const rows = await site.sql("SELECT * FROM {logs}");
  assert.ok(rows.length <= 2, "one row for each minute");
  assert.equal(rows.reduce((sum, row) => sum + +row.occurrences, 0), 6);
  assert.deepEqual(JSON.parse(rows[0].details), { path: "/'\"\ufffd {logs}?/.env", count: 1, threshold: 1, user_agent: "'; {logs} ? %s" });
});

test("the log is anonymised after 7 days and deleted after 30, and the totals stay", async () => {
  await site.visitor("203.0.113.7", { Referer: "http://example.com/" }).logIn("admin", "wrong");
  const after = async (days) => {
    site.advance(days * 86400);
    await site.runJob("clean_up");
    return site.sql("SELECT address, user_id, details FROM {logs}");
  };
  assert.deepEqual(await after(6), [{ address: "203.0.113.7", user_id: "1", details: '{"user":"admin"}' }]);
  assert.deepEqual(await after(2), [{ address: "203.0.113.0/24", user_id: "0", details: "[]" }]);
  assert.deepEqual(await after(23), []);
  assert.deepEqual(await site.sql("SELECT * FROM {attempts}"), []);
  assert.equal(await site.php(php`return service(Stats\Stats::class)->total(Stats\Metric::ATTACKS);`), 1);
});
