// A page as the server sent it, beside what a browser made of it.

/** @type {() => Promise<Rendering[]>} */
const loadRenderings = once(() => readTable("renderings"));
/** @type {() => Promise<Screenshot[]>} */
const loadScreenshots = once(() => readTable("screenshots"));

/** @param {Snapshot} snapshot */
function directivesOf({ noindex, nofollow }) {
    return [noindex && "noindex", nofollow && "nofollow"].filter(Boolean).join(", ");
}

/** @type {[string, (snapshot: Snapshot) => string | undefined][]} */
const comparedFacts = [
    ["Title", ({ title }) => title],
    ["Description", ({ description }) => description],
    ["Main heading", ({ h1 }) => h1],
    ["Canonical", ({ canonical }) => canonical],
    ["Robots directives", directivesOf],
    ["Words", ({ words }) => formatCount(words)],
    ["Internal links", ({ links }) => formatCount(links)],
];

/** @param {string | undefined} text */
function textOrNone(text) {
    return text ? element("span", "foreign", text) : element("span", "muted", "None");
}

/**
 * @param {Snapshot} raw
 * @param {Snapshot} rendered
 */
function comparisonTable(raw, rendered) {
    const headings = ["Fact", "As served", "After scripts ran"];
    return tableOf("compared", headings, comparedFacts, ([name, read]) => {
        const differs = read(raw) !== read(rendered);
        const row = tableRow(element("span", "row", name, differs && badge("tone-warn", "Differs")),
            textOrNone(read(raw)), textOrNone(read(rendered)));
        row.classList.toggle("differs", differs);
        return row;
    });
}

/**
 * @param {string} title
 * @param {Excerpt} excerpt
 * @param {boolean} open
 */
function excerptEntry(title, excerpt, open) {
    const differs = excerpt.rows.length > 0;
    const summary = element("summary", "stop", element("span", "title", title),
        element("span", "reach", differs ? "Changed by scripts" : "The same"));
    return disclosure(summary, () => [
        differs ? diffTable(excerpt, "As served", "After scripts ran") : remark("No line differs."),
        excerpt.left_out > 0 && remark(`And ${counted(excerpt.left_out, "more changed line")}.`),
    ], open && differs);
}

/** @param {Address} address */
async function renderingSection({ id, raw, seen }) {
    if (!raw || !seen) {
        return undefined;
    }
    const rendering = (await loadRenderings()).find(each => each.url === id);
    const lines = rendering
        ? element("div", "card entries", excerptEntry("Text", rendering.text, true),
            rendering.markup && excerptEntry("Markup", rendering.markup, false))
        : remark("This report has no room to compare this page line by line.");
    return section("Raw and rendered", undefined, comparisonTable(raw, seen), lines);
}

/** @param {Address} address */
async function screenshotSection({ id, label }) {
    const shot = (await loadScreenshots()).find(each => each.url === id);
    return shot && section("Screenshot", undefined, Object.assign(element("img", "card screenshot"),
        { src: shot.image, alt: `${label} as the browser showed it` }));
}
