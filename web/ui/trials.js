// Trying a watch's filters and channels from its form, before they are saved.

const filterFlags = ["ignore", "only", "ignore-text", "main", "include-url", "exclude-url"];

/**
 * A button whose outcome, or failure, is shown under it until the form is edited.
 * @param {string} id
 * @param {string} label
 * @param {() => Promise<Child[]>} work
 */
function trial(id, label, work) {
    const outcome = having(element("div", "stack tight outcome"), { role: "status" });
    const start = button("", label, async () => {
        outcome.replaceChildren(element("p", "muted", "Trying…"));
        patch(outcome, ...await work().catch(
            error => [element("p", "notice tone-bad foreign", messageOf(error))]));
    });
    return having(element("div", "stack tight trial", element("div", "", start), outcome), { id });
}

/**
 * @param {string} name
 * @param {string} heading
 * @param {{count: number, lines: string[]}} text
 */
function textSample(name, heading, { count, lines }) {
    const rest = count > lines.length ? [`… and ${formatCount(count - lines.length)} more`] : [];
    return element("div", `stack tight ${name}`,
        element("strong", "", `${heading}: ${counted(count, "line")}`),
        having(element("pre", "foreign", [...lines, ...rest].join("\n")), { tabindex: "0" }));
}

/** @param {OpenForm} form */
function filterTrial(form) {
    const page = having(element("input", ""),
        { name: "sample", inputmode: "url", placeholder: "The first that is stored" });
    const made = trial("try-filters", "Try the filters", async () => {
        const flags = Object.fromEntries(filterFlags.map(flag => [flag, form.flags[flag] || []]));
        const sample = await ask("try-filters",
            { again: form.again, flags, page: page.value || (form.again ? "" : form.sites[0]) });
        return [
            element("p", "remark foreign", `On the copy of ${sample.url}. Nothing was sent.`),
            !sample.is_watched
                && element("p", "notice tone-warn", "This address would not be watched at all."),
            sample.is_unmatched
                && element("p", "notice tone-warn", "The page has none of the chosen parts."),
            textSample("kept", "Compared", sample.kept),
            textSample("dropped", "Passed over", sample.dropped),
        ];
    });
    made.prepend(labelled("A stored page to try them on", page));
    return made;
}

/** @param {OpenForm} form */
function channelTrial(form) {
    return trial("test-channels", "Send a test message", async () => {
        const { text } = await ask("test-channels", submitted(form));
        return linesOf(text).map(line => element("p", "notice tone-good foreign", line));
    });
}

/**
 * What can be tried at the foot of a group of fields.
 * @param {Field[]} fields
 * @param {OpenForm} form
 */
function trialFor(fields, form) {
    const has = (/** @type {string} */ wanted) => fields.some(({ flag }) => flag === wanted);
    return (has("ignore") && filterTrial(form)) || (has("webhook") && channelTrial(form));
}
