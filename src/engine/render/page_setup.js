// Runs in each frame before the page's own scripts. It stops the page from navigating away, and
// tells amble when the page is quiet. A page that undoes this only causes its own timeout: the
// network isolation is enforced outside the page.
(() => {
  'use strict';

  const SHORT_TIMER_MS = 2000;
  const QUIET_MS = 100;
  const MOST_DIALOGS = 100;
  const MOST_CONSOLE_ERRORS = 500;

  /** @type {any} The window, for replacing what its type declares read-only. */
  const page = window;
  const { setTimeout, requestAnimationFrame, MutationObserver, __ambleLeave: reportLeaving } = page;
  const { revealsLazyContent, watchesDevice } = page.__ambleSetup;
  const now = performance.now.bind(performance);

  /** @type {Set<unknown>} Short timers that have yet to fire, and other work that is under way. */
  const awaited = new Set();
  let loaded = false;
  let lastStirred = 0;
  let framesOwed = 0;

  /** @returns {void} */
  function countFrame() {
    if (--framesOwed > 0) {
      requestAnimationFrame(countFrame);
    }
  }

  /**
   * Records activity. Resize and intersection observers see it only in the next frame.
   * @returns {void}
   */
  function stir() {
    lastStirred = now();
    if (!loaded) {
      return;
    }
    if (framesOwed === 0) {
      requestAnimationFrame(countFrame);
    }
    framesOwed = 2;
  }

  /** @returns {'loading' | 'busy' | 'quiet'} */
  function state() {
    if (document.readyState !== 'complete') {
      return 'loading';
    }
    if (!loaded) {
      loaded = true;
      const changes = { subtree: true, childList: true, characterData: true };
      new MutationObserver(stir).observe(document, changes);
      stir();
    }
    return awaited.size > 0 || framesOwed > 0 || now() - lastStirred < QUIET_MS ? 'busy' : 'quiet';
  }

  /** @type {(thing: unknown) => void} */
  function release(thing) {
    if (awaited.delete(thing)) {
      stir();
    }
  }

  /** @returns {void} */
  function watchTimers() {
    for (const kind of ['Timeout', 'Interval']) {
      const set = page[`set${kind}`];
      const clear = page[`clear${kind}`];
      /** @type {(handler: TimerHandler, delay?: number, ...rest: unknown[]) => number} */
      page[`set${kind}`] = (handler, delay, ...rest) => {
        const id = set(handler, delay, ...rest);
        if (!(Number(delay) > SHORT_TIMER_MS)) {
          awaited.add(id);
          // Timers with one delay fire in order, so this one comes just after the page's.
          setTimeout(release, delay, id);
        }
        return id;
      };
      /** @type {(id?: number) => void} */
      page[`clear${kind}`] = (id) => {
        awaited.delete(id);
        clear(id);
      };
    }
  }

  /**
   * Apps often show nothing until a worker, a database or WebAssembly is ready.
   * @returns {void}
   */
  function watchBackgroundWork() {
    /** @type {(owner: any, name: string) => void} */
    const watch = (owner, name) => {
      owner[name] = new Proxy(owner[name], {
        apply(target, self, parameters) {
          const work = Reflect.apply(target, self, parameters);
          const end = () => release(work);
          awaited.add(work);
          if (work instanceof IDBRequest) {
            work.addEventListener('success', end);
            work.addEventListener('error', end);
            return work;
          }
          return work.finally(end);
        },
      });
    };
    watch(IDBFactory.prototype, 'open');
    watch(IDBFactory.prototype, 'databases');
    for (const name of ['compile', 'compileStreaming', 'instantiate', 'instantiateStreaming']) {
      watch(page.WebAssembly, name);
    }
    page.Worker = class extends Worker {
      /** @param {ConstructorParameters<typeof Worker>} parameters */
      constructor(...parameters) {
        super(...parameters);
        awaited.add(this);
        this.addEventListener('message', () => release(this));
      }
    };
  }

  /**
   * Makes the whole page count as near the viewport, so that lazy content loads.
   * @returns {void}
   */
  function revealLazyContent() {
    page.IntersectionObserver = new Proxy(IntersectionObserver, {
      construct(target, [callback, options], newTarget) {
        const widened = { ...options, rootMargin: '1000000px 0px' };
        return Reflect.construct(target, [callback, widened.root ? options : widened], newTarget);
      },
    });
  }

  /**
   * Starting a navigation stops the parser, even if it then fails, so one during loading is
     * cancelled here. So is one that makes no request, which amble could not otherwise refuse.
   * @returns {void}
   */
  function stayOnThePage() {
    page.navigation.addEventListener('navigate', (/** @type {any} */ event) => {
      const { url, sameDocument } = event.destination;
      const source = event.sourceElement || {};
      const isForm = event.formData || source.form || source instanceof HTMLFormElement;
      if (event.downloadRequest !== null) {
        event.preventDefault();
      } else if (window === top && !sameDocument && !isForm &&
          (document.readyState !== 'complete' || !url.startsWith('http'))) {
        event.preventDefault();
        reportLeaving(url);
      }
    });
    for (const name of ['back', 'forward', 'go']) {
      page.History.prototype[name] = () => {};
    }
    page.open = () => null;
    page.close = () => {};
    page.print = () => {};
  }

  /**
   * A service worker would intercept later pages' requests. Search engines refuse it too.
   * @returns {void}
   */
  function refuseServiceWorkers() {
    if (!page.ServiceWorkerContainer) {
      return;
    }
    const { prototype } = page.ServiceWorkerContainer;
    /** @type {() => Promise<never>} */
    const refuse = () =>
      Promise.reject(new DOMException('amble runs no service worker', 'SecurityError'));
    prototype.register = refuse;
    Object.defineProperty(prototype, 'ready', { get: refuse });
  }

  /**
   * Notes whether a script asks anything to which a phone would give another answer.
   * @returns {void}
   */
  function watchDevice() {
    const note = () => Object.defineProperty(page, '__ambleHeedsDevice', { value: true });
    /** @type {[object, string[]][]} */
    const questions = [
      [page, ['innerWidth', 'outerWidth', 'visualViewport', 'matchMedia']],
      [Screen.prototype, ['width', 'availWidth']],
      [Navigator.prototype, ['userAgent', 'userAgentData', 'maxTouchPoints']],
      [Element.prototype, ['clientWidth']],
      [HTMLElement.prototype, ['offsetWidth']],
    ];
    for (const [owner, names] of questions) {
      for (const name of names) {
        /** @type {any} */
        const property = Object.getOwnPropertyDescriptor(owner, name);
        if (property) {
          const part = property.get ? 'get' : 'value';
          property[part] = new Proxy(property[part], {
            apply: (target, self, parameters) => note() && Reflect.apply(target, self, parameters),
          });
          Object.defineProperty(owner, name, property);
        }
      }
    }
  }

  /** @returns {void} */
  function dismissDialogs() {
    let count = 0;
    const answers = { alert: undefined, confirm: false, prompt: null };
    for (const [name, answer] of Object.entries(answers)) {
      page[name] = () => {
        if (++count > MOST_DIALOGS) {
          throw new Error('amble dismissed too many dialogs');
        }
        return answer;
      };
    }
  }

  /**
   * Each line would cross the pipe to amble, which wants only errors.
   * @returns {void}
   */
  function hushConsole() {
    for (const name of ['log', 'info', 'debug', 'warn', 'trace', 'dir', 'table', 'group',
      'groupCollapsed', 'groupEnd', 'count', 'clear']) {
      page.console[name] = () => {};
    }
    const { error } = console;
    let count = 0;
    console.error = (/** @type {unknown[]} */ ...values) => {
      if (++count <= MOST_CONSOLE_ERRORS) {
        error(...values);
      }
    };
  }

  /**
   * window.name and sessionStorage belong to the tab, and survive clearing the site's data.
   * @returns {void}
   */
  function forgetTheLastPage() {
    page.name = '';
    try {
      sessionStorage.clear();
    } catch {
      // A sandboxed page has no storage.
    }
  }

  if (window === top && location.protocol === 'about:') {
    return;
  }
  delete page.__ambleLeave;
  delete page.__ambleSetup;
  // amble answers the page's requests, although the browser itself has no network.
  Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true });
  stayOnThePage();
  refuseServiceWorkers();
  dismissDialogs();
  hushConsole();
  if (window === top) {
    forgetTheLastPage();
    watchTimers();
    watchBackgroundWork();
    // A list that grows when its end comes into view would grow only once.
    if (revealsLazyContent) {
      revealLazyContent();
    }
    if (watchesDevice) {
      watchDevice();
    }
    Object.defineProperty(window, '__ambleState', { value: state });
  }
})();
