// Looks at a page on a desktop by day and on a phone by night. Screenshots go to target/screenshots.

import axe from "axe-core";
import { TARGET } from "./rig.mjs";

const VIEWS = [
  { name: "desktop", width: 1280, colorScheme: "light" },
  { name: "phone", width: 360, colorScheme: "dark" },
];

/** Gives the faults of the page that is open. */
export async function inspect(page, label) {
  const faults = [];
  await page.evaluate(axe.source);
  for (const { name, width, colorScheme } of VIEWS) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
    for (const { id, impact, nodes } of violations) {
      if (["serious", "critical"].includes(impact)) faults.push(`${label} on a ${name}: ${id} at ${nodes[0].html}`);
    }
    if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) {
      faults.push(`${label} is wider than a ${name}`);
    }
    await page.screenshot({ path: `${TARGET}/screenshots/${label.replace(/\W+/g, "-")}-${name}.png`, fullPage: true });
  }
  return [...faults, ...page.errors.splice(0)];
}

/** Inspects every page that links lead to from `paths`, one of each kind, less those in `seen`. */
export async function crawl(page, label, paths, seen = new Set()) {
  const faults = [];
  for (const queue = [...paths]; queue.length > 0; ) {
    const path = queue.shift();
    const kind = path.replace(/^(\/ip|\/admin\/accounts)\/.*/, "$1/one").replace(/\?.+/, "?");
    if (seen.has(kind) || /^\/(docs|api|wp-json)\/|\/export|^\/tools\/.*\?/.test(path)) continue;
    seen.add(kind);

    const response = await page.goto(path);
    if (!response.ok()) faults.push(`${path} answers ${response.status()}`);
    faults.push(...(await inspect(page, `${label}${kind.replace("?", "-asked")}`)));
    const links = await page.locator("a[href^='/']").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
    queue.push(...links.map((link) => link.split("#")[0]));
  }
  return { faults, seen };
}
