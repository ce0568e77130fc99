// A short message at the foot of the window, which screen readers announce.

const element = document.querySelector(".toast");
let timer;

export function toast(message) {
  element.textContent = message;
  clearTimeout(timer);
  timer = setTimeout(() => (element.textContent = ""), 3000);
}
