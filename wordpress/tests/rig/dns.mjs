// A name server for the sealed rig, whose resolver is 127.0.0.1.
import assert from "node:assert/strict";
import dgram from "node:dgram";
import { once } from "node:events";

const TYPES = { 1: "A", 12: "PTR", 28: "AAAA" };
const [SERVFAIL, NXDOMAIN] = [2, 3];

const ENCODERS = {
  A: (address) => Buffer.from(address.split(".").map(Number)),
  AAAA: (address) => Buffer.from(address.replaceAll(":", ""), "hex"),
  PTR: (name) => Buffer.concat([...name.split("."), ""].map((label) => Buffer.from([label.length, ...Buffer.from(label)]))),
};

/** `records` maps `TYPE name` to a value (IPv6 in full), or to `SERVFAIL`. Gives the list of questions. */
export async function startDns(t, records) {
  assert.ok(process.env.WORDPRESS_SEALED, "This suite needs `scripts/wordpress sealed`.");
  const questions = [];
  const socket = dgram.createSocket("udp4").on("message", (query, peer) => {
    const labels = [];
    let end = 12;
    for (; query[end]; end += query[end] + 1) labels.push(query.toString("ascii", end + 1, end + 1 + query[end]));
    const type = query.readUInt16BE(end + 1);
    const question = `${TYPES[type]} ${labels.join(".")}`;
    questions.push(question);

    const value = records[question];
    const code = value === undefined ? NXDOMAIN : value === "SERVFAIL" ? SERVFAIL : 0;
    const header = Buffer.from([query[0], query[1], 0x81, 0x80 | code, 0, 1, 0, code ? 0 : 1, 0, 0, 0, 0]);
    const data = code ? null : ENCODERS[TYPES[type]](value);
    const answer = code ? [] : [Buffer.from([0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, data.length]), data];
    socket.send(Buffer.concat([header, query.subarray(12, end + 5), ...answer]), peer.port, peer.address);
  });
  await once(socket.bind(53, "127.0.0.1"), "listening");
  t.after(() => once(socket.close(), "close"));
  return questions;
}
