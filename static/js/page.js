// Loaded before the page paints, so that a chosen theme never flashes.
const root = document.documentElement;
if (localStorage.theme) root.dataset.theme = localStorage.theme;

document.addEventListener("click", (event) => {
  if (!event.target.closest("#theme")) return;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
  document.dispatchEvent(new Event("themechange"));
});

const showFailure = (failed) => () => (document.getElementById("request-failed").hidden = !failed);
document.addEventListener("htmx:sendError", showFailure(true));
document.addEventListener("htmx:responseError", showFailure(true));
document.addEventListener("htmx:afterSwap", showFailure(false));
