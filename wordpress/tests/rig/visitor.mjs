// An HTTP client with one address and its own cookies. Paths go out exactly as written.
import http from "node:http";
import { PASSWORD, PORT } from "./paths.mjs";

export class Visitor {
  cookies = new Map();

  constructor(site, address, headers = {}) {
    Object.assign(this, { site, address, headers });
  }

  get(path, options) {
    return this.request("GET", path, options);
  }

  /** Posts a form. For other bodies use `request` with `json` or `body`. */
  post(path, form, options) {
    return this.request("POST", path, { ...options, form });
  }

  logIn(name = "admin", password = PASSWORD, path = "/wp-login.php") {
    return this.post(path, { log: name, pwd: password });
  }

  get isLoggedIn() {
    return [...this.cookies.keys()].some((name) => name.startsWith("wordpress_logged_in_"));
  }

  /** Resolves to `{status, headers, text, json}`, and follows no redirect. */
  request(method, path, { headers, form, json, body } = {}) {
    const [type, payload] = form
      ? ["application/x-www-form-urlencoded", String(new URLSearchParams(form))]
      : json ? ["application/json", JSON.stringify(json)] : [undefined, body];
    const all = {
      Host: this.site.host,
      "User-Agent": "Mozilla/5.0",
      "X-Test-Address": this.address,
      ...(this.cookies.size && { Cookie: [...this.cookies].map((pair) => pair.join("=")).join("; ") }),
      ...(type && { "Content-Type": type }),
      ...(payload !== undefined && { "Content-Length": Buffer.byteLength(payload) }),
      ...this.headers,
      ...headers,
    };
    const target = { host: "127.0.0.1", port: PORT, agent: false, path: path.replace(this.site.url, "") };
    return new Promise((resolve, reject) => {
      http.request({ ...target, method, headers: all }, (response) => resolve(this.#read(response)))
        .on("error", reject)
        .end(payload);
    });
  }

  async #read(response) {
    const text = Buffer.concat(await response.toArray()).toString();
    for (const cookie of response.headers["set-cookie"] ?? []) {
      const [, name, value] = cookie.match(/^([^=]+)=([^;]*)/);
      if (/max-age=0(;|$)/i.test(cookie)) this.cookies.delete(name);
      else this.cookies.set(name, value);
    }
    const isJson = response.headers["content-type"]?.includes("json") && text !== "";
    return { status: response.statusCode, headers: response.headers, text, json: isJson ? JSON.parse(text) : undefined };
  }
}
