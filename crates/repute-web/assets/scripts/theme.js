"use strict";

// Runs before the first paint, so that a chosen theme never flashes the other one.
{
  const root = document.documentElement;
  const storage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null; // The browser may refuse storage; the system's theme then applies.
    }
  };

  root.classList.add("scripted");
  root.dataset.theme = storage((kept) => kept.getItem("theme")) ?? "";

  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-theme-switch]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    storage((kept) => kept.setItem("theme", root.dataset.theme));
  });
}
