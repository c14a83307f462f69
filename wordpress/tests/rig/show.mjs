import { openSite, PASSWORD } from "./index.mjs";

console.log(`${(await openSite()).url}/wp-admin/ (admin, "${PASSWORD}")`);
