// Summaries of a diff.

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
