// The controls, and start-up.

/** @type {Timeline} */
const timeline = JSON.parse(byId("data", HTMLScriptElement).text);

const searchBox = byId("search", HTMLInputElement);
const siteMenu = byId("site", HTMLSelectElement);
const clearButton = byId("clear", HTMLButtonElement);
const timelineBox = byId("timeline", HTMLElement);
/** @type {Map<Kind, HTMLButtonElement>} */
const kindButtons = new Map();
const rowsInBatch = 15;
const knownPages = new Set(timeline.visits.flatMap(visit => [
    ...visit.changes.map(change => change.url),
    ...visit.problems.flatMap(problem => problem.examples),
]));

/** @param {HTMLButtonElement} toggle */
function isPressed(toggle) {
    return toggle.getAttribute("aria-pressed") === "true";
}

/**
 * A page's whole address stands for that page alone, and not for all that start like it.
 * @returns {Filter}
 */
function currentFilter() {
    const text = searchBox.value.trim();
    const page = knownPages.has(text) ? text : "";
    return {
        kinds: new Set([...kindButtons].filter(([, b]) => isPressed(b)).map(([kind]) => kind)),
        site: siteMenu.value,
        page,
        words: page ? [] : text.toLowerCase().split(/\s+/).filter(word => word !== ""),
    };
}

/** The id of the visit that the address names, as in "#visit-12&q=refund", or "". */
function linkedVisit() {
    return /^#(visit-\d+)(&|$)/.exec(location.hash)?.[1] ?? "";
}

/** @param {string} [visit] */
function keepFilterInAddress(visit) {
    const { kinds: chosen, site } = currentFilter();
    const fields = { q: searchBox.value, kind: [...chosen].join(","), site };
    const query = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
    const fragment = [visit, query.toString()].filter(Boolean).join("&");
    history.replaceState(null, "", fragment ? `#${fragment}` : location.href.split("#")[0]);
}

/** @param {URLSearchParams} fields */
function setFilter(fields) {
    const chosen = (fields.get("kind") ?? "").split(",");
    searchBox.value = fields.get("q") ?? "";
    siteMenu.value = fields.get("site") ?? "";
    siteMenu.selectedIndex = Math.max(siteMenu.selectedIndex, 0);
    kindButtons.forEach(
        (toggle, kind) => toggle.setAttribute("aria-pressed", String(chosen.includes(kind))));
}

/** @param {string} url */
function narrowTo(url) {
    setFilter(new URLSearchParams({ q: url }));
    showTimeline();
    searchBox.focus();
}

/** @param {Matches[]} selections */
function describeMatches(selections) {
    const changes = selections.reduce((sum, s) => sum + s.matches, 0);
    const problems = selections.reduce((sum, s) => sum + s.problems.length, 0);
    const found = [changes > 0 && counted(changes, "change"),
        problems > 0 && counted(problems, "problem")].filter(Boolean);
    const partial = timeline.visits.map(changesHeld).some(({ held, total }) => held < total);
    return (found.length > 0 ? `Found ${found.join(" and ")}` : "Nothing matches")
        + (partial ? " in the part of the history that this file holds." : ".");
}

/** @param {string} [wanted] The id of a visit's section that must be among those built. */
function showTimeline(wanted) {
    const filter = currentFilter();
    const filtering = isFiltering(filter);
    const selections = timeline.visits.map(visit => select(visit, filter));
    const rows = timelineRows(selections, filtering);
    const wantedAt = rows.findIndex(r => !Array.isArray(r) && `visit-${r.visit.number}` === wanted);
    const topmost = rows[wantedAt]
        || rows.find(row => !Array.isArray(row) && changeTotal(row.visit) > 0);
    timelineBox.replaceChildren(
        appendInBatches(element("div", ""), rows,
            row => (Array.isArray(row)
                ? quietSection(row)
                : visitSection(row, row === topmost || filter.page !== "")),
            batches(wantedAt + 1 + rowsInBatch, rowsInBatch)));
    if (timeline.visits.length === 0) {
        timelineBox.append(element("p", "notice", "No visit has ended yet."));
    }
    if (timeline.earlier_visits > 0) {
        timelineBox.append(element("p", "notice small",
            `This file leaves out ${counted(timeline.earlier_visits, "earlier visit")}. `,
            element("code", "", "amble export changes --all"), " prints every change."));
    }
    byId("status", HTMLElement).textContent = filtering ? describeMatches(selections) : "";
    clearButton.hidden = !filtering;
    keepFilterInAddress(wanted);
}

/** @param {string} [wanted] */
function clearFilters(wanted) {
    setFilter(new URLSearchParams());
    showTimeline(wanted);
}

function followAddress() {
    const id = linkedVisit();
    // A link to a visit keeps the filter, unless that hides the visit.
    if (location.hash !== `#${id}` || id === "") {
        setFilter(new URLSearchParams(location.hash.slice(1)));
    }
    showTimeline(id);
    if (id !== "" && !document.getElementById(id)) {
        clearFilters(id);
    }
    document.getElementById(id)?.scrollIntoView();
}

/** @param {boolean} isPrinting */
function showForPrinting(isPrinting) {
    view.isPrinting = isPrinting;
    showTimeline(linkedVisit());
}

function setUpFilters() {
    for (const [kind, { label, tone }] of Object.entries(kinds)) {
        const toggle = button(`chip ${tone}`, label, () => {
            toggle.setAttribute("aria-pressed", String(!isPressed(toggle)));
            showTimeline();
        });
        toggle.setAttribute("aria-pressed", "false");
        toggle.value = kind;
        kindButtons.set(/** @type {Kind} */ (kind), toggle);
    }
    byId("kinds", HTMLElement).append(...kindButtons.values());

    const sites = new Set(timeline.visits.flatMap(
        visit => [...visit.changes, ...visit.problems].map(item => item.site)));
    sites.delete("");
    [...sites].sort(compareNaturally).forEach(site => siteMenu.add(new Option(site, site)));
    siteMenu.hidden = sites.size < 2;

    searchBox.addEventListener("input", () => showTimeline());
    siteMenu.addEventListener("change", () => showTimeline());
    clearButton.addEventListener("click", () => {
        clearFilters();
        searchBox.focus();
    });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
    /** @param {1 | -1} step */
    const move = step => () => focusNext(timelineBox.querySelectorAll("summary"), step);
    /** @type {Shortcuts} */
    const shortcuts = event.target === searchBox
        ? { "Enter": move(1) }
        : { "/": () => searchBox.focus(), "j": move(1), "k": move(-1) };
    if (isFiltering(currentFilter())) {
        shortcuts.Escape = () => clearFilters();
    }
    runShortcut(event, shortcuts);
}

setUpTheme();
setUpFilters();
showOverview(timeline);
followAddress();
addEventListener("hashchange", () => location.hash === "#timeline"
    ? keepFilterInAddress()
    : followAddress());
addEventListener("beforeprint", () => showForPrinting(true));
addEventListener("afterprint", () => showForPrinting(false));
addEventListener("keydown", onKey);
