import assert from "node:assert/strict";
import { test } from "node:test";
import { signIn } from "../../rig/admin.mjs";
import { php } from "../../rig/index.mjs";
import { audit, FleetKey, sendToFleet, useProSite } from "../../rig/pro.mjs";

const site = useProSite();

test("a network's sites, options, super admins and users are recorded", async () => {
  const taken = await audit(site);
  await site.php(php`
    $id = wp_insert_site(['domain' => $_SERVER['HTTP_HOST'], 'path' => '/new/']);
    update_blog_status($id, 'archived', 1);
    wp_delete_site($id);
    update_site_option('registration', 'all');
    $user = get_user_by('login', 'shopkeeper')->ID;
    grant_super_admin($user);
    revoke_super_admin($user);
    wpmu_delete_user($user);`);
  const entries = (await taken()).map(([event, , object, , after]) => [event, object.replace(site.host, ""), ...Object.values(after)].join(" ").trim());
  assert.deepEqual(entries.slice(0, 7), [
    "site_created /new/", "site_changed /new/ 1", "site_deleted /new/", "setting_changed registration all",
    "user_roles_changed shopkeeper 1", "user_roles_changed shopkeeper 0", "user_deleted shopkeeper",
  ]);
});

test("the network's owner filters the audit log by site, and a site's administrator cannot read it", async () => {
  await site.php("wp_insert_post(['post_title' => 'Sale']);", null, { path: "/shop/" });
  const { rows } = await (await signIn(site)).open("repute-audit", { site: 2 });
  assert.match(rows.join("|"), /^Content created Sale[^|]*\/shop [^|]*$/);
  const shopkeeper = await signIn(site, { user: "shopkeeper", admin: "/shop/wp-admin/" });
  assert.equal((await shopkeeper.open("repute-audit")).status, 403);
});

test("the fleet reaches a network at its main site alone", async () => {
  const key = new FleetKey();
  await site.configure({ fleet_enabled: true, fleet_key: key.public });
  assert.equal((await sendToFleet(site.visitor(), key.sign(site, "read"), "/shop/")).status, 404);
  assert.equal((await key.call(site, "read")).status, 200);
});
