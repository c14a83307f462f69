// The second factor's forms. Codes work without this script; passkeys and the QR code need it.
document.addEventListener("DOMContentLoaded", () => {
  "use strict";

  const form = document.getElementById("repute-2fa-form");
  const section = document.querySelector(".repute-2fa");
  if (!form || !section) return;
  const passkey = section.querySelector("[data-passkey]");

  const decode = (text) => Uint8Array.from(atob(text.replace(/-/g, "+").replace(/_/g, "/")), (c) => c.charCodeAt(0));
  const encode = (bytes) =>
    btoa(String.fromCharCode(...new Uint8Array(bytes))).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");

  function drawQrCode(place) {
    const code = window.qrcode(0, "M");
    code.addData(place.dataset.qr);
    code.make();
    place.innerHTML = code.createSvgTag({ cellSize: 1, margin: 4, scalable: true });
  }

  function offerDownload(link) {
    const lines = [...section.querySelectorAll(".repute-2fa-codes code")].map((code) => `${code.textContent}\n`);
    link.href = URL.createObjectURL(new Blob(lines, { type: "text/plain" }));
  }

  /** Takes and gives WebAuthn's JSON forms, which older browsers cannot convert themselves. */
  async function runCeremony(options) {
    const withBytes = (entry) => ({ ...entry, id: decode(entry.id) });
    const publicKey = { ...options, challenge: decode(options.challenge) };
    const credential = await (options.user
      ? navigator.credentials.create({
        publicKey: { ...publicKey, user: withBytes(options.user), excludeCredentials: options.excludeCredentials.map(withBytes) },
      })
      : navigator.credentials.get({ publicKey: { ...publicKey, allowCredentials: options.allowCredentials.map(withBytes) } }));
    const response = {};
    for (const name of ["clientDataJSON", "attestationObject", "authenticatorData", "signature", "userHandle"]) {
      if (credential.response[name]) response[name] = encode(credential.response[name]);
    }
    return { id: credential.id, response };
  }

  async function answerWithPasskey(button) {
    const problem = section.querySelector(".repute-2fa-problem");
    problem.textContent = "";
    try {
      passkey.value = JSON.stringify(await runCeremony(JSON.parse(passkey.dataset.passkey)));
      button.click();
    } catch (error) {
      const cause = error.name === "InvalidStateError" ? "duplicate" : "failed";
      problem.textContent = problem.dataset[window.PublicKeyCredential ? cause : "unsupported"];
    }
  }

  // A second submit would find its code spent, and the browser would drop the first one's answer.
  let submittedAt = 0;
  form.addEventListener("submit", (event) => {
    const button = event.submitter;
    const question = button?.dataset.confirm;
    if (Date.now() - submittedAt < 15000 || (question && !window.confirm(question))) {
      event.preventDefault();
    } else if (passkey?.value === "" && button?.matches(".button-primary")) {
      event.preventDefault();
      // A form ignores a click while it is still handling this event.
      setTimeout(answerWithPasskey, 0, button);
    } else {
      submittedAt = Date.now();
    }
  });
  window.addEventListener("pageshow", () => (submittedAt = 0));

  // A reload must not post a spent code again, or replace the recovery codes just saved.
  history.replaceState(null, "", location.href);

  section.querySelectorAll("[data-qr]").forEach(drawQrCode);
  section.querySelectorAll("a[download]").forEach(offerDownload);
  // Browsers skip autofocus on an address with a fragment.
  window.addEventListener("load", () => section.querySelector("[autofocus], .button-primary")?.focus());
});
