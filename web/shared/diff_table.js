// A diff as a table of two versions side by side.

/**
 * A line of one version, and its number or 0. The parts at odd indexes are the words that changed.
 * @typedef {{line: number, parts: string[]}} Side
 */

/**
 * A row with neither side stands for lines left out, and may say what the next ones stand under.
 * An unchanged row has one text for both.
 * @typedef {{left?: Side, right?: Side, same?: string, lines?: [number, number],
 *     heading?: string}} Row
 */

/**
 * @param {number} line
 * @param {string} classes
 * @param {Child[]} content
 */
function sideCells(line, classes, content) {
    const text = element("td", `text foreign ${classes}`, ...content);
    text.dir = "auto";
    return [element("td", `line ${classes}`, line > 0 && String(line)), text];
}

/**
 * @param {Side | undefined} side
 * @param {"del" | "ins"} mark
 */
function editedCells(side, mark) {
    if (!side) {
        return sideCells(0, "blank", []);
    }
    const parts = side.parts.map((part, i) => (i % 2 === 1 ? element(mark, "", part) : part));
    return sideCells(side.line, mark, parts);
}

/** @param {Row} row */
function diffRow(row) {
    if (row.lines) {
        return element("tr", "",
            ...sideCells(row.lines[0], "twin", [row.same]),
            ...sideCells(row.lines[1], "", [row.same]));
    }
    if (row.left || row.right) {
        return element("tr", "", ...editedCells(row.left, "del"), ...editedCells(row.right, "ins"));
    }
    const gap = element("td", row.heading ? "gap heading foreign" : "gap", row.heading || "⋯");
    gap.colSpan = 4;
    return element("tr", "", gap);
}

/**
 * @param {{rows: Row[]}} diff
 * @param {string} before What to call the older version.
 * @param {string} after
 */
function diffTable(diff, before, after) {
    const headings = [before, after].map(label => {
        const heading = element("th", "", label);
        heading.colSpan = 2;
        heading.scope = "colgroup";
        return heading;
    });
    const columns = () => element("colgroup", "", element("col", "line"), element("col", ""));
    return element("table", "diff", columns(), columns(),
        element("thead", "", element("tr", "", ...headings)),
        element("tbody", "", ...diff.rows.map(diffRow)));
}
