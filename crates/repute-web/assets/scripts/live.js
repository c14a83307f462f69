// Refreshes the home page's figures. Twelve calls a minute leave room within the API's limit for
// several windows, and a refusal makes it wait a whole minute.
document.addEventListener("DOMContentLoaded", () => {
  const panel = document.querySelector("[data-live]");
  if (!panel) return;

  const refresh = async () => {
    const response = await fetch(panel.dataset.live);
    if (!response.ok) throw new Error(response.statusText);
    const { data } = await response.json();
    for (const figure of panel.querySelectorAll("[data-figure]")) {
      figure.textContent = data[figure.dataset.figure].toLocaleString("en");
    }
  };
  const after = (seconds) =>
    setTimeout(() => {
      if (document.hidden) after(5);
      else refresh().then(() => after(5), () => after(60));
    }, seconds * 1000);
  after(5);
});
