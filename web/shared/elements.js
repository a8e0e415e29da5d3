// Building elements. A site's text only ever becomes a text node or a checked link.

/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, classes, ...children) {
    const made = document.createElement(tag);
    if (classes) {
        made.className = classes;
    }
    for (const child of children) {
        if (child) {
            made.append(child);
        }
    }
    return made;
}

/**
 * @template {HTMLElement} Type
 * @param {string} id
 * @param {new () => Type} type
 * @returns {Type}
 */
function byId(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) {
        throw new Error(`the page has no #${id}`);
    }
    return found;
}

/** @param {string} url */
function pageLink(url) {
    if (!/^https?:\/\//i.test(url)) {
        return element("span", "foreign", url);
    }
    const link = element("a", "foreign", url);
    link.href = url;
    link.rel = "noreferrer";
    return link;
}

/**
 * @param {string} classes
 * @param {string} label
 * @param {() => void} onClick
 */
function button(classes, label, onClick) {
    const made = element("button", classes, label);
    made.type = "button";
    made.addEventListener("click", onClick);
    return made;
}

const countFormat = new Intl.NumberFormat("en");

/** @param {number} count */
function formatCount(count) {
    return countFormat.format(count);
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

const timeFormat = new Intl.DateTimeFormat(undefined, {
    year: "numeric", month: "short", day: "numeric", hour: "numeric", minute: "2-digit",
});

/**
 * In the reader's own zone.
 * @param {string} time RFC 3339.
 */
function formatTime(time) {
    return timeFormat.format(new Date(time));
}

/**
 * Appends the first of `items` to `parent`, and a button for each further batch, so that the
 * document stays small however long the list is.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item, index: number) => HTMLElement} build
 * @param {{first: number, then: number}} batch
 * @param {HTMLElement} buttonParent For a `parent` that cannot hold a button, as a table cannot.
 */
function appendInBatches(parent, items, build, batch, buttonParent = parent) {
    let shown = 0;
    const more = button("more quiet", "", () => {
        const first = show(batch.then);
        const target = first.querySelector("summary, a") || first;
        if (target instanceof HTMLElement) {
            target.focus();
        }
    });

    /** @param {number} count */
    function show(count) {
        const made = items.slice(shown, shown + count).map((item, i) => build(item, shown + i));
        shown += made.length;
        const left = items.length - shown;
        parent.append(...made);
        buttonParent.append(more);
        more.textContent = left > batch.then
            ? `Show ${batch.then} more of ${formatCount(left)}`
            : `Show ${left} more`;
        more.dataset.left = formatCount(left);
        if (left === 0) {
            more.remove();
        }
        return made[0];
    }

    show(batch.first);
    return parent;
}

/**
 * A <details> whose body is built when it is first opened.
 * @param {HTMLElement} summary
 * @param {() => Child[]} buildBody
 * @param {boolean} open
 */
function disclosure(summary, buildBody, open) {
    const details = element("details", "", summary);
    const fill = () => {
        if (details.children.length === 1) {
            details.append(element("div", "body", ...buildBody()));
        }
    };
    // A toggle event comes a moment after the click, which would flash an empty body.
    summary.addEventListener("click", fill);
    details.addEventListener("toggle", fill);
    if (open) {
        details.open = true;
        fill();
    }
    return details;
}
