// Solves a task for each checked form while it is filled in, and holds the form back until it has one.
(() => {
  "use strict";

  const FIELD = "repute_computation";
  const BATCH = 256;
  /** Leaves a slow upload time to arrive before the task ends. */
  const MARGIN_MS = 120_000;
  const TIMEOUT_MS = 20_000;

  /** By form: `{done, isDone, isHeld, staleAt}`. Sending the form spends its work. */
  const works = new WeakMap();
  let released = null;

  async function solve(task, bits) {
    const encoder = new TextEncoder();
    for (let first = 0; bits > 0; first += BATCH) {
      const answers = Array.from({ length: BATCH }, (_, index) => `${task}:${first + index}`);
      const hashes = await Promise.all(answers.map((answer) => crypto.subtle.digest("SHA-256", encoder.encode(answer))));
      const found = hashes.findIndex((hash) => Math.clz32(new DataView(hash).getUint32(0)) >= bits);
      if (found >= 0) return answers[found];
    }
    return `${task}:0`;
  }

  async function fill(form, work) {
    const request = { method: "POST", signal: AbortSignal.timeout?.(TIMEOUT_MS) };
    const response = await fetch(window.reputeComputation.url, request);
    if (!response.ok) throw new Error(`Repute got no task: HTTP ${response.status}`);
    const { task, bits, expires_in: seconds } = await response.json();
    work.staleAt = Date.now() + seconds * 1000 - MARGIN_MS;
    const value = await solve(task, bits);
    form.querySelector(`input[name=${FIELD}]`)?.remove();
    form.append(Object.assign(document.createElement("input"), { type: "hidden", name: FIELD, value }));
  }

  /** The work for the form's next submission; null if the form is not checked. */
  function workFor(form) {
    if (!form?.querySelector("input[data-repute-proof]")) return null;
    const present = works.get(form);
    if (present && (!present.isDone || Date.now() < present.staleAt)) return present;
    const work = { isDone: false, isHeld: false, staleAt: Date.now() + TIMEOUT_MS };
    // Without an answer the form goes all the same, and the site tells its sender what is wrong.
    work.done = fill(form, work).catch(console.warn).then(() => (work.isDone = true));
    works.set(form, work);
    return work;
  }

  async function hold(form, work, submitter) {
    work.isHeld = true;
    form.setAttribute("aria-busy", "true");
    await work.done;
    form.removeAttribute("aria-busy");
    works.delete(form);
    released = form;
    HTMLFormElement.prototype.requestSubmit.call(form, submitter?.form === form ? submitter : undefined);
    released = null;
  }

  for (const name of ["focusin", "input"]) {
    document.addEventListener(name, (event) => workFor(event.target.form), true);
  }
  document.addEventListener("submit", (event) => {
    const form = event.target;
    const work = form === released ? null : workFor(form);
    if (work?.isDone) {
      works.delete(form);
    } else if (work) {
      event.preventDefault();
      event.stopImmediatePropagation();
      if (!work.isHeld) hold(form, work, event.submitter);
    }
  }, true);
})();
