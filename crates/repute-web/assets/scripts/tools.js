// A diagnostic can take seconds, during which its button says so.

document.addEventListener("submit", ({ target }) => {
  if (target.matches(".question, .tool-start")) target.querySelector("button").classList.add("waiting");
});

// The browser may bring the page back just as it was left.
addEventListener("pageshow", () => document.querySelector(".waiting")?.classList.remove("waiting"));
