// Sites with the add-on, and a fleet's side of its routes.
import assert from "node:assert/strict";
import { generateKeyPairSync, randomBytes, sign } from "node:crypto";
import { beforeEach } from "node:test";
import { useSite } from "./index.mjs";

export const PRO = "repute-pro/repute-pro.php";

export async function activate(site, plugin = PRO) {
  assert.equal(await site.php("return activate_plugin($args, '', is_multisite());", plugin), null);
}

export const deactivate = (site, plugin = PRO) => site.php("deactivate_plugins($args);", plugin);

/** Like `useSite`, with the add-on active. */
export function useProSite(suffix) {
  const site = useSite(suffix);
  beforeEach(() => activate(site));
  return site;
}

/** Gives a function that takes the audit entries made since its last call, as `[event, actor, object, old, new]`. */
export async function audit(site) {
  let last = 0;
  const take = async () => {
    const rows = await site.sql(`SELECT * FROM {audit_log} WHERE id > ${last} ORDER BY id`);
    last = rows.at(-1)?.id ?? last;
    return rows.map((row) => [row.event_type, row.actor, row.object, JSON.parse(row.old_value), JSON.parse(row.new_value)]);
  };
  await take();
  return take;
}

/** An item of the group list. */
export function listed(site, ip, seconds = 86400, more = {}) {
  const time = (offset) => new Date((site.now + offset) * 1000).toISOString();
  return { ip, reporter: "shop", categories: [18], start: time(0), end: time(seconds), ...more };
}

export class FleetKey {
  #pair = generateKeyPairSync("ed25519");
  public = Buffer.from(this.#pair.publicKey.export({ format: "jwk" }).x, "base64url").toString("base64");

  /** `fields` add to the payload, or replace its parts. */
  sign(site, action, fields = {}) {
    const payload = { action, site: site.host, key: this.public, id: randomBytes(16).toString("hex"), issued_at: site.now };
    const body = JSON.stringify({ ...payload, ...fields });
    return { action, body, signature: sign(null, Buffer.from(body), this.#pair.privateKey).toString("base64") };
  }

  call(site, action, fields) {
    return sendToFleet(site.visitor(), this.sign(site, action, fields));
  }
}

export function sendToFleet(visitor, { action, body, signature }, home = "/") {
  const headers = { "Content-Type": "application/json", "X-Repute-Signature": signature };
  return visitor.request("POST", `${home}?rest_route=/repute/v1/fleet/${action}`, { headers, body });
}
