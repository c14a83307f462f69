// A security key in software, which can be told to answer wrongly.
import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest();
const number = (value, length) => Buffer.from(value.toString(16).padStart(length * 2, "0"), "hex");
const part = (text) => Buffer.from(text, "base64url");

const KINDS = {
  ES256: [["ec", { namedCurve: "P-256" }], ({ x, y }) => [[1, 2], [3, -7], [-1, 1], [-2, part(x)], [-3, part(y)]]],
  RS256: [["rsa", { modulusLength: 2048 }], ({ n, e }) => [[1, 3], [3, -257], [-1, part(n)], [-2, part(e)]]],
  Ed25519: [["ed25519"], ({ x }) => [[1, 1], [3, -8], [-1, 6], [-2, part(x)]]],
};

/** Takes integers, text, bytes, and maps as lists of pairs. */
export function cbor(value) {
  const head = (major, size) =>
    size < 24 ? number(major * 32 + size, 1) : Buffer.concat([number(major * 32 + 25, 1), number(size, 2)]);
  if (typeof value === "number") return value < 0 ? head(1, -1 - value) : head(0, value);
  if (Array.isArray(value)) return Buffer.concat([head(5, value.length), ...value.flat().map(cbor)]);
  return Buffer.concat([head(typeof value === "string" ? 3 : 2, value.length), Buffer.from(value)]);
}

export class SoftKey {
  id = randomBytes(32);

  constructor(site, kind = "ES256") {
    const [parameters, toCose] = KINDS[kind];
    const { publicKey, privateKey } = generateKeyPairSync(...parameters);
    Object.assign(this, { site, kind, privateKey, cose: toCose(publicKey.export({ format: "jwk" })) });
  }

  /** `spoil` may change the finished attestation object. */
  create(options, { spoil = (bytes) => bytes, cose = this.cose, ...lies } = {}) {
    const start = this.#data({ rpId: options.rp.id, flags: 0x41, ...lies });
    const data = Buffer.concat([start, Buffer.alloc(16), number(this.id.length, 2), this.id, cbor(cose)]);
    return this.#answer({
      clientDataJSON: this.#clientData({ type: "webauthn.create", challenge: options.challenge, ...lies }),
      attestationObject: spoil(cbor([["fmt", "none"], ["attStmt", []], ["authData", data]])),
    });
  }

  get(options, { signer = this, userHandle, ...lies } = {}) {
    const authenticatorData = this.#data({ rpId: options.rpId, flags: 0x01, ...lies });
    const clientDataJSON = this.#clientData({ type: "webauthn.get", challenge: options.challenge, ...lies });
    const signed = Buffer.concat([authenticatorData, sha256(clientDataJSON)]);
    const signature = sign(signer.kind === "Ed25519" ? null : "sha256", signed, signer.privateKey);
    return this.#answer({ clientDataJSON, authenticatorData, signature, ...(userHandle && { userHandle }) });
  }

  #data({ rpId, flags, counter = 0 }) {
    return Buffer.concat([sha256(rpId), number(flags, 1), number(counter, 4)]);
  }

  #clientData({ type, challenge, origin = this.site.url, crossOrigin = false }) {
    return Buffer.from(JSON.stringify({ type, challenge, origin, crossOrigin }));
  }

  #answer(fields) {
    const response = Object.fromEntries(Object.entries(fields).map(([name, bytes]) => [name, bytes.toString("base64url")]));
    return JSON.stringify({ id: this.id.toString("base64url"), response });
  }
}
