// The visits, newest first, and what each one found.

/** @type {Record<Kind, string>} */
const kindLabels = {
    changed: "Changed", added: "Added", moved: "Moved", gone: "Gone", removed: "Removed",
    problem: "Problems",
};

const kinds = /** @type {Record<Kind, {label: string, tone: string, meaning: string}>} */ (
    Object.fromEntries(Object.entries(kindLabels).map(([kind, label]) => [kind,
        { label, tone: tones[kind], meaning: changeMeanings[kind] }])));

/** On paper nobody can open an entry or ask for more, so all is built and open. */
const view = { isPrinting: false };

/**
 * @param {number} first
 * @param {number} then
 */
function batches(first, then) {
    return { first: view.isPrinting ? Infinity : first, then };
}

/**
 * Of its major changes.
 * @param {Visit} visit
 */
function changeTotal(visit) {
    return Object.values(visit.totals).reduce((sum, count) => sum + count, 0);
}

/**
 * @param {string} tone
 * @param {string} label
 * @param {Child[]} content
 * @param {Diff} [diff]
 */
function entrySummary(tone, label, content, diff) {
    return element("summary", "",
        element("span", "kind", badge(tone, label)),
        element("span", "what", ...content),
        diff && diffSize(diff));
}

/** @param {Child[]} content */
function remark(...content) {
    return element("p", "remark", ...content);
}

/** @param {string} url */
function onlyThisPage(url) {
    return button("only quiet no-print", "Only this page", () => narrowTo(url));
}

/**
 * @param {Diff} diff
 * @param {string | undefined} before When the older version was read.
 * @param {Visit} visit
 */
function diffBody(diff, before, visit) {
    const labels = [before ? `Before · ${formatTime(before)}` : "Before",
        `After · ${formatTime(visit.started_at)}`];
    return [
        diff.rows.length > 0 && diffTable(diff, labels[0], labels[1]),
        diff.cut && remark("This file has no room for the whole diff. ",
            element("code", "", "amble diff URL"), " prints it."),
    ];
}

/**
 * @param {Change} change
 * @param {Visit} visit
 * @param {boolean} open
 */
function changeEntry(change, visit, open) {
    const { label, tone, meaning } = kinds[change.kind];
    const address = change.moved_to ? `${change.url} → ${change.moved_to}` : change.url;
    const [shownTone, shownLabel] = change.minor ? ["tone-plain", "Minor"] : [tone, label];
    const summary = entrySummary(shownTone, shownLabel, [
        element("span", "title foreign", change.title || address),
        change.title && element("span", "address foreign", address),
    ], change.diff);
    return disclosure(summary, () => [
        remark(pageLink(change.url),
            change.moved_to && " → ", change.moved_to && pageLink(change.moved_to),
            onlyThisPage(change.url)),
        ...(change.diff ? diffBody(change.diff, change.previous_at, visit) : [remark(meaning)]),
        change.shares && remark(
            `Also has ${counted(change.shares.length, "edit")} shared with other pages.`),
    ], view.isPrinting || (open && change.diff !== undefined));
}

/**
 * @param {Matches["shared"][number]} group
 * @param {Visit} visit
 * @param {boolean} open
 */
function sharedEntry({ edit, pages }, visit, open) {
    const lines = editedLines(edit.diff);
    const summary = entrySummary(edit.minor ? "tone-plain" : kinds.changed.tone, "Shared", [
        element("span", "title", `The same edit on ${counted(edit.pages, "page")}`),
        element("span", "address excerpt foreign", lines[lines.length - 1]),
    ], edit.diff);
    const entry = disclosure(summary, () => [
        ...diffBody(edit.diff, undefined, visit),
        appendInBatches(element("div", "pages"), pages,
            page => element("div", "", pageLink(page.url), onlyThisPage(page.url)),
            batches(3, 200)),
    ], view.isPrinting || open);
    entry.classList.add("shared");
    return entry;
}

/** @param {Problem} problem */
function problemNotice(problem) {
    return element("div", "problem notice tone-warn",
        element("strong", "foreign", problem.site), `: ${problem.summary}`,
        problem.detail && element("div", "foreign small", problem.detail),
        ...problem.examples.map(url => element("div", "small", pageLink(url))));
}

/** @param {Visit} visit */
function visitHeader(visit) {
    const time = element("a", "", formatTime(visit.started_at));
    time.href = `#visit-${visit.number}`;
    const badges = Object.entries(kinds).map(([kind, { tone }]) => {
        const count = kind === "problem"
            ? visit.problem_total
            : visit.totals[/** @type {ChangeKind} */ (kind)];
        const label = kind === "problem" ? counted(count, kind) : `${formatCount(count)} ${kind}`;
        return count > 0 && badge(tone, label);
    });
    const { listed, fetched } = visit.counts;
    return element("header", "row",
        element("h2", "", time),
        visit.baseline && element("span", "badge", "Baseline"),
        ...badges,
        visit.minor_total > 0
            && element("span", "badge", `${formatCount(visit.minor_total)} minor`),
        element("span", "facts small muted", `Visit ${visit.number} · ${counted(listed, "page")} `
            + `listed · ${formatCount(fetched)} fetched · ${visit.took}`));
}

/** @param {Visit} visit */
function changesHeld(visit) {
    return {
        held: visit.changes.filter(change => !change.beside_major).length,
        total: changeTotal(visit) + visit.minor_total,
    };
}

/** @param {Visit} visit */
function capNotice(visit) {
    const shortfalls = [
        { ...changesHeld(visit), noun: "change" },
        { held: visit.problems.length, total: visit.problem_total, noun: "problem" },
    ].filter(({ held, total }) => held < total);
    const held = shortfalls.map(s => `${formatCount(s.held)} of the ${counted(s.total, s.noun)}`);
    return held.length > 0 && element("p", "capped notice small",
        `This file holds ${held.join(" and ")} of this visit, and the filters see only those. `,
        element("code", "", "amble export changes --all"), " prints every change.");
}

/**
 * @param {Matches} selection
 * @param {boolean} minor
 * @param {boolean} open
 */
function entryList({ visit, changes, shared }, minor, open) {
    const own = changes.filter(change => Boolean(change.minor) === minor)
        .map(change => () => changeEntry(change, visit, open));
    const common = shared.filter(group => group.edit.minor === minor)
        .map(group => () => sharedEntry(group, visit, open));
    // A long list of pages must not hide that a few edits stand for many more.
    const lead = minor ? 0 : 10;
    const entries = [...own.slice(0, lead), ...common, ...own.slice(lead)];
    return entries.length > 0 && appendInBatches(element("div", "entries card"), entries,
        build => build(), batches(25, 200));
}

/**
 * @param {Matches} selection
 * @param {boolean} open Whether its major changes start open.
 */
function visitSection(selection, open) {
    const { visit, problems } = selection;
    const minor = entryList(selection, true, false);
    const section = element("section", "visit",
        visitHeader(visit),
        visit.baseline && element("p", "muted", "Later visits are compared with this one."),
        capNotice(visit),
        entryList(selection, false, open),
        problems.length > 0 && appendInBatches(element("div", "problems"), problems, problemNotice,
            batches(3, 50)),
        ...visit.notes.map(note => element("p", "note foreign small muted", note)),
        minor && element("div", "minor",
            element("h3", "small muted", "Minor: menus, order, times and the like"), minor));
    section.id = `visit-${visit.number}`;
    return section;
}

/** @param {Visit[]} visits Consecutive visits that found nothing. */
function quietSection(visits) {
    const [newest, oldest] = [visits[0], visits[visits.length - 1]];
    const when = visits.length === 1
        ? formatTime(newest.started_at)
        : `${formatTime(oldest.started_at)} to ${formatTime(newest.started_at)}`;
    return element("section", "visit uneventful muted",
        element("strong", "", "No changes"), ` in ${counted(visits.length, "visit")} · ${when}`);
}

/**
 * The rows of the timeline: a visit with something to show, or a run of visits without.
 * @param {Matches[]} selections
 * @param {boolean} filtering
 */
function timelineRows(selections, filtering) {
    /** @type {(Matches | Visit[])[]} */
    const rows = [];
    for (const selection of selections) {
        const { visit } = selection;
        const last = rows[rows.length - 1];
        if (filtering) {
            if (selection.matches + selection.problems.length > 0) {
                rows.push(selection);
            }
        } else if (visit.baseline || changeTotal(visit) + visit.minor_total
            + visit.problem_total > 0) {
            rows.push(selection);
        } else if (Array.isArray(last)) {
            last.push(visit);
        } else {
            rows.push([visit]);
        }
    }
    return rows;
}
