// What is typed into a filter: words, patterns and negations, all of which must hold.

/** @typedef {{negated: boolean, isIn: (text: string) => boolean}} Term */

/** @param {string} text */
function asLiteral(text) {
    return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/**
 * Nothing for a plain word. "." and "?" are too common in URLs to mark a regular expression.
 * @param {string} word
 */
function patternOf(word) {
    const isRegular = /^re:|[\\^$|[(]|\.[*+]/.test(word);
    if (!isRegular && !word.includes("*")) {
        return undefined;
    }
    const source =
        isRegular ? word.replace(/^re:/, "") : word.split(/\*+/).map(asLiteral).join(".*");
    try {
        return new RegExp(source, "im");
    } catch (halfTyped) {
        return undefined;
    }
}

/**
 * The texts that the terms are given must be in lower case.
 * @param {string} query
 * @returns {Term[]}
 */
function searchTerms(query) {
    return query.split(/\s+/).filter(word => !["", "-", "!"].includes(word)).map(typed => {
        const word = typed.replace(/^[-!]/, "");
        const plain = word.toLowerCase();
        const pattern = patternOf(word);
        return {
            negated: word !== typed,
            isIn: text => text.includes(plain) || (pattern !== undefined && pattern.test(text)),
        };
    });
}

/**
 * @param {Term[]} terms
 * @param {string[]} texts
 */
function matchesAll(terms, ...texts) {
    return terms.every(term => texts.some(term.isIn) !== term.negated);
}
