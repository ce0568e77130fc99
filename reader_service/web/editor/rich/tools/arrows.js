// Arrow keys within a toolbar or a menu, which is a single stop for Tab.

/**
 * @param {HTMLElement} group
 * @param {HTMLButtonElement[]} buttons
 * @param {string} back The key that leads to the button before.
 * @param {string} on The key that leads to the next.
 */
export function moveByArrows(group, buttons, back, on) {
  for (const [index, button] of buttons.entries()) button.tabIndex = index ? -1 : 0;
  group.addEventListener("keydown", (event) => {
    const usable = buttons.filter((button) => !button.disabled && button.offsetParent);
    const at = usable.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    const next = { [back]: at - 1, [on]: (at + 1) % usable.length, Home: 0, End: -1 }[event.key];
    if (at < 0 || next === undefined) return;
    event.preventDefault();
    usable.at(next)?.focus();
  });
}
