// One WordPress installation, and the ways in which a test reaches into it.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { MUST_USE } from "./install.mjs";
import { PORT, RIG, RIG_PHP } from "./paths.mjs";
import { Visitor } from "./visitor.mjs";

/** Put before every piece of PHP, which can then use the functions of php/helpers.php. */
const PRELUDE = "<?php namespace Repute; use Closure, Exception, WP_Error; ";

export class Site {
  #clockOffset = 0;

  /** A name is a release, a layout and any suffix: `newest-single`, `oldest-network-b`. */
  constructor(name) {
    const [release, layout] = name.split("-");
    this.name = name;
    this.release = release;
    this.isNetwork = layout === "network";
    this.host = `${name}.localhost:${PORT}`;
    this.url = `http://${this.host}`;
    this.folder = `${RIG}/sites/${name}`;
    this.root = `${this.folder}/public`;
    this.databaseName = name.replaceAll("-", "_");
  }

  visitor(address = "203.0.113.7", headers = {}) {
    return new Visitor(this, address, headers);
  }

  /** Runs PHP inside WordPress, in the namespace `Repute`, with `args` as `$args`. Gives what it returns. */
  php(code, args = null, { path = "/" } = {}) {
    return this.#run(`${PRELUDE} ${code}\nreturn null;`, args, false, path);
  }

  /** Adds a must-use plugin until the next reset. `record($name, ...$values)` writes to `recorded(name)`. */
  snippet(code) {
    fs.writeFileSync(`${this.root}/wp-content/mu-plugins/z-${process.hrtime.bigint()}.php`, `${PRELUDE} ${code}`);
  }

  /** Records the arguments of each call of an action. Gives a function that reads them. */
  spy(action) {
    this.snippet(`add_action('${action}', fn (...$arguments) => record('${action}', ...$arguments), 10, 99);`);
    return () => this.recorded(action);
  }

  recorded(name) {
    return this.#lines(`${name}.jsonl`).map((line) => JSON.parse(line));
  }

  /** What WordPress would have sent: `{to, subject, message, headers}`. */
  get mail() {
    return this.recorded("mail").flat();
  }

  async configure(settings) {
    assert.deepEqual(await this.php("return service(Settings\\Settings::class)->update($args);", settings), []);
  }

  /** `{name}` is one of the plugin's tables. All values come back as text. */
  sql(query) {
    return this.php(`global $wpdb;
      $rows = $wpdb->get_results(preg_replace('/\\{(\\w+)\\}/', 'wp_repute_$1', $args));
      return $wpdb->last_error ? throw new Exception($wpdb->last_error) : $rows;`, query);
  }

  async runJob(name) {
    assert.ok(await this.php("return service(Jobs\\Scheduler::class)->run($args);", name), `the job ${name} failed`);
  }

  /** Moves the plugin's clock forward. WordPress's own stays. */
  advance(seconds) {
    this.#clockOffset += seconds;
    fs.writeFileSync(`${this.folder}/clock`, String(this.#clockOffset));
  }

  /** The plugin's present, in seconds since 1970. */
  get now() {
    return Math.floor(Date.now() / 1000) + this.#clockOffset;
  }

  /** Uploads a plugin as an administrator would, without activating it. */
  async installZip(zip) {
    await this.php(`
      require_once ABSPATH . 'wp-admin/includes/class-wp-upgrader.php';
      $skin = new \\Automatic_Upgrader_Skin();
      if ((new \\Plugin_Upgrader($skin))->install($args, ['overwrite_package' => true]) !== true) {
        throw new Exception(implode(' ', $skin->get_upgrade_messages()));
      }`, zip);
    await this.forgetCompiled();
  }

  async reset() {
    this.clearFiles();
    await this.database("restore");
  }

  /** Fails if the plugin has caused a notice, a fatal error or a database error since the last call. */
  assertQuiet() {
    assert.deepEqual(this.takeErrors(), [], "the plugin must cause no notice or error");
  }

  /** For a test that provokes an error on purpose. */
  takeErrors() {
    const isOurs = (line) => /plugins\/repute|repute-guard|Repute[\\ ']|wp_repute_/.test(line);
    const errors = [...this.recorded("notices").flat(), ...this.#lines("errors.log").filter(isOurs)];
    for (const name of ["notices.jsonl", "errors.log"]) fs.rmSync(`${this.folder}/${name}`, { force: true });
    return errors;
  }

  clearFiles() {
    const remove = (path) => fs.rmSync(path, { recursive: true, force: true });
    const removeIn = (folder, matches) => fs.readdirSync(folder).filter(matches).forEach((name) => remove(`${folder}/${name}`));
    removeIn(this.folder, (name) => !["public", "installed"].includes(name));
    removeIn(`${this.root}/wp-content/mu-plugins`, (name) => !MUST_USE.includes(name));
    removeIn(`${this.root}/wp-content`, (name) => name.startsWith("repute-"));
    remove(`${this.root}/.user.ini`);
    this.#clockOffset = 0;
  }

  database(action) {
    return this.runFile("database.php", { action, database: this.databaseName, socket: `${RIG}/mariadb.sock` });
  }

  runFile(name, args) {
    return this.#run(`<?php require ${JSON.stringify(`${RIG_PHP}/${name}`)};`, args, true);
  }

  /** Makes PHP notice at once the files of this site that were replaced. */
  forgetCompiled() {
    return this.#run(`<?php foreach (array_keys(opcache_get_status()['scripts']) as $file) {
      if (str_starts_with($file, $args) && preg_match('~wp-config|plugins/|repute-guard/~', $file)) { opcache_invalidate($file, true); }
    }`, this.root, true);
  }

  async #run(source, args, bare, path = "/") {
    const id = randomUUID();
    const task = `${this.folder}/task-${id}`;
    fs.writeFileSync(`${task}.php`, source);
    fs.writeFileSync(`${task}.json`, JSON.stringify({ bare, arguments: args }));
    const { status, text } = await this.visitor("127.0.0.1").get(`${path}rig-run?task=${id}`);
    const result = text.split("\n--result--")[1];
    if (result === undefined) {
      throw new Error(`PHP failed with ${status}: ${text.slice(-800)}\n${this.#lines("errors.log").filter((line) => !line.includes("WordPress.org")).slice(-15).join("\n")}`);
    }
    return JSON.parse(result);
  }

  #lines(name) {
    const file = `${this.folder}/${name}`;
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  }
}
