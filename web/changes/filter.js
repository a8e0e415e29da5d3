// Which parts of a visit the filters let through.

/**
 * Empty fields let everything through.
 * @typedef {{kinds: Set<Kind>, site: string, page: string, words: string[]}} Filter
 */

/**
 * @typedef {object} Matches
 * @property {Visit} visit
 * @property {Change[]} changes Those with something of their own to show.
 * @property {{edit: SharedEdit, pages: Change[]}[]} shared
 * @property {Problem[]} problems
 * @property {number} matches Changes, however they are shown.
 */

/** @type {Map<object, string>} */
const searchTexts = new Map();

/**
 * @param {object} owner
 * @param {() => (string | undefined)[]} texts Called once for each owner.
 */
function searchText(owner, texts) {
    let text = searchTexts.get(owner);
    if (text === undefined) {
        text = texts().join("\n").toLowerCase();
        searchTexts.set(owner, text);
    }
    return text;
}

/**
 * So that a search for "café" finds "caf%C3%A9".
 * @param {string} url
 */
function decoded(url) {
    try {
        return decodeURI(url);
    } catch (malformed) {
        return url;
    }
}

/** @param {Filter} filter */
function isFiltering(filter) {
    return filter.kinds.size > 0 || filter.site !== "" || filter.page !== ""
        || filter.words.length > 0;
}

/**
 * @param {Filter} filter
 * @param {Kind} kind
 * @param {string} site
 * @param {(word: string) => boolean} holds
 */
function passes(filter, kind, site, holds) {
    return (filter.kinds.size === 0 || filter.kinds.has(kind))
        && (filter.site === "" || filter.site === site)
        && filter.words.every(holds);
}

/** @param {Change} change */
function changeText(change) {
    return searchText(change, () => [
        change.url, decoded(change.url), change.title, change.moved_to, ...editedLines(change.diff),
    ]);
}

/** @param {Problem} problem */
function problemText(problem) {
    return searchText(problem,
        () => [problem.site, problem.summary, problem.detail, ...problem.examples]);
}

/**
 * @param {Visit} visit
 * @param {Filter} filter
 * @returns {Matches}
 */
function select(visit, filter) {
    // Each shared edit is searched once, not once for each of its pages.
    const shared = visit.shared.map(edit => {
        const text = searchText(edit, () => editedLines(edit.diff));
        const words = filter.words.filter(word => text.includes(word));
        return { edit, words, pages: /** @type {Change[]} */ ([]) };
    });
    const changes = [];
    /** @type {Set<string>} */
    const matched = new Set();
    const isOfThePage = (/** @type {string} */ url) => filter.page === "" || filter.page === url;
    for (const change of visit.changes.filter(({ url }) => isOfThePage(url))) {
        /** @param {string[]} wordsElsewhere */
        const passesWith = wordsElsewhere => passes(filter, change.kind, change.site,
            word => wordsElsewhere.includes(word) || changeText(change).includes(word));
        const groups = (change.shares || []).map(i => shared[i]).filter(g => passesWith(g.words));
        groups.forEach(group => group.pages.push(change));
        const shownAlone = (change.diff || !change.shares) && passesWith([]);
        if (shownAlone) {
            changes.push(change);
        }
        if (shownAlone || groups.length > 0) {
            matched.add(`${change.kind} ${change.url}`);
        }
    }
    const problems = visit.problems.filter(problem =>
        (filter.page === "" || problem.examples.includes(filter.page))
        && passes(filter, "problem", problem.site, word => problemText(problem).includes(word)));
    const sharedByAny = shared.filter(group => group.pages.length > 0);
    return { visit, changes, shared: sharedByAny, problems, matches: matched.size };
}
