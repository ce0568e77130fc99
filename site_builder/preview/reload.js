// Reloads the page once the preview has something newer than what it was served.
(() => {
  const url = new URL(`changes?${document.currentScript.dataset.version}`, document.currentScript.src);
  let changes;

  // A browser allows few connections to one host, so a hidden tab gives its own up, and catches up when shown.
  function listen() {
    changes?.close();
    if (document.hidden) return;
    changes = new EventSource(url);
    changes.onmessage = () => {
      changes.close();
      location.reload();
    };
  }

  document.addEventListener("visibilitychange", listen);
  listen();
})();
