// Builds a site from Debian's files and the built zips, and again whenever a zip has changed.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import { PASSWORD, RIG, RIG_PHP, zipOf } from "./paths.mjs";

export const MUST_USE = ["helpers.php", "watch.php"];

export async function ensureInstalled(site) {
  const zips = ["repute", "repute-pro"].map(zipOf).filter(fs.existsSync);
  const inputs = [...zips, ...fs.readdirSync(RIG_PHP).map((name) => `${RIG_PHP}/${name}`)];
  const digest = inputs.reduce((hash, file) => hash.update(fs.readFileSync(file)), createHash("sha256")).digest("hex");
  const stamp = `${site.folder}/installed`;
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, "utf8") === digest) return;

  fs.rmSync(stamp, { force: true });
  copyFiles(site);
  await installWordPress(site);
  for (const zip of zips) await site.installZip(zip);
  await site.php(`
    $error = activate_plugin('repute/repute.php', '', is_multisite());
    if ($error) { throw new Exception($error->get_error_message()); }`);
  // WordPress makes its salts, rewrite rules and other caches on first use.
  await site.php("array_map('wp_salt', ['auth', 'secure_auth', 'logged_in', 'nonce']);");
  for (const path of ["/", "/hello-world/"]) await site.visitor("127.0.0.1").get(path);
  site.assertQuiet();
  await site.database("save");
  fs.writeFileSync(stamp, digest);
}

function copyFiles(site) {
  if (!fs.existsSync(site.root)) {
    fs.mkdirSync(site.folder, { recursive: true });
    execFileSync("cp", ["-rp", `${process.env.WORDPRESS_CACHE}/wordpress-${site.release}`, site.root]);
  }
  for (const folder of ["plugins", "mu-plugins"].map((name) => `${site.root}/wp-content/${name}`)) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder);
  }
  site.clearFiles();
  for (const name of MUST_USE) fs.copyFileSync(`${RIG_PHP}/${name}`, `${site.root}/wp-content/mu-plugins/${name}`);
}

async function installWordPress(site) {
  await site.database("empty");
  await writeConfig(site, {});
  await site.runFile("install.php", { network: site.isNetwork, password: PASSWORD });
  if (site.isNetwork) {
    await writeConfig(site, {
      MULTISITE: true,
      SUBDOMAIN_INSTALL: false,
      DOMAIN_CURRENT_SITE: site.host,
      PATH_CURRENT_SITE: "/",
      SITE_ID_CURRENT_SITE: 1,
      BLOG_ID_CURRENT_SITE: 1,
    });
    await site.php(`
      $owner = wpmu_create_user('shopkeeper', $args, 'shopkeeper@example.org');
      $shop = wpmu_create_blog($_SERVER['HTTP_HOST'], '/shop/', 'Shop', $owner, ['public' => 1]);
      delete_blog_option($shop, 'rewrite_rules');
      update_option('permalink_structure', '/%postname%/');
      delete_option('rewrite_rules');`, PASSWORD);
  }
}

async function writeConfig(site, extra) {
  const constants = {
    DB_NAME: site.databaseName,
    DB_USER: "root",
    DB_PASSWORD: "",
    DB_HOST: `localhost:${RIG}/mariadb.sock`,
    DB_CHARSET: "utf8mb4",
    WP_DEBUG: true,
    WP_DEBUG_DISPLAY: false,
    WP_DISABLE_FATAL_ERROR_HANDLER: true,
    WP_HTTP_BLOCK_EXTERNAL: true,
    WP_ACCESSIBLE_HOSTS: "127.0.0.1",
    DISABLE_WP_CRON: true,
    WP_DEFAULT_THEME: "twentytwentythree",
    WP_ENVIRONMENT_TYPE: "local",
    FS_METHOD: "direct",
    ...extra,
  };
  const lines = Object.entries(constants).map(([name, value]) => `define('${name}', ${JSON.stringify(value)});`);
  const config = ["<?php", ...lines, "$table_prefix = 'wp_';", "require_once ABSPATH . 'wp-settings.php';"];
  fs.writeFileSync(`${site.root}/wp-config.php`, config.join("\n"));
  await site.forgetCompiled();
}
