// The service writes times in UTC, since it does not know the reader's zone.

export const moments = new Intl.DateTimeFormat(document.documentElement.lang, {
  dateStyle: "medium",
  timeStyle: "short",
});

/**
 * A note's own times stay as its author wrote them.
 * @param {Element} within
 */
export function showLocalTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    if (!time.closest(".note-body")) time.textContent = moments.format(new Date(time.dateTime));
  }
}
