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

/** @param {HTMLButtonElement} toggle */
function isPressed(toggle) {
    return toggle.getAttribute("aria-pressed") === "true";
}

/** @returns {Filter} */
function currentFilter() {
    return {
        kinds: new Set([...kindButtons].filter(([, b]) => isPressed(b)).map(([kind]) => kind)),
        site: siteMenu.value,
        words: searchBox.value.toLowerCase().split(/\s+/).filter(word => word !== ""),
    };
}

/** @param {Matches[]} selections */
function describeMatches(selections) {
    const changes = selections.reduce((sum, s) => sum + s.matches, 0);
    const problems = selections.reduce((sum, s) => sum + s.problems.length, 0);
    const found = [changes > 0 && counted(changes, "change"),
        problems > 0 && counted(problems, "problem")].filter(Boolean);
    const partial = timeline.visits.some(visit => visit.changes.length < changeTotal(visit));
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
    const topmost = rows[wantedAt] || rows.find(row => !Array.isArray(row));
    timelineBox.replaceChildren(
        appendInBatches(element("div", ""), rows,
            row => (Array.isArray(row) ? quietSection(row) : visitSection(row, row === topmost)),
            { first: wantedAt + 1 + rowsInBatch, then: rowsInBatch }));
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
}

/** @param {string} [wanted] */
function clearFilters(wanted) {
    searchBox.value = "";
    siteMenu.value = "";
    kindButtons.forEach(toggle => toggle.setAttribute("aria-pressed", "false"));
    showTimeline(wanted);
}

function showLinkedVisit() {
    const id = location.hash.slice(1);
    if (!/^visit-\d+$/.test(id)) {
        return;
    }
    if (!document.getElementById(id)) {
        clearFilters(id);
    }
    const section = document.getElementById(id);
    if (section) {
        section.scrollIntoView();
    }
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
    [...sites].sort().forEach(site => siteMenu.add(new Option(site, site)));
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
showTimeline(location.hash.slice(1));
showLinkedVisit();
addEventListener("hashchange", showLinkedVisit);
addEventListener("keydown", onKey);
