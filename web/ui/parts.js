// The pieces that several views are made of.

/** Outlines on a grid of 24. */
const iconPaths = {
    audit: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 20 20M8 10.7l1.8 1.8 3.2-3.6",
    watch: "M2.5 12S6 5.5 12 5.5 21.5 12 21.5 12 18 18.5 12 18.5 2.5 12 2.5 12Z"
        + "M12 9.2a2.8 2.8 0 1 0 0 5.6 2.8 2.8 0 0 0 0-5.6Z",
    crawl: "M3.5 5h17v4h-17ZM5 9v10h14V9M10 13h4",
    pause: "M9 6v12M15 6v12",
    resume: "M8 5.5v13l10.5-6.5Z",
    stop: "M7 7h10v10H7Z",
    again: "M19 12a7 7 0 1 1-2.3-5.2M17.5 3v4.2h-4.2",
    open: "M14 5h5v5M19 5l-8 8M17 14v5H5V7h5",
    download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 19.5h14",
    plus: "M12 5v14M5 12h14",
    check: "M5 12.5l4.5 4.5L19 7.5",
    settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5v4M9 15v4",
    alert: "M12 6v8M12 18v.1",
    plan: "M4 6.5 9 4.5l6 2 5-2v13l-5 2-6-2-5 2ZM9 4.5v13M15 6.5v13",
};

/** @param {keyof typeof iconPaths} name */
function icon(name) {
    return shape("svg", { "class": "icon", "viewBox": "0 0 24 24", "aria-hidden": "true" },
        shape("path", { d: iconPaths[name] }));
}

/** @param {Kind} kind */
function emblem(kind) {
    return element("span", `emblem ${kinds[kind].tone}`, icon(kind));
}

function currentQuery() {
    return new URLSearchParams(location.hash.split("?")[1]);
}

/**
 * So that Back and a reload show the view as it was left.
 * @param {Record<string, string>} changes
 */
function keepInAddress(changes) {
    rememberRoute(location.hash.slice(1).split("?")[0] || "jobs",
        { ...Object.fromEntries(currentQuery()), ...changes });
}

/**
 * A search box whose text is kept in the address.
 * @param {string} label
 * @param {string} placeholder
 */
function filterBox(label, placeholder) {
    const box = searchBox(label, placeholder);
    box.value = currentQuery().get("filter") || "";
    box.addEventListener("input", () => keepInAddress({ filter: box.value }));
    return box;
}

/**
 * @param {string} classes
 * @param {string} href One of the app's own.
 * @param {Child[]} content
 */
function link(classes, href, ...content) {
    return having(element("a", classes, ...content), { href });
}

/** @param {JobSummary} job */
function stateBadge(job) {
    const state = job.failure ? "failed" : job.status.state;
    if (state === "done" && job.status.queued > 0) {
        return badge("state partial tone-warn", "Partly read");
    }
    return badge(`state ${state} ${tones[state]}`, capitalised(state));
}

/** @param {Status} status */
function progressBar({ pages, queued, state }) {
    const share = pages / Math.max(pages + queued, 1);
    return having(element("span", "meter", bar(tones[state], share)), {
        "role": "progressbar", "aria-label": "Pages requested",
        "aria-valuenow": String(Math.round(100 * share)),
    });
}

/**
 * @param {string} label
 * @param {string} figure
 * @param {string} remark
 */
function tile(label, figure, remark) {
    return element("div", "card tile",
        element("dt", "", label), element("dd", "figure", figure), element("dd", "remark", remark));
}

/**
 * @param {string} heading
 * @param {Child[]} content
 */
function emptyCard(heading, ...content) {
    return element("div", "card empty",
        element("h2", "", heading), element("p", "muted", ...content));
}

/**
 * @param {string} heading
 * @param {Child} aside
 * @param {Child[]} content
 */
function section(heading, aside, ...content) {
    return element("section", "stack tight",
        element("div", "row spread", element("h2", "", heading), aside), ...content);
}

/**
 * @param {string[]} headings One that begins with "#" is over numbers.
 * @param {HTMLElement[]} rows
 */
function tableCard(headings, rows) {
    const cells = headings.map(text => having(
        element("th", text.startsWith("#") ? "number" : "", text.replace("#", "")),
        { scope: "col" }));
    // On a phone each row is a card, whose cells then need their headings.
    rows.forEach(row => [...row.querySelectorAll("td.number:not(.orders)")].forEach(cell => having(
        cell, { "data-label": cells[[...row.children].indexOf(cell)].textContent || "" })));
    return element("div", "card scroll-x", element("table", "list",
        element("thead", "", element("tr", "", ...cells)), element("tbody", "", ...rows)));
}

/**
 * @param {string} label
 * @param {string} placeholder
 */
function searchBox(label, placeholder) {
    return having(element("input", "search"),
        { "type": "search", "aria-label": label, "placeholder": placeholder });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} hint
 */
function labelled(label, control, hint = "") {
    const name = element("span", "name", label);
    const remark = hint && element("span", "remark", hint);
    return control instanceof HTMLInputElement && control.type === "checkbox"
        ? element("label", "field tick", control, name, remark)
        : element("label", "field", name, control, remark);
}

/**
 * @param {string} label
 * @param {string} classes
 */
function submitButton(label, classes = "primary") {
    return having(element("button", classes, label), { type: "submit" });
}

/**
 * A form that shows, in its own notice, why its work failed.
 * @param {string} classes
 * @param {Child[]} content
 * @param {() => Promise<unknown>} work
 */
function workingForm(classes, content, work) {
    const failure = having(element("p", "notice tone-bad foreign"), { role: "alert" });
    const form = element("form", classes, ...content, failure);
    let attempts = 0;
    form.addEventListener("submit", async event => {
        event.preventDefault();
        if (form.hasAttribute("aria-busy")) {
            return;
        }
        const attempt = ++attempts;
        form.setAttribute("aria-busy", "true");
        const words = await work().then(() => "", messageOf);
        if (attempt === attempts) {
            failure.textContent = words;
            form.removeAttribute("aria-busy");
        }
    });
    return form;
}

/**
 * Asks before doing something.
 * @param {string} question
 * @param {Child[]} content
 * @param {string} yes
 * @param {() => Promise<unknown>} work
 */
function confirmFirst(question, content, yes, work) {
    const dialog = having(element("dialog", "card"), { "aria-label": question });
    const buttons = element("div", "row",
        submitButton(yes), button("", "Cancel", () => dialog.close()));
    dialog.append(workingForm("stack", [element("h2", "foreign", question), ...content, buttons],
        () => work().then(() => dialog.close())));
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
}

/**
 * @param {string} message
 * @param {string} tone
 */
function toast(message, tone = "tone-good") {
    const note = element("p", `foreign ${tone}`, message);
    byId("toast", HTMLElement).replaceChildren(note);
    setTimeout(() => note.remove(), 7000);
}

/**
 * A long list that is shown a part at a time.
 * @template {Part<unknown>} Answer
 * @param {(offset: number) => Promise<Answer>} load
 * @param {(part: Answer) => Child[]} build
 */
function pagedList(load, build) {
    const view = element("div", "stack tight");
    let offsets = (currentQuery().get("from") || "0").split(",").map(Number);
    let latest = 0;

    async function refresh() {
        const asked = ++latest;
        const offset = offsets[offsets.length - 1];
        const part = await load(offset);
        if (asked === latest) {
            patch(view, ...build(part), (part.more || offset > 0) && pager(offset, part),
                part.note !== undefined && keyed("note", element("p", "remark", part.note)));
        }
    }

    /**
     * @param {number} offset
     * @param {Answer} part
     */
    function pager(offset, part) {
        const end = offset + part.rows.length;
        const back = action("", ["Previous"], () => turnTo(offsets.slice(0, -1)));
        const on = action("", ["Next"], () => turnTo([...offsets, end]));
        back.disabled = offset === 0;
        on.disabled = !part.more;
        return keyed("pager", element("div", "row pager", back,
            element("span", "muted", `${formatCount(offset + 1)} to ${formatCount(end)}`), on));
    }

    /** @param {number[]} path The offset of each part on the way there. */
    function turnTo(path) {
        offsets = path;
        keepInAddress({ from: path.length > 1 ? path.join(",") : "" });
        return refresh();
    }

    const restart = () => turnTo([0]).catch(error => toast(messageOf(error), "tone-bad"));
    return { view, refresh, restart };
}
