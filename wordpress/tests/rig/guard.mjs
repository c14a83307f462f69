import fs from "node:fs";

/** Switches the guard on and follows the plugin's own directions. `/plain.php` is a script without WordPress. */
export async function setUpGuard(site, settings = {}) {
  await site.configure({ guard_enabled: true, ...settings });
  const directive = await site.php("return service(Guard\\Setup::class)->directives()['user_ini']['text'];");
  fs.writeFileSync(`${site.root}/.user.ini`, directive);
  fs.writeFileSync(`${site.root}/plain.php`, "<?php echo 'plain';");
}
