// A diff as a table of two versions side by side.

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
    const gap = element("td", "gap", "⋯");
    gap.colSpan = 4;
    return element("tr", "", gap);
}

/**
 * @param {Diff} diff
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

/** @param {Diff} diff */
function diffSize(diff) {
    const size = element("span", "size",
        diff.added > 0 && element("span", "plus", `+${formatCount(diff.added)}`),
        diff.removed > 0 && element("span", "minus", `−${formatCount(diff.removed)}`));
    size.title = `${counted(diff.added, "line")} added, ${formatCount(diff.removed)} removed`;
    return size;
}

/**
 * The lines that were added or removed.
 * @param {Diff | undefined} diff
 */
function editedLines(diff) {
    const sides = diff ? diff.rows.flatMap(row => [row.left, row.right]) : [];
    return sides.flatMap(side => (side ? [side.parts.join("")] : []));
}
