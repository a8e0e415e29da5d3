/**
 * Scrolls the page, and each large box in it that scrolls by itself, down to where it now ends.
 * @returns {Promise<boolean>} Whether there was anything left to scroll.
 */
async function scrollToEnd() {
  const MOST_STEPS = 40;
  const MOST_BOXES = 5;
  const SMALLEST_BOX = 200;

  /** @type {(box: Element) => number} */
  const distanceLeft = (box) => box.scrollHeight - box.clientHeight - box.scrollTop;
  /** @type {(box: Element) => boolean} */
  const scrollsByItself = (box) => box.clientHeight >= SMALLEST_BOX && distanceLeft(box) > 1 &&
    /auto|scroll/.test(getComputedStyle(box).overflowY);
  /** @type {() => Promise<number>} Observers and scroll handlers run once a frame. */
  const nextFrame = () => new Promise(requestAnimationFrame);

  const boxes = [...document.querySelectorAll('body, body *')].filter(scrollsByItself);
  const page = document.scrollingElement || document.documentElement;
  let hasMoved = false;
  for (const box of [page, ...boxes.slice(0, MOST_BOXES)]) {
    const start = box.scrollTop;
    const distance = distanceLeft(box);
    const step = Math.max(box.clientHeight, distance / MOST_STEPS, 1);
    for (let gone = 0; gone < distance; gone += step) {
      box.scrollTo({ top: start + gone + step, behavior: /** @type {any} */ ('instant') });
      await nextFrame();
      await nextFrame();
    }
    hasMoved = hasMoved || box.scrollTop > start + 1;
  }
  return hasMoved;
}
