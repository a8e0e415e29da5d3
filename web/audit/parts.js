// Small parts that several views use.

/** @type {Record<Severity, {label: string, tone: string}>} The gravest first. */
const severities = {
    error: { label: "Error", tone: tones.error },
    warning: { label: "Warning", tone: tones.warning },
    notice: { label: "Notice", tone: tones.notice },
};
const severityNames = /** @type {Severity[]} */ (Object.keys(severities));

/**
 * @param {string} route
 * @param {string} classes
 * @param {Child[]} children
 */
function routeLink(route, classes, ...children) {
    const link = element("a", classes, ...children);
    link.href = route;
    return link;
}

/**
 * A link to a URL's own view.
 * @param {Address} address
 */
function addressLink(address, text = address.label) {
    const classes = text === "/" ? "foreign home" : "foreign";
    return routeLink(routeTo("page", { url: address.url }), classes, text);
}

/** @param {Address} address */
function titleOf(address) {
    return (address.seen && address.seen.title) || "";
}

/** @param {number} shift */
function formatShift(shift) {
    return shift.toFixed(2);
}

/**
 * Shows 0% only for none, and 100% only for all.
 * @param {number} part
 * @param {number} whole
 */
function formatShare(part, whole) {
    const percent = (100 * part) / (whole || 1);
    return part > 0 && percent < 1 ? "<1%" : `${Math[percent > 99 ? "floor" : "round"](percent)}%`;
}

/** @param {Address[]} addresses */
function countAddresses(addresses) {
    const arePages = addresses.every(address => address.kind === "page");
    return counted(addresses.length, arePages ? "page" : "URL");
}

/** @param {Severity} severity */
function severityBadge(severity) {
    return badge(severities[severity].tone, severities[severity].label);
}

/** @param {Address} address */
function statusBadge(address) {
    const { label, tone } = statusClassOf(address);
    return badge(tone, address.status ? String(address.status) : label);
}

/**
 * A badge for each severity whose count is above 0.
 * @param {Record<Severity, number>} counts
 */
function issueCounts(counts) {
    const badges = severityNames.filter(severity => counts[severity] > 0).map(severity => {
        const made = badge(`count ${severities[severity].tone}`, formatCount(counts[severity]));
        made.title = counted(counts[severity], severity);
        made.append(element("span", "visually-hidden", made.title.replace(/^\S+/, "")));
        return made;
    });
    return element("span", "counts", ...badges);
}

/** @param {{severity: Severity}[]} issues */
function countBySeverity(issues) {
    const counts = { error: 0, warning: 0, notice: 0 };
    issues.forEach(issue => counts[issue.severity]++);
    return counts;
}

/**
 * A finding's evidence, in which each URL that the audit knows leads to its own view.
 * @param {string} detail
 */
function evidence(detail) {
    const pieces = detail.split(/(https?:\/\/[^\s"#]*[^\s"#.,;:])/).map((piece, i) => {
        const address = i % 2 === 1 && addressesByUrl().get(piece);
        return address ? addressLink(address, piece) : piece;
    });
    return element("span", "foreign evidence", ...pieces);
}

/**
 * @param {string} heading
 * @param {Child} aside Shown at the other end of the heading's line.
 * @param {Child[]} content
 */
function section(heading, aside, ...content) {
    const head = element("header", "row spread", element("h2", "", heading), aside);
    return element("section", "part", head, ...content);
}

/** @param {Child[]} content */
function remark(...content) {
    return element("p", "remark", ...content);
}

/**
 * A list of names and values, without those that have no value.
 * @param {string} classes
 * @param {[string, Child][]} pairs
 */
function factList(classes, pairs) {
    return element("dl", classes, ...pairs.filter(([, value]) => value).map(([name, value]) =>
        element("div", "", element("dt", "", name), element("dd", "foreign", value))));
}

/** @param {Child[]} cells The first names the row. */
function tableRow(...cells) {
    const head = element("th", "", cells[0]);
    head.scope = "row";
    return element("tr", "", head, ...cells.slice(1).map(cell => element("td", "", cell)));
}

/**
 * A table in a card, with a button for further rows if there are many.
 * @template Item
 * @param {string} classes
 * @param {string[]} headings
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} buildRow
 */
function tableOf(classes, headings, items, buildRow, first = 10) {
    const body = element("tbody", "");
    const head = element("tr", "", ...headings.map(heading => element("th", "", heading)));
    const table = element("table", `list ${classes}`, element("thead", "", head), body);
    const card = element("div", "card entries", element("div", "scroll-x", table));
    appendInBatches(body, items, buildRow, { first, then: 100 }, card);
    return card;
}

/**
 * @param {string} label
 * @param {string} value
 */
function searchField(label, value) {
    const field = element("input", "search");
    Object.assign(field, { type: "search", value, placeholder: label, spellcheck: false });
    field.title = "Every word must match. -word leaves out, * stands for anything, and "
        + "^/blog/\\d+$ or re:PATTERN is a regular expression.";
    field.setAttribute("aria-label", label);
    return field;
}


/**
 * @param {string} name
 * @param {string} label
 * @param {string[][]} options Each is a value and its label. The first is the default.
 * @param {URLSearchParams} query
 */
function menuOf(name, label, options, query) {
    const menu = element("select", "", ...options.map(([value, text]) =>
        new Option(text, value, false, value === query.get(name))));
    menu.name = name;
    menu.setAttribute("aria-label", label);
    return menu;
}

/**
 * Buttons of which one is pressed. `onChoice` is called for the first choice too.
 * @param {string} label
 * @param {string[]} choices
 * @param {string | null} wanted
 * @param {(choice: string) => void} onChoice
 */
function switcher(label, choices, wanted, onChoice) {
    /** @param {string} choice */
    const choose = choice => {
        buttons.forEach(each => each.setAttribute("aria-pressed", String(each.value === choice)));
        onChoice(choice);
    };
    const buttons = choices.map(choice =>
        Object.assign(button("", capitalised(choice), () => choose(choice)), { value: choice }));
    choose(wanted && choices.includes(wanted) ? wanted : choices[0]);
    const group = element("span", "switcher no-print", ...buttons);
    group.setAttribute("role", "group");
    group.setAttribute("aria-label", label);
    return group;
}
