// Adds to each checked form the field that shows a browser sent it.
(() => {
  "use strict";

  function complete() {
    for (const trap of document.querySelectorAll("input[data-repute-proof]")) {
      const name = trap.dataset.reputeProof;
      if (trap.nextElementSibling?.name !== name) {
        trap.after(Object.assign(document.createElement("input"), { type: "hidden", name, value: "1" }));
      }
    }
  }

  complete();
  new MutationObserver(complete).observe(document.documentElement, { childList: true, subtree: true });
  // For a form that is inserted and sent before the observer has had its turn.
  document.addEventListener("submit", complete, true);
})();
