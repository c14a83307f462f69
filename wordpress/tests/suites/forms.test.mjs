import assert from "node:assert/strict";
import { test } from "node:test";
import { detections, php, statusFor, useSite, whitelist } from "../rig/index.mjs";

const site = useSite();
const TRAP = "repute_remark";
const fieldIn = async (path, visitor = site.visitor()) => (await visitor.get(path)).text.match(/<span hidden.*?<\/span>/)?.[0];
const proved = async (path) => ({ [TRAP]: "", [(await fieldIn(path)).match(/data-repute-proof="(\w+)"/)[1]]: "1" });

let comments = 0;
const comment = (fields, visitor = site.visitor(`198.51.100.${++comments}`)) => visitor.post("/wp-comments-post.php", {
  comment_post_ID: 1, author: "A", email: `a${comments}@example.org`, comment: `Comment ${comments}`, ...fields,
});

/** A plugin's own form at /?contact, which answers with what the three calls give. */
function addContactForm() {
  site.snippet(php`
    add_filter('repute_form_proof_adapters', fn ($surfaces) => [...$surfaces, 'contact']);
    add_action('wp_loaded', function () {
      if (isset($_GET['contact'])) {
        $_SERVER['REQUEST_METHOD'] === 'GET' ? \Repute_Form_Proof::field('contact') : wp_send_json([
          \Repute_Form_Proof::check('contact'), \Repute_Form_Proof::passes('contact'), \Repute_Form_Proof::passes('contact', false),
        ]);
        exit;
      }
    });`);
  return async (fields, visitor = site.visitor()) => (await visitor.post("/?contact", { name: "A", ...fields })).json;
}

test("each verdict passes or not as promised, and only a tripped trap counts, once", async () => {
  const [submit, detected] = [addContactForm(), detections(site)];
  const good = await proved("/?contact");
  assert.deepEqual(await submit(good), ["proved", true, true]);
  assert.deepEqual((await site.visitor().request("POST", "/?contact", { json: good })).json, ["proved", true, true]);
  assert.deepEqual(await submit({ [TRAP]: "" }), ["failed", false, false]);
  assert.deepEqual(await submit({}), ["absent", false, true]);
  assert.deepEqual(detected(), []);
  assert.deepEqual(await submit({ [`${TRAP}[]`]: "" }, site.visitor("192.0.2.1")), ["tripped", false, false]);
  assert.deepEqual(await submit({ ...good, [TRAP]: "0" }), ["tripped", false, false]);
  assert.deepEqual(detected(), ["form_spam", "form_spam"]);
  assert.equal(await statusFor(site.visitor()), 403);
});

test("the markup is the same for everyone at any time, and has no id", async () => {
  const first = await fieldIn("/hello-world/");
  site.advance(90 * 86400);
  assert.equal(await fieldIn("/wp-login.php?action=lostpassword", site.visitor("2001:db8::1")), first);
  assert.match(first, /tabindex="-1"/);
  assert.doesNotMatch(first, / id=/);
});

test("REPUTE_DISABLE_FORM_PROOF prints nothing and passes everything", async () => {
  const submit = addContactForm();
  site.snippet("define('REPUTE_DISABLE_FORM_PROOF', true);");
  assert.equal((await site.visitor().get("/?contact")).text, "");
  assert.deepEqual((await submit({ [TRAP]: "spam" })).slice(1), [true, true]);
  assert.equal((await comment({ [TRAP]: "spam" })).status, 302);
});

test("report-only mode and the whitelist pass a form without changing its verdict", async () => {
  const submit = addContactForm();
  await whitelist(site, "192.0.2.1");
  assert.deepEqual(await submit({ [TRAP]: "x" }, site.visitor("192.0.2.1")), ["tripped", true, true]);
  await site.configure({ report_only: true });
  assert.deepEqual(await submit({ [TRAP]: "x" }), ["tripped", true, true]);
});

test("repute_form_proof_accepted can turn proved into failed, and nothing into proved", async () => {
  const submit = addContactForm();
  site.snippet("add_filter('repute_form_proof_accepted', fn ($accepted, $surface) => $surface === 'contact' && isset($_POST['solved']), 10, 2);");
  assert.equal((await submit(await proved("/?contact")))[0], "failed");
  assert.equal((await submit({ solved: 1 }))[0], "absent");
});

test("comments without the field pass for a day, and then are told why not", async () => {
  const good = await proved("/hello-world/");
  assert.equal((await comment({})).status, 302);
  assert.match((await comment({ [TRAP]: "" })).text, /needs JavaScript/);
  site.advance(86400);
  const refused = await comment({});
  assert.equal(refused.status, 403);
  assert.match(refused.text, /Reload the page/);
  assert.equal((await comment(good)).status, 302);

  site.snippet("add_filter('repute_form_proof_adapters', fn ($surfaces) => array_diff($surfaces, ['comment']));");
  assert.equal(await fieldIn("/hello-world/"), undefined);
  assert.equal((await comment({})).status, 302);
});

test("sign-up turns strict only once its field has been shown; lost password never does", async () => {
  await site.php("update_option('users_can_register', 1);");
  site.advance(86400);
  const signUp = async (name, fields) =>
    (await site.visitor().post("/wp-login.php?action=register", { user_login: name, user_email: `${name}@example.org`, ...fields })).status;
  assert.equal(await signUp("first"), 302);
  const good = await proved("/wp-login.php?action=register");
  assert.deepEqual([await signUp("second"), await signUp("second", good)], [200, 302]);

  await fieldIn("/wp-login.php?action=lostpassword");
  const reset = (fields) => site.visitor().post("/wp-login.php?action=lostpassword", { user_login: "editor", ...fields });
  assert.equal((await reset()).status, 302);
  assert.match((await reset({ [TRAP]: "" })).text, /needs JavaScript/);
});
