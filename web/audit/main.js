// Navigation between views, printing, and start-up.

/**
 * @typedef {object} View
 * @property {string} title
 * @property {Child[]} content
 * @property {string} [tab] The tab to highlight, for a view that has none of its own.
 * @property {Element | null} [focus] Where the reader starts, if not at the top.
 * @property {() => Child[]} [printed] What takes its place on paper.
 */

/** @typedef {{view: View, tab: string, box: HTMLElement, scroll: number}} Shown */

/** @type {Map<string, (query: URLSearchParams) => View>} */
const views = new Map(Object.entries({
    overview: overviewView,
    findings: findingsView,
    pages: pagesView,
    page: pageView,
    structure: structureView,
    changes: changesView,
    checks: checksView,
}));

const mainBox = byId("main", HTMLElement);
const paperBox = byId("paper", HTMLElement);
const tabs = [...byId("tabs", HTMLElement).querySelectorAll("a")];

/**
 * The views last shown, by their history entries, so that Back finds each as it was left.
 * @type {Map<string, Shown>}
 */
const recentViews = new Map();
const mostRecentViews = 20;
/** @type {Shown | undefined} */
let current;

/** @returns {Shown} */
function buildView() {
    const [, name, query] = /^#?([^?]*)\??(.*)/.exec(location.hash) || [];
    const view = (views.get(name) || overviewView)(new URLSearchParams(query));
    const box = element("div", "parts", ...view.content);
    box.addEventListener("focusin", event => {
        view.focus = /** @type {Element} */ (event.target);
    });
    return { view, tab: view.tab || (views.has(name) ? name : "overview"), box, scroll: -1 };
}

/** An entry's state is its key in `recentViews`, and how far it was scrolled, for a reload. */
function viewOfThisEntry() {
    const { key = `${performance.timeOrigin} ${performance.now()} ${location.hash}`, scroll = -1 } =
        history.state || {};
    history.replaceState({ key, scroll }, "");
    const shown = recentViews.get(key) || { ...buildView(), scroll };
    recentViews.set(key, shown);
    if (recentViews.size > mostRecentViews) {
        recentViews.delete(recentViews.keys().next().value);
    }
    return shown;
}

/** Browsers limit how often the state may be replaced, so this waits for a pause. */
function rememberScrolling() {
    let timer = 0;
    addEventListener("scroll", () => {
        clearTimeout(timer);
        timer = setTimeout(() =>
            history.replaceState({ ...history.state, scroll: scrollY }, ""), 150);
    });
}

function showView() {
    const isFirst = !current;
    if (current) {
        current.scroll = scrollY;
    }
    current = viewOfThisEntry();
    const { view, tab, box, scroll } = current;
    const start = view.focus instanceof HTMLElement && view.focus;
    mainBox.replaceChildren(box);
    mainBox.setAttribute("aria-label", view.title);
    document.title = `${tab === "overview" ? "" : `${view.title} · `}Site audit of ${audit.site}`;
    for (const link of tabs) {
        link.setAttribute("aria-current", link.hash === `#${tab}` ? "page" : "false");
    }
    if (start || !isFirst) {
        (start || mainBox).focus({ preventScroll: true });
    }
    if (start && scroll < 0) {
        start.scrollIntoView();
    } else {
        scrollTo(0, Math.max(scroll, 0));
    }
}

/** For printing: lays out the view in full, and undoes that afterwards. */
function preparePaper() {
    const folded = [...mainBox.querySelectorAll("details")].filter(details => !details.open);
    for (const details of folded) {
        details.open = true;
        // The browser's own event would fill it only after the pages were laid out.
        details.dispatchEvent(new Event("toggle"));
    }
    if (current && current.view.printed) {
        paperBox.replaceChildren(element("div", "parts", ...current.view.printed()));
    }
    addEventListener("afterprint", () => {
        folded.forEach(details => details.removeAttribute("open"));
        paperBox.replaceChildren();
    }, { once: true });
}

function printWholeReport() {
    if (current && current.tab !== "overview") {
        history.pushState(null, "", routeTo("overview"));
        showView();
    }
    print();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    /** @param {1 | -1} step */
    const move = step => () => focusNext(mainBox.querySelectorAll(".stop"), step);
    const search = mainBox.querySelector("input");
    if (event.target === search) {
        runShortcut(event, { "Enter": move(1) });
        return;
    }
    /** @type {Shortcuts} */
    const shortcuts = { "j": move(1), "k": move(-1) };
    if (search) {
        shortcuts["/"] = () => search.focus();
    }
    tabs.filter(tab => !tab.hidden).forEach((tab, i) => {
        shortcuts[i + 1] = () => tab.click();
    });
    runShortcut(event, shortcuts);
}

function showMasthead() {
    byId("site", HTMLElement).textContent = audit.site;
    byId("byline", HTMLElement).append(
        `${formatTime(audit.started_at)} · ${counted(site.pages.length, "page")}`,
        audit.partial ? badge("tone-warn", "Part of the site only") : "");
    byId("maker", HTMLElement).textContent = `Made with amble ${audit.version}`;
    byId("changes-tab", HTMLElement).hidden = !audit.previous;
    for (const part of document.querySelectorAll("body > [hidden]")) {
        part.removeAttribute("hidden");
    }
}

/** @param {unknown} failure */
function showFailure(failure) {
    mainBox.hidden = false;
    mainBox.replaceChildren(element("p", "notice tone-bad", "This report could not be read. It "
        + `needs the whole file, and a browser of 2023 or later. (${failure})`));
}

async function openReport() {
    setUpTheme();
    await loadSite();
    showMasthead();
    history.scrollRestoration = "manual";
    showView();
    rememberScrolling();
    addEventListener("hashchange", showView);
    addEventListener("keydown", onKey);
    addEventListener("beforeprint", preparePaper);
    byId("print", HTMLElement).addEventListener("click", printWholeReport);
    byId("skip", HTMLElement).addEventListener("click", event => {
        event.preventDefault();
        mainBox.focus();
    });
}

openReport().catch(showFailure);
