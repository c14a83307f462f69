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
    const open = await crawl(page, label, ["/", ...UNLINKED], new Set(["/dashboard", "/dashboard/report?"]));
    assert.deepEqual(open.faults, []);

    await signInByLink(page, repute.link, "operator@localhost");
    open.seen.delete("/dashboard");
    const { faults, seen } = await crawl(page, label, ["/dashboard"], open.seen);
    assert.deepEqual(faults, []);
    for (const path of ["/map", "/tools/spf", "/reset", "/dashboard/audit", "/admin/accounts/one"]) {
      assert.ok(seen.has(path), `no link leads to ${path}`);
    }
  });
}
