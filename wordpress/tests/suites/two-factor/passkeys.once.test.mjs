import assert from "node:assert/strict";
import { test } from "node:test";
import { ACCOUNT_PAGE, passkeyOptions, press, restChallenge, restVerify } from "../../rig/factor.mjs";
import { useSite } from "../../rig/index.mjs";
import { cbor, SoftKey } from "../../rig/passkey.mjs";

const site = useSite();

/** Gives `register(key, lies)`, which says whether the account page took the key. */
async function openAccount(name = "editor") {
  await site.configure({ "2fa_enabled": true, "2fa_brute_force_enabled": false });
  const visitor = site.visitor();
  await visitor.logIn(name);
  let page = await visitor.get(ACCOUNT_PAGE);
  return async (key, lies) => {
    if (!page.text.includes("data-passkey")) page = await press(visitor, page, "begin:webauthn");
    page = await press(visitor, page, "finish:webauthn", { repute_answer: key.create(passkeyOptions(page), lies) });
    assert.equal(page.status, 200);
    return page.text.includes("The method is active");
  };
}

async function enrolKey(kind, name) {
  const key = new SoftKey(site, kind);
  assert.ok(await (await openAccount(name))(key));
  return key;
}

/** Gives "accepted", or the check that the log blames. */
async function logIn(respond) {
  await site.sql("DELETE FROM {logs}");
  const visitor = site.visitor();
  const { token, webauthn } = (await restChallenge(visitor, "editor")).json;
  const { status } = await restVerify(visitor, token, "webauthn", await respond(webauthn));
  assert.equal(status, visitor.isLoggedIn ? 200 : 401);
  const [entry] = await site.sql("SELECT details FROM {logs} WHERE event_type = '2fa_passkey_rejected'");
  return visitor.isLoggedIn ? "accepted" : JSON.parse(entry.details).kind;
}

for (const kind of ["ES256", "RS256", "Ed25519"]) {
  test(`an ${kind} key signs in, and another key's signature does not`, async () => {
    const key = await enrolKey(kind);
    assert.equal(await logIn((options) => key.get(options)), "accepted");
    for (const signer of [new SoftKey(site, kind), new SoftKey(site, kind === "ES256" ? "Ed25519" : "ES256")]) {
      assert.equal(await logIn((options) => key.get(options, { signer })), "signature");
    }
  });
}

test("each check refuses an answer that is otherwise good", async () => {
  const [key, strangers] = [await enrolKey(), await enrolKey("ES256", "subscriber")];
  for (const [check, lies] of [
    ["origin", { origin: "https://example.org" }],
    ["origin", { origin: site.url.replace(/\d+$/, "1") }],
    ["origin", { crossOrigin: true }],
    ["relying_party", { rpId: "example.org" }],
    ["type", { type: "webauthn.create" }],
    ["presence", { flags: 0x04 }],
    ["challenge", { challenge: "AAAA" }],
    ["owner", { userHandle: Buffer.from("someone else") }],
    ["cbor", { flags: 0x81 }],
  ]) {
    assert.equal(await logIn((options) => key.get(options, lies)), check);
  }
  assert.equal(await logIn((options) => strangers.get(options)), "owner");
  for (const text of ["{", "7", '{"response":{"clientDataJSON":[]}}']) assert.equal(await logIn(() => text), "encoding");
});

test("an answer is good once and for 5 minutes", async () => {
  const key = await enrolKey();
  let used;
  assert.equal(await logIn((options) => (used = key.get(options))), "accepted");
  assert.equal(await logIn(() => used), "challenge");
  const old = (await restChallenge(site.visitor(), "editor")).json.webauthn;
  site.advance(301);
  assert.equal(await logIn(() => key.get(old)), "challenge");
});

test("the counter must grow, unless it stays zero", async () => {
  const key = await enrolKey();
  for (const [counter, result] of [[0, "accepted"], [5, "accepted"], [5, "counter"], [4, "counter"], [0, "counter"], [6, "accepted"]]) {
    assert.equal(await logIn((options) => key.get(options, { counter })), result);
  }
});

test("registration refuses malformed CBOR, unfit keys and another origin", async () => {
  const register = await openAccount();
  const key = new SoftKey(site);
  const bytes = (hex) => () => Buffer.from(hex, "hex");
  const withEntry = (hex) => (good) => Buffer.concat([Buffer.from([0xa4]), good.subarray(1), cbor("x"), bytes(hex)()]);
  const changed = (label, value) => key.cose.map((pair) => (pair[0] === label ? [label, value] : pair));
  for (const lies of [
    { spoil: (good) => good.subarray(0, -1) },
    { spoil: (good) => Buffer.concat([good, Buffer.from([0])]) },
    { spoil: withEntry(`${"81".repeat(5000)}00`) },
    { spoil: withEntry("9affffffff") },
    { spoil: withEntry("5bffffffffffffffff") },
    { spoil: withEntry("a201010101") },
    { spoil: withEntry("a18000") },
    { spoil: bytes("bf") },
    { cose: changed(3, -257) },
    { cose: changed(3, -65535) },
    { cose: changed(-3, Buffer.alloc(32, 1)) },
    { origin: "https://example.org" },
  ]) {
    assert.equal(await register(key, lies), false);
  }
  assert.ok(await register(key, { spoil: withEntry("8100") }));
  assert.equal(await register(key), false);
});

test("the three filters set the relying party, the origins and user verification", async () => {
  site.snippet(`
    add_filter('repute_webauthn_rp_id', fn () => 'example.org');
    add_filter('repute_webauthn_allowed_origins', fn ($origins) => [...$origins, 'https://shop.example.org']);`);
  const key = await enrolKey();
  const answering = (lies) => logIn((options) => key.get(options, { rpId: "example.org", ...lies }));
  assert.equal(await answering({ origin: "https://shop.example.org" }), "accepted");
  site.snippet("add_filter('repute_webauthn_user_verification', fn () => 'required');");
  assert.equal(await answering({ flags: 0x01 }), "verification");
  assert.equal(await answering({ flags: 0x05 }), "accepted");
  site.snippet("add_filter('repute_webauthn_rp_id', fn () => 'moved.example.org', 20);");
  assert.deepEqual((await restChallenge(site.visitor(), "editor")).json.methods, ["recovery"]);
});
