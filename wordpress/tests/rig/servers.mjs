// What a site in community mode talks to: the real server, or a stand-in for one that misbehaves.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { REPOSITORY, RIG } from "./paths.mjs";

export const BINARY = process.env.REPUTE_TEST_BINARY ?? `${REPOSITORY}target/debug/repute`;

/** Starts the server on an empty database, until the end of the test `t`. */
export async function startRepute(t, ...serveArguments) {
  const folder = fs.mkdtempSync(`${RIG}/server-`);
  const database = ["--database", `${folder}/server.db`];
  const command = (...words) =>
    execFileSync(BINARY, [...words, ...database], { cwd: folder, encoding: "utf8", stdio: "pipe" }).trim();
  command("account", "add", "operator@example.org", "--role", "enterprise");

  const probe = await listen(http.createServer());
  const address = `127.0.0.1:${probe.address().port}`;
  await once(probe.close(), "close");
  const words = ["serve", ...database, "--listen", address, "--set", "log.level=error", ...serveArguments];
  const child = spawn(BINARY, words, { cwd: folder, stdio: ["ignore", "ignore", "inherit"] });
  const exit = once(child, "exit");
  const stop = () => (child.kill(), exit);
  t.after(stop);
  const url = `http://${address}`;
  while (!(await fetch(`${url}/readyz`).catch(() => null))?.ok) {
    if (child.exitCode !== null) throw new Error("Repute did not start.");
    await sleep(50);
  }

  /** Makes an account, and gives the settings that connect a site to it. */
  const member = (email, role = "free") => {
    command("account", "add", email, "--role", role);
    return { mode: "community", service_url: url, api_key: command("key", "create", email) };
  };
  return { url, command, member, stop };
}

/** `answer({method, path, headers, fields})` gives `{status, headers, body}`, or a promise of it. */
export async function startStandIn(t, answer) {
  const requests = [];
  const server = await listen(http.createServer(async (incoming, outgoing) => {
    const { pathname, searchParams } = new URL(incoming.url, "http://localhost");
    const text = Buffer.concat(await incoming.toArray()).toString();
    const fields = Object.fromEntries([...searchParams, ...new URLSearchParams(text)]);
    const request = { method: incoming.method, path: pathname, headers: incoming.headers, fields, text };
    requests.push(request);
    const { status = 200, headers = {}, body = { data: {} } } = (await answer(request)) ?? {};
    outgoing.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  }));
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, requests, settings: { mode: "community", service_url: url, api_key: "key" } };
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}
