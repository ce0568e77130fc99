// The server never sees a fragment, so a link to the same page in another snapshot gets it here.
for (const link of document.querySelectorAll("a[data-keeps-fragment]")) {
  if (link instanceof HTMLAnchorElement) link.hash = location.hash;
}
