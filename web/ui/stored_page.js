// An archived page, built anew from its words. None of its markup comes near the browser.

/** The server sends no others, and none of these can load or run anything. */
const readableTags = new Set(("b blockquote br caption code dd div dl dt em h1 h2 h3 h4 h5 h6 hr i "
    + "li ol p pre span strong sub sup table tbody td th thead tr ul").split(" "));

/**
 * A link leads to the stored copy of its target, if there is one, and never to the site.
 * @param {string} job
 * @param {{tag: string, stored?: string}} piece
 */
function readableElement(job, { tag, stored }) {
    if (stored) {
        return link("", routeTo("page", { job, url: stored }));
    }
    if (readableTags.has(tag)) {
        return document.createElement(tag);
    }
    return tag === "a"
        ? having(element("span", "unstored"), { title: "This link was not followed" })
        : element("span", "picture");
}

/**
 * @param {string} job
 * @param {Piece[]} outline
 */
function readable(job, outline) {
    const article = having(element("article", "card copy foreign"), { dir: "auto" });
    /** @type {HTMLElement[]} */
    const open = [article];
    for (const piece of outline) {
        const parent = open[open.length - 1];
        if (piece === null) {
            open.pop();
        } else if (typeof piece === "string") {
            parent.append(piece);
        } else {
            open.push(parent.appendChild(readableElement(job, piece)));
        }
    }
    return article;
}

/**
 * @param {string} job
 * @param {Stored} page
 */
function storedText(job, page) {
    if (page.redirect_to) {
        return emptyCard("This address redirects", "It leads to ",
            storedLink(job, { url: page.redirect_to, title: "" }));
    }
    return page.outline.length > 0 ? readable(job, page.outline)
        : emptyCard("No text to show", sentence(page.error || "it is not text, or was not kept"));
}

/**
 * Buttons that choose what `holder` shows.
 * @param {HTMLElement} holder
 * @param {[string, () => HTMLElement][]} choices
 */
function switcher(holder, choices) {
    const buttons = choices.map(([label], i) => button("", label, () => choose(i)));

    /** @param {number} chosen */
    function choose(chosen) {
        buttons.forEach((each, i) => each.setAttribute("aria-pressed", String(i === chosen)));
        holder.replaceChildren(choices[chosen][1]());
    }

    choose(0);
    return element("div", "switcher", ...buttons);
}

/**
 * @param {string} job
 * @param {Stored} page
 */
function storedContents(job, page) {
    const holder = element("div", "");
    const verbatim = (/** @type {string} */ text) => element("pre", "card foreign", text);
    const choices = switcher(holder, [["Text", () => storedText(job, page)],
        ["Markdown", () => verbatim(page.markdown || "There is no text.")],
        ["Source", () => verbatim(page.source || "There is no text.")],
        ["Headers", () => verbatim(page.head || "No response was kept.")]]);
    return [element("div", "row spread", choices, element("span", "remark",
        `As stored ${formatTime(page.fetched_at)}, without its scripts, styles or pictures.`)),
    holder];
}

/**
 * @param {string} job
 * @param {Stored} page
 */
function distantContents(job, page) {
    const parts = page.redirect_to || !page.lies ? [storedText(job, page)] : [];
    return page.lies ? [...parts, whereaboutsCard(page.lies)] : parts;
}

/** @type {View} */
async function showStoredPage(view, parameters) {
    const job = parameters.get("job") || "";
    /** @type {Stored} */
    const page = await ask("page", { job, url: parameters.get("url") });
    document.title = `${page.title || page.url} · amble`;
    view.append(
        element("div", "stack tight",
            link("back", lastJobView.get(job) || routeTo("job", { name: job, tab: "pages" }),
                "← Back"),
            element("h1", "foreign", page.title || page.url),
            element("p", "row", statusBadge(page),
                having(pageLink(page.url), { target: "_blank" })),
            page.failed_at && element("p", "remark",
                `The latest request, ${formatTime(page.failed_at)}, failed. `
                + "This is the last good copy.")),
        ...(showsCluster ? distantContents : storedContents)(job, page));
}
