// Every page that a link leads to, without data and with it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { crawl } from "./inspect.mjs";
import { openPage, signInByLink, startRepute } from "./rig.mjs";

const UNLINKED = ["/search?q=203.0.", "/ip/203.0.113.7"];

for (const [label, command] of [["empty", "serve"], ["demo", "demo"]]) {
  test(`${label}: no page has a serious fault or an error, or is wider than the screen`, async () => {
    const repute = await startRepute([command]);
    const page = await openPage(repute.url);
    const left = ["/dashboard", "/dashboard/report?", ...(command === "demo" ? ["/tools"] : [])];
    const open = await crawl(page, label, ["/", ...UNLINKED], new Set(left));
    assert.deepEqual(open.faults, []);

    await signInByLink(page, repute.link, "operator@localhost");
    // A member sees more on three of the public pages.
    for (const kind of ["/dashboard", "/blacklists", "/statistics", "/ip/one"]) open.seen.delete(kind);
    const { faults, seen } = await crawl(page, `${label}/member`, ["/dashboard", "/ip/203.0.113.7"], open.seen);
    assert.deepEqual(faults, []);
    for (const path of ["/map", "/categories", "/reset", "/dashboard/audit", "/admin/accounts/one"]) {
      assert.ok(seen.has(path), `no link leads to ${path}`);
    }
  });
}
