import { execFileSync } from "node:child_process";
import { after, afterEach } from "node:test";
import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { PASSWORD } from "./paths.mjs";

/** Chromium can resolve nothing but the rig's sites. */
export function launchBrowser() {
  return chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP *.localhost 127.0.0.1, MAP * ~NOTFOUND"],
  });
}

/** One browser for the file. `open` gives a page without cookies; an error in our scripts fails the test. */
export function useBrowser(site) {
  let browser;
  const errors = [];
  after(() => browser?.close());
  afterEach(async () => {
    await Promise.all(browser?.contexts().map((context) => context.close()) ?? []);
    assert.deepEqual(errors.splice(0), []);
  });

  return {
    async open({ address = "203.0.113.7", user, ...options } = {}) {
      browser ??= await launchBrowser();
      const headers = { "X-Test-Address": address };
      const context = await browser.newContext({ baseURL: site.url, extraHTTPHeaders: headers, ...options });
      context.setDefaultTimeout(60_000);
      context.on("weberror", (event) => {
        if (event.error().stack?.includes("/plugins/repute")) errors.push(event.error().stack);
      });
      if (user) {
        const visitor = site.visitor(address);
        await visitor.logIn(user, PASSWORD);
        await context.addCookies([...visitor.cookies].map(([name, value]) => ({ name, value, url: site.url })));
      }
      return context.newPage();
    },
  };
}
