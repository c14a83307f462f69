// Uses the plugin's screens over HTTP, as a browser without scripts would.
import assert from "node:assert/strict";

const ENTITIES = { lt: "<", gt: ">", quot: '"', "#039": "'", amp: "&", "#038": "&" };
const decode = (html) => html.replace(/&(lt|gt|quot|#039|amp|#038);/g, (_, name) => ENTITIES[name]);
const textOf = (html = "") => decode(html.replace(/<[^>]*>/g, " ")).replace(/\s+/g, " ").trim();

/** `admin` is the folder of the screens: by default the network admin on a network. */
export async function signIn(site, { user = "admin", address = "203.0.113.7", headers, admin } = {}) {
  const visitor = site.visitor(address, headers);
  await visitor.logIn(user);
  admin ??= site.isNetwork ? "/wp-admin/network/" : "/wp-admin/";
  const url = (page, query = {}) => `${admin}admin.php?${new URLSearchParams({ page, ...query })}`;

  /** Follows redirects, and adds what a reader sees: the `notice`, all `words`, the list's `rows`, and `links`. */
  async function read(request) {
    const response = await request;
    if (response.status === 303) return read(visitor.get(response.headers.location));
    const html = response.text.split('<div class="wrap repute">')[1]?.split('<div id="wpfooter"')[0] ?? "";
    const rows = html.match(/<tbody id="the-list".*?<\/tbody>/s)?.[0].match(/<tr>.*?<\/tr>/gs) ?? [];
    const links = [...html.matchAll(/<a [^>]*?href="([^"]*)"[^>]*>(.*?)<\/a>/gs)];
    return {
      ...response,
      html,
      words: textOf(html),
      notice: textOf(html.match(/<div class="notice [\w-]+ repute-notice".*?<\/div>/s)?.[0]),
      rows: rows.map(textOf),
      links: Object.fromEntries(links.reverse().map(([, target, label]) => [textOf(label), decode(target)])),
    };
  }

  /** The nonce that a screen gives this user, or would give if they could open it. */
  const nonces = {};
  const nonce = async (page) => nonces[page] ??= await site.php(
    `$_COOKIE[LOGGED_IN_COOKIE] = urldecode($args[0]);
     wp_set_current_user(wp_validate_auth_cookie('', 'logged_in'));
     return wp_create_nonce(Admin\\Url::nonceName($args[1]));`,
    [[...visitor.cookies].find(([name]) => name.startsWith("wordpress_logged_in_"))[1], page],
  );

  return {
    visitor,
    url,
    nonce,
    open: (page, query) => read(visitor.get(url(page, query))),
    act: async (page, action, fields) => read(visitor.post(url(page), { action, _wpnonce: await nonce(page), ...fields })),

    /** Follows the first link with that label. */
    click(screen, label) {
      assert.ok(screen.links[label], `there is no link "${label}" in: ${screen.words}`);
      return read(visitor.get(screen.links[label]));
    },

    async upload(page, content) {
      const form = new FormData();
      form.set("action", "import");
      form.set("_wpnonce", await nonce(page));
      form.set("file", new Blob([content]), "list.csv");
      const encoded = new Response(form);
      const options = { headers: Object.fromEntries(encoded.headers), body: Buffer.from(await encoded.arrayBuffer()) };
      return read(visitor.request("POST", url(page), options));
    },
  };
}

/** Every action of every screen, as `[page, action]`. */
export function allActions(site) {
  return site.php(`
    require_once ABSPATH . 'wp-admin/includes/screen.php';
    set_current_screen(is_multisite() ? 'dashboard-network' : 'dashboard');
    $actions = [];
    foreach (Admin\\Menu::screens() as $page => $class) {
      foreach (array_keys(service($class)->actions()) as $action) { $actions[] = [$page, $action]; }
    }
    return $actions;`);
}
