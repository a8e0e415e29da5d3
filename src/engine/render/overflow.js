/**
 * Whether the page scrolls sideways on the phone that is emulated, and which element causes it.
 * @param {number} phoneWidth
 * @returns {Promise<{content: number, viewport: number, element: string} | null>}
 */
async function findOverflow(phoneWidth) {
  const MOST_EXAMINED = 20000;
  const { documentElement: root, body } = document;
  if (!root || !body) {
    return null;
  }

  /** @type {(element: Element) => boolean} */
  const spills = (element) => getComputedStyle(element).overflowX === 'visible';
  /** @type {(element: Element) => boolean} */
  const clips = (element) => ['hidden', 'clip'].includes(getComputedStyle(element).overflowX);

  // Without a viewport tag a page is laid out wide and shrunk to fit. Another check reports that.
  const tag = document.querySelector('meta[name=viewport i]');
  const viewport = tag ? phoneWidth : root.clientWidth;
  /** @returns {number} */
  const contentWidth = () => (document.scrollingElement || root).scrollWidth;
  /** @returns {boolean} One pixel is allowed for rounding. */
  const overflows = () => contentWidth() > viewport + 1 && !clips(root) && !clips(body);

  /** @type {(element: Element) => string} A bare tag says little, so its parent is added. */
  function nameOf(element) {
    const id = element.getAttribute('id');
    const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
    const name = element.localName + (id ? `#${id}` : '') + classes.join('');
    const parent = element.parentElement;
    const isBare = name === element.localName && parent && parent !== body;
    return isBare ? `${nameOf(parent).split(' > ').slice(-2).join(' > ')} > ${name}` : name;
  }

  /** @returns {string} */
  function farthestElement() {
    // The tag itself asks for a fixed width, which every block then has.
    const content = (tag && tag.getAttribute('content')) || '';
    if (/width\s*=\s*\d/i.test(content) && root.clientWidth > viewport + 1) {
      return `meta[name=viewport][content="${content}"]`;
    }
    let farthest = { right: viewport + 1, name: '' };
    const elements = [...body.children];
    for (let i = 0; i < Math.min(elements.length, MOST_EXAMINED); ++i) {
      const element = elements[i];
      // A fixed bar widens with the page, and never widens it.
      if (getComputedStyle(element).position === 'fixed') {
        continue;
      }
      const box = element.getBoundingClientRect();
      const isOpen = spills(element);
      // A long word sticks out of a box that itself fits.
      const reach = isOpen && element.childElementCount === 0 ? element.scrollWidth : 0;
      const right = Math.max(box.right, box.left + reach);
      if (right > farthest.right) {
        farthest = { right, name: nameOf(element) };
      }
      if (isOpen) {
        // A form's field may be named "children".
        for (const child of Reflect.get(Element.prototype, 'children', element)) {
          elements.push(child);
        }
      }
    }
    return farthest.name;
  }

  if (!overflows()) {
    return null;
  }
  // The width has just changed, so let the page's scripts adapt, then finish its transitions. Where
  // scripts are forbidden, the animation frame would never come.
  if (matchMedia('(scripting: enabled)').matches) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100)));
  }
  for (const animation of document.getAnimations()) {
    if (animation instanceof CSSTransition) {
      animation.finish();
    }
  }
  return overflows() ? { content: contentWidth(), viewport, element: farthestElement() } : null;
}
