// The pages that show a snapshot.
import "./citations.js";
import "./search-dialog.js";
import "./tree.js";

const READING_LINE_PIXELS = 120;

function followOutline(links) {
  const headings = links.map((link) => document.getElementById(decodeURIComponent(link.hash.slice(1))));
  const isAbove = (heading) => heading?.offsetParent && heading.getBoundingClientRect().top < READING_LINE_PIXELS;
  const update = () => {
    const reached = links[headings.findLastIndex(isAbove)];
    for (const link of links) link.ariaCurrent = link === reached ? "location" : null;
  };
  addEventListener("scroll", update, { passive: true });
  update();
}

followOutline([...document.querySelectorAll(".reader-outline a")]);
