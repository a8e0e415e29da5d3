// A picture of the site: a column for each level, in which a block is as tall as its share.

const levelsShown = 5;
/** In CSS pixels. */
const pictureSizes = { most: 560, aPage: 44, labelled: 20, twoLines: 40, thinnest: 4 };

const blockTones = [
    { tone: "tone-info", label: "Indexable" },
    { tone: "tone-bad", label: "Has an error" },
    { tone: "tone-note", label: "Redirect" },
    { tone: "tone-warn", label: "Not indexable" },
    { tone: "tone-plain", label: "Folder or group" },
];

/** @param {Branch} branch */
function toneOf({ page }) {
    const [indexable, faulty, redirect, hidden, group] = blockTones.map(({ tone }) => tone);
    if (!page) {
        return group;
    }
    if (page.error > 0) {
        return faulty;
    }
    if (page.indexability === "redirect") {
        return redirect;
    }
    return page.indexability === "indexable" ? indexable : hidden;
}

/**
 * A branch opens to show what is in it, and a leaf leads to its page.
 * @param {Tree} tree
 * @param {Branch} branch
 */
function routeToBranch(tree, branch) {
    return branch.page && branch.children.length === 0
        ? routeTo("page", { url: branch.page.url })
        : routeTo("structure", { by: tree.name, at: branch.id });
}

/** @param {Branch[]} branches */
function sizeOf(branches) {
    return branches.reduce((sum, branch) => sum + branch.size, 0);
}

/**
 * @param {Tree} tree
 * @param {Branch[]} branches One, or several that are too small to draw.
 * @param {number} height
 */
function block(tree, branches, height) {
    const [branch] = branches;
    const isOne = branches.length === 1;
    const label = isOne ? branch.label : `${formatCount(branches.length)} others`;
    const size = counted(sizeOf(branches), "page");
    const made = isOne
        ? routeLink(routeToBranch(tree, branch), `block ${toneOf(branch)}`)
        : element("span", "block tone-plain");
    made.title = `${label}: ${size}`;
    if (height >= pictureSizes.labelled) {
        const gloss = sizeOf(branches) > branches.length ? size : isOne && branch.page
            && titleOf(branch.page);
        made.append(element("span", "foreign", label), element("span", "gloss foreign", gloss));
        made.classList.toggle("tall", height >= pictureSizes.twoLines);
    } else {
        // Keyboard users reach the same links in the table below the picture.
        made.tabIndex = -1;
        made.classList.add("thin");
    }
    return made;
}

/**
 * A block, and to its right all that is in it.
 * @param {Tree} tree
 * @param {Branch[]} branches
 * @param {{levels: number, scale: number}} room `scale` is in pixels a page.
 * @returns {HTMLElement}
 */
function limb(tree, branches, { levels, scale }) {
    const height = sizeOf(branches) * scale;
    const children = levels > 1 ? branches.flatMap(branch => branch.children) : [];
    /** @param {Branch} child */
    const fits = child => child.size * scale >= pictureSizes.thinnest;
    const groups = [...children.filter(fits).map(child => [child]), children.filter(c => !fits(c))]
        .filter(group => group.length > 0);
    const made = element("div", "limb", block(tree, branches, height), element("div", "",
        ...groups.map(group => limb(tree, group, { levels: levels - 1, scale }))));
    made.style.height = `${height}px`;
    made.style.gridTemplateColumns = `minmax(0, 1fr) minmax(0, ${levels - 1}fr)`;
    return made;
}

/** @param {Branch} branch */
function ancestorsOf(branch) {
    const ancestors = [];
    for (let above = branch.parent; above; above = above.parent) {
        ancestors.push(above);
    }
    return ancestors.reverse();
}

/** @param {Branch} top */
function levelsBelow(top) {
    let levels = 0;
    for (let row = [top]; row.length > 0 && levels < levelsShown; levels++) {
        row = row.flatMap(branch => branch.children);
    }
    return levels;
}

/** @param {Tree} tree */
function structurePicture(tree, top = tree.root) {
    const levels = levelsBelow(top);
    const scale = Math.min(pictureSizes.aPage, pictureSizes.most / top.size);
    const firstLevel = ancestorsOf(top).length;
    const headings = Array.from({ length: levels },
        (_, i) => element("span", "", tree.levelName(firstLevel + i)));
    const legend = blockTones.map(({ tone, label }) => element("span", `key ${tone}`, label));
    return element("figure", "card padded picture",
        element("div", "scroll-x", element("div", "canvas",
            element("div", "levels", ...headings), limb(tree, [top], { levels, scale }))),
        element("figcaption", "", element("p", "row legend", ...legend), remark(tree.caption,
            tree.outside > 0 && ` It leaves out ${counted(tree.outside, "page")} that no link from `
                + "there was found to.")));
}

/**
 * @param {Tree} tree
 * @param {Branch} top
 */
function branchTable(tree, top) {
    const headings = ["Branch", "Pages", "Share", "With errors"];
    return tableOf("branches", headings, top.children, branch => tableRow(
        element("div", "", routeLink(routeToBranch(tree, branch), "foreign stop", branch.label),
            branch.page && element("div", "gloss foreign", titleOf(branch.page))),
        formatCount(branch.size),
        element("span", "share", bar("tone-info", branch.size / top.size),
            formatShare(branch.size, top.size)),
        branch.faulty > 0 && badge("tone-bad", formatCount(branch.faulty))), 25);
}

/**
 * @param {Tree} tree
 * @param {Branch} top
 */
function branchTrail(tree, top) {
    const ancestors = ancestorsOf(top);
    const near = ancestors.filter((_, i) => i === 0 || i > ancestors.length - mostStepsShown);
    const steps = near.flatMap(branch =>
        [routeLink(routeToBranch(tree, branch), "foreign", branch.label), " › "]);
    return element("p", "way", ...steps, element("strong", "foreign", top.label), " ",
        top.page && element("span", "small no-print", addressLink(top.page, "Open this page")));
}

/**
 * @param {URLSearchParams} query
 * @returns {View}
 */
function structureView(query) {
    if (site.pages.length === 0) {
        return { title: "Structure", content: [element("p", "notice", "No page was read.")] };
    }
    const place = element("div", "parts");
    let at = Number(query.get("at"));
    const modes = switcher("Arrange by", ["clicks", "folders"], query.get("by"), by => {
        const tree = by === "clicks" ? clickTree() : folderTree();
        const top = tree.branches[at] || tree.root;
        rememberRoute("structure", { by, at: top.id || "" });
        at = 0;
        place.replaceChildren(element("div", "part", top !== tree.root && branchTrail(tree, top),
            structurePicture(tree, top), top.children.length > 0 && branchTable(tree, top)));
    });
    return { title: "Structure", content: [section("How the site is built", modes, place)] };
}
