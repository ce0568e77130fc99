// Runs before the first paint, so that a reader who chose dark never sees a light page.
(() => {
  const KEY = "pressmark-theme";
  const page = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const { mode, palettes } = document.currentScript.dataset;
  const usual = () => (mode !== "system" ? mode : systemDark.matches ? "dark" : "light");

  function show(theme) {
    page.dataset.theme = theme;
    for (const [name, value] of Object.entries(JSON.parse(palettes)[theme])) {
      document.body?.setAttribute(`data-md-color-${name}`, value);
    }
  }

  function chosen() {
    try {
      return localStorage.getItem(KEY);
    } catch {
      return null;
    }
  }

  function toggle() {
    const theme = page.dataset.theme === "dark" ? "light" : "dark";
    show(theme);
    try {
      // Choosing what a first visit shows means following the system, or the owner, again.
      if (theme === usual()) localStorage.removeItem(KEY);
      else localStorage.setItem(KEY, theme);
    } catch {
      // Where storage is blocked, the choice lasts for this page.
    }
  }

  const apply = () => show(["light", "dark"].find((theme) => theme === chosen()) ?? usual());
  apply();
  // Material's colours hang on the body, which is not there yet.
  new MutationObserver((_, observer) => document.body && (observer.disconnect(), apply())).observe(page, { childList: true });
  page.classList.replace("no-js", "js");
  systemDark.addEventListener("change", apply);
  document.addEventListener("click", (event) => event.target.closest(".site-theme") && toggle());
})();
