import assert from "node:assert/strict";
import { test } from "node:test";
import { ACCOUNT_PAGE, answer, enrolApp, followChallenge, openChallenge, press } from "../../rig/factor.mjs";
import { PASSWORD, useSite } from "../../rig/index.mjs";

const site = useSite();
const STRICT = { "2fa_enabled": true, "2fa_grace_days": 0, "2fa_skips": 0 };

async function getsIn(name) {
  const visitor = site.visitor();
  await visitor.logIn(name);
  return visitor.isLoggedIn;
}

test("super admins need a factor whatever the roles say, and a role on any site counts on all", async () => {
  await site.configure({ ...STRICT, "2fa_roles": [] });
  assert.deepEqual([await getsIn("admin"), await getsIn("shopkeeper")], [false, true]);
  await site.configure({ "2fa_roles": ["administrator"] });
  assert.match((await openChallenge(site.visitor(), "shopkeeper")).text, /Set up a second factor/);
});

test("a member of one site uses the account page of another, and cannot act on anyone else there", async () => {
  await enrolApp(site);
  const keeper = site.visitor();
  await keeper.logIn("shopkeeper", PASSWORD, "/shop/wp-login.php");
  const page = await keeper.get(ACCOUNT_PAGE);
  assert.equal((await press(keeper, page, "reset", { user_id: 1 })).status, 403);
  assert.match((await press(keeper, page, "begin:totp")).text, /otpauth/);
});

test("a site's administrator can add required roles, and not take the network's away", async () => {
  const app = await enrolApp(site, "shopkeeper", { ...STRICT, "2fa_roles": ["editor"] });
  await site.php("foreach (['editor' => 'editor', 'subscriber' => 'author'] as $name => $role) { add_user_to_blog(2, get_user_by('login', $name)->ID, $role); }");
  const keeper = site.visitor();
  const page = await followChallenge(keeper, await keeper.logIn("shopkeeper", PASSWORD, "/shop/wp-login.php"));
  assert.match((await answer(keeper, page, app.code())).headers.location, /\/shop\//);
  assert.equal(await getsIn("subscriber"), true);

  const { text } = await keeper.get("/shop/wp-admin/options-general.php");
  assert.match(text, /value="editor" checked disabled/);
  await keeper.post("/shop/wp-admin/options.php", {
    option_page: "general",
    action: "update",
    _wpnonce: text.match(/name="_wpnonce" value="(\w+)"/)[1],
    "repute_2fa_site_roles[]": "author",
  });
  assert.deepEqual([await getsIn("subscriber"), await getsIn("editor")], [false, false]);
});
