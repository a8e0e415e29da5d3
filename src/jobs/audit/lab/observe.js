// Watches a page load in the lab, from a JavaScript world of its own. `ambleReport` gives what
// observation.cpp reads.
(() => {
  'use strict';

  const MOST_ENTRIES = 2000;
  const MOST_IMAGES = 200;
  const MOST_SHIFTED = 5;
  const LONGEST_SELECTOR = 4;
  const LONGEST_TEXT = 200;
  /** Shifts count together while they are this close, for so long at most, as CLS is defined. */
  const SESSION_GAP_MS = 1000;
  const LONGEST_SESSION_MS = 5000;
  /** A shift so soon after an image failed may be that image's box collapsing. */
  const AFTER_FAILURE_MS = 150;
  const LONGEST_WAIT_FOR_PAINT_MS = 1000;

  /** @typedef {{selector: string, text: string}} Note */

  /** @type {WeakMap<Node, number>} When scripts added nodes, once the parser had ended. */
  const insertions = new WeakMap();
  /** @type {Map<string, number>} When each image that amble could not supply failed. */
  const failures = new Map();
  /** @type {{at: number, value: number, notes: Note[]}[]} */
  const shifts = [];
  /** @type {{url: string, arrived: number, blocksRendering: boolean}[]} */
  const files = [];
  /** @type {Set<string>} The URLs that were answered, with any status. */
  const answered = new Set();
  /** @type {{url: string, start: number, end: number}[]} */
  const runs = [];
  /** @type {(() => void)[]} Each takes the entries that its observer has yet to be told of. */
  const flushes = [];
  /** @type {number | null} */
  let firstPaint = null;
  /** @type {any} */
  let largestPaint = null;

  /** @type {(url: string) => string} */
  const withoutFragment = (url) => url.split('#')[0];

  /** @type {(element: Element) => string} */
  function stepTo(element) {
    const id = element.getAttribute('id');
    if (id) {
      return `${element.localName}#${CSS.escape(id)}`;
    }
    const classes = [...element.classList].slice(0, 2).map((name) => `.${CSS.escape(name)}`);
    const step = CSS.escape(element.localName) + classes.join('');
    // A form's field may be named "children".
    const parent = element.parentElement;
    const siblings = parent ? [...Reflect.get(Element.prototype, 'children', parent)] : [];
    const kin = siblings.filter((other) => other.localName === element.localName);
    const hasTwin = kin.some((other) => other !== element && other.matches(step));
    return hasTwin ? `${step}:nth-of-type(${kin.indexOf(element) + 1})` : step;
  }

  /** @type {(node: Node | null, image?: string) => Note} */
  const describe = (node, image) => {
    const element = node instanceof Element ? node : node && node.parentElement;
    if (!element) {
      return { selector: '', text: image || '' };
    }
    const steps = [];
    /** @type {Element | null} */
    let next = element;
    for (; next && steps.length < LONGEST_SELECTOR; next = next.parentElement) {
      steps.unshift(stepTo(next));
      if (next.getAttribute('id') || next === document.body) {
        break;
      }
    }
    const text = image || (element instanceof HTMLImageElement && element.currentSrc) ||
      (element instanceof HTMLElement ? element.innerText : element.textContent) || '';
    return {
      selector: steps.join(' > '),
      text: text.slice(0, 10 * LONGEST_TEXT).replace(/\s+/g, ' ').trim().slice(0, LONGEST_TEXT),
    };
  };

  /**
   * When a script last added the element, its text or something around it.
   * @type {(element: Element, before: number) => number | null}
   */
  function timeInserted(element, before) {
    /** @type {Node[]} */
    const nodes = [...element.childNodes];
    for (let node = /** @type {Node | null} */ (element); node; node = node.parentNode) {
      nodes.push(node);
    }
    const latest = nodes.map((node) => insertions.get(node) || 0).filter((time) => time < before)
      .reduce((a, b) => Math.max(a, b), 0);
    return latest || null;
  }

  /** @type {(element: Element) => string[]} */
  function scriptsBefore(element) {
    const follows = Node.DOCUMENT_POSITION_FOLLOWING;
    return [...document.scripts]
      .filter((script) => script.src && !script.async && !script.defer && script.type !== 'module')
      .filter((script) => script.compareDocumentPosition(element) & follows)
      .map((script) => withoutFragment(script.src));
  }

  /** @type {(entry: any) => void} */
  function notePaint({ element, startTime, size, url }) {
    const image = url.startsWith('http') ? withoutFragment(url) : '';
    largestPaint = {
      at: startTime,
      size,
      image,
      element: describe(element, image),
      isLazy: element instanceof HTMLImageElement && element.getAttribute('loading') === 'lazy',
      inserted: element && timeInserted(element, startTime),
      earlierScripts: element ? scriptsBefore(element) : [],
    };
  }

  /** @type {(entry: any) => void} */
  function noteShift({ startTime, value, sources }) {
    // The browser lists the largest first. Nobody touches the page, so no shift follows input.
    const notes = sources.slice(0, 1).map((/** @type {any} */ source) => describe(source.node));
    shifts.push({ at: startTime, value, notes });
  }

  /** @type {(entry: any) => void} */
  function noteFile({ name, responseEnd, responseStatus, renderBlockingStatus }) {
    const url = withoutFragment(name);
    files.push({ url, arrived: responseEnd, blocksRendering: renderBlockingStatus === 'blocking' });
    if (responseStatus > 0) {
      answered.add(url);
    }
  }

  /** @type {(entry: any) => void} */
  function noteFrame({ scripts }) {
    for (const { sourceURL: url, startTime: start, duration } of scripts) {
      if (url.startsWith('http')) {
        runs.push({ url, start, end: start + duration });
      }
    }
  }

  /** @type {(type: string, note: (entry: PerformanceEntry) => void) => void} */
  function observe(type, note) {
    let count = 0;
    /** @type {(entries: PerformanceEntry[]) => void} */
    const take = (entries) => entries.filter(() => ++count <= MOST_ENTRIES).forEach(note);
    const observer = new PerformanceObserver((list) => take(list.getEntries()));
    observer.observe({ type, buffered: true });
    flushes.push(() => take(observer.takeRecords()));
  }

  /** @returns {void} */
  function watchInsertions() {
    new MutationObserver((records) => {
      const now = performance.now();
      for (const node of records.flatMap((record) => [...record.addedNodes])) {
        insertions.set(node, insertions.get(node) || now);
      }
    }).observe(document, { subtree: true, childList: true });
  }

  /** @returns {{cls: number, shifted: Note[]}} The worst session of shifts. */
  function worstShifts() {
    const failed = [...failures].filter(([url]) => !answered.has(url)).map(([, time]) => time);
    /** @type {(typeof shifts)[]} */
    const sessions = [];
    for (const shift of shifts) {
      const session = sessions[sessions.length - 1];
      if (failed.some((time) => Math.abs(shift.at - time) < AFTER_FAILURE_MS)) {
        continue;
      }
      if (session && shift.at - session[session.length - 1].at < SESSION_GAP_MS &&
          shift.at - session[0].at < LONGEST_SESSION_MS) {
        session.push(shift);
      } else {
        sessions.push([shift]);
      }
    }
    /** @type {(session: typeof shifts) => number} */
    const total = (session) => session.reduce((sum, shift) => sum + shift.value, 0);
    const [worst = []] = sessions.sort((a, b) => total(b) - total(a));
    const notes = worst.sort((a, b) => b.value - a.value).flatMap((shift) => shift.notes);
    const distinct = new Map(notes.map((note) => [note.selector, note]));
    return { cls: total(worst), shifted: [...distinct.values()].slice(0, MOST_SHIFTED) };
  }

  /** @returns {string[]} The images in view that were not painted, and could be the largest. */
  function findRivals() {
    const rivals = [];
    for (const element of [...document.querySelectorAll('body *')].slice(0, MOST_ENTRIES)) {
      const box = element.getBoundingClientRect();
      const width = Math.min(box.right, innerWidth) - Math.max(box.left, 0);
      const height = Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
      if (width <= 0 || height <= 0) {
        continue;
      }
      const isLarger = !largestPaint || width * height > largestPaint.size;
      if (element instanceof HTMLImageElement) {
        // Without both sizes, a failed image has the box of its alt text.
        const hasSize = element.hasAttribute('width') && element.hasAttribute('height');
        if (element.naturalWidth === 0 && (isLarger || !hasSize)) {
          rivals.push(element.currentSrc || element.src);
        }
      } else if (isLarger) {
        rivals.push((getComputedStyle(element).backgroundImage.match(/url\("(.*?)"\)/) || [])[1]);
      }
    }
    return rivals.filter((url) => url && url.startsWith('http')).map(withoutFragment);
  }

  /**
   * With a `srcset`, an image's natural size is not that of its file.
   * @type {(image: HTMLImageElement) => Promise<{width: number, height: number}>}
   */
  async function pixelsOf(image) {
    if (!image.srcset && !(image.parentElement instanceof HTMLPictureElement)) {
      return { width: image.naturalWidth, height: image.naturalHeight };
    }
    const bitmap = await createImageBitmap(image);
    const { width, height } = bitmap;
    bitmap.close();
    return { width, height };
  }

  /** @returns {Promise<object[]>} Each raster image once, where it is shown largest. */
  async function measureImages() {
    const shown = [...document.images]
      .filter((image) => image.naturalWidth > 0 && image.clientWidth * image.clientHeight > 0)
      .filter((image) => /^http(?!.*\.svgz?([?#]|$))/i.test(image.currentSrc))
      .sort((a, b) => a.clientWidth * a.clientHeight - b.clientWidth * b.clientHeight);
    const images = [];
    const largest = new Map(shown.map((image) => [image.currentSrc, image]));
    for (const [url, image] of [...largest].slice(-MOST_IMAGES)) {
      const pixels = await pixelsOf(image).catch(() => null);
      const fit = getComputedStyle(image).objectFit;
      if (pixels && fit !== 'none') {
        // What covers its box is drawn larger than that, and cropped.
        const scales = [image.clientWidth / pixels.width, image.clientHeight / pixels.height];
        const [across, down] = fit === 'cover' ? scales.map(() => Math.max(...scales)) : scales;
        images.push({
          url: withoutFragment(url),
          selector: describe(image).selector,
          naturalWidth: pixels.width,
          naturalHeight: pixels.height,
          shownWidth: Math.round(pixels.width * across * devicePixelRatio),
          shownHeight: Math.round(pixels.height * down * devicePixelRatio),
        });
      }
    }
    return images;
  }

  /**
   * A paint is reported only once its frame is on the screen, which on a busy machine can be long
   * after the page has come to rest.
   * @returns {Promise<void>}
   */
  async function awaitPaints() {
    const end = performance.now() + LONGEST_WAIT_FOR_PAINT_MS;
    do {
      for (let frames = 0; frames < 4; ++frames) {
        await new Promise(requestAnimationFrame);
      }
      flushes.forEach((flush) => flush());
    } while (performance.now() < end &&
      (!largestPaint || [...document.images].some(isYetToBeReported)));
  }

  /** @type {(image: HTMLImageElement) => boolean} */
  function isYetToBeReported(image) {
    const box = image.getBoundingClientRect();
    const height = Math.min(box.bottom, innerHeight) - Math.max(box.top, 0);
    const area = Math.min(box.width * height, image.naturalWidth * image.naturalHeight);
    return area > largestPaint.size * 1.1;
  }

  /** @returns {Promise<object>} */
  async function report() {
    await awaitPaints();
    const rivals = findRivals();
    const images = await measureImages();
    return { firstPaint, largestPaint, rivals, ...worstShifts(), files, runs, images };
  }

  if (window !== top || location.protocol === 'about:') {
    return;
  }
  /** @type {any} */ (console).timeStamp(`amble ${performance.now()}`);
  observe('paint', ({ name, startTime }) => {
    firstPaint = name === 'first-contentful-paint' ? startTime : firstPaint;
  });
  observe('largest-contentful-paint', notePaint);
  observe('layout-shift', noteShift);
  observe('resource', noteFile);
  observe('long-animation-frame', noteFrame);
  document.addEventListener('readystatechange', watchInsertions, { once: true });
  window.addEventListener('error', ({ target }) => {
    if (target instanceof HTMLImageElement) {
      failures.set(withoutFragment(target.currentSrc || target.src), performance.now());
    }
  }, true);
  Object.assign(window, { ambleReport: report, ambleDescribe: describe });
})();
