import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { php, startStandIn, useSite } from "../../rig/index.mjs";

const site = useSite();

/** Calls an exporter or eraser where WordPress does, in admin-ajax.php. */
async function call(kind, email, page = 1) {
  const { json } = await site.visitor().post("/wp-admin/admin-ajax.php", { action: "privacy", kind, email, page });
  return json;
}

test("a person's log rows are exported page by page, and erased", async () => {
  site.snippet(php`add_action('wp_ajax_nopriv_privacy', fn () => wp_send_json(
    apply_filters("wp_privacy_personal_data_$_POST[kind]", [])['repute-log']['callback']($_POST['email'], (int) $_POST['page'])));`);
  const email = await site.php(php`$log = service(Log\Log::class); $user = get_user_by('login', 'editor');
    $log->add('wrong_password', address('192.0.2.1'), details: ['user' => '<a href=x>'], userId: $user->ID);
    foreach (range(1, 200) as $n) { $log->add('wrong_password', address("198.51.100.$n"), userId: $user->ID); }
    $log->add('wrong_password', address('192.0.2.2'), userId: 1);
    return $user->user_email;`);
  const [first, second] = [await call("exporters", email), await call("exporters", email, 2)];
  assert.deepEqual([first.data.length, first.done, second.data.length, second.done], [200, false, 1, true]);
  assert.deepEqual(first.data[0].data.slice(1).map(({ value }) => value), ["Wrong password", "192.0.2.1", "&lt;a href=x&gt;"]);
  assert.deepEqual(await call("exporters", "nobody@example.org"), { data: [], done: true });
  assert.equal((await call("erasers", "nobody@example.org")).items_removed, false);

  assert.equal((await call("erasers", email)).items_removed, true);
  assert.deepEqual((await call("exporters", email)).data, []);
  const left = await site.sql("SELECT DISTINCT address, details FROM {logs} ORDER BY address");
  assert.deepEqual(left.map(Object.values), [["192.0.2.0/24", "[]"], ["192.0.2.2", "[]"], ["198.51.100.0/24", "[]"]]);
});

test("the policy text follows the settings", async (t) => {
  const owner = await signIn(site);
  const guide = async () => (await owner.visitor.get("/wp-admin/options-privacy.php?tab=policyguide")).text;
  assert.match(await guide(), /anonymised after 7 days and deleted after 30.*None of this is sent/s);
  const server = await startStandIn(t, () => ({}));
  await site.configure({ ...server.settings, log_days: 14, log_user_agents: true });
  assert.match(await guide(), new RegExp(`names the browser.*deleted after 14.*service at ${server.url}.*We report`, "s"));
});
