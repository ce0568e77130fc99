// Runs before the first paint, so that a reader who chose dark never sees a light page.
(() => {
  const KEY = "pressmark-theme";
  const page = document.documentElement;
  const systemDark = matchMedia("(prefers-color-scheme: dark)");
  const system = () => (systemDark.matches ? "dark" : "light");

  function chosen() {
    try {
      return localStorage.getItem(KEY);
    } catch {
      return null;
    }
  }

  function toggle() {
    const theme = page.dataset.theme === "dark" ? "light" : "dark";
    page.dataset.theme = theme;
    try {
      // Choosing what the system has means following the system again.
      if (theme === system()) localStorage.removeItem(KEY);
      else localStorage.setItem(KEY, theme);
    } catch {
      // Where storage is blocked, the choice lasts for this page.
    }
  }

  const apply = () => (page.dataset.theme = chosen() ?? system());
  apply();
  page.classList.replace("no-js", "js");
  systemDark.addEventListener("change", apply);
  document.addEventListener("click", (event) => event.target.closest(".site-theme") && toggle());
})();
