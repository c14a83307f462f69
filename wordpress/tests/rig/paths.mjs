// Where the rig that scripts/wordpress started keeps its things.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const RIG = process.env.WORDPRESS_RIG;
if (!RIG) throw new Error("Run the suites through scripts/wordpress.");

export const PORT = Number(readFileSync(`${RIG}/port`, "utf8"));
export const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));
export const RIG_PHP = fileURLToPath(new URL("php", import.meta.url));
export const zipOf = (plugin) => `${REPOSITORY}target/wordpress/${plugin}.zip`;

/** The password of every account. */
export const PASSWORD = "correct horse battery";
