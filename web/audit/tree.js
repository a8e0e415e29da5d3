// The site's pages as a tree, by clicks or by folders.

/**
 * @typedef {object} Branch
 * @property {number} id Its index in `Tree.branches`.
 * @property {string} label
 * @property {Address} [page]
 * @property {Branch} [parent]
 * @property {Branch[]} children The largest first.
 * @property {number} size Pages in it, its own included.
 * @property {number} faulty Those of them that have an error.
 */

/**
 * @typedef {object} Tree
 * @property {string} name Its value in a route.
 * @property {Branch[]} branches Each after its parent.
 * @property {Branch} root
 * @property {(level: number) => string} levelName
 * @property {string} caption
 * @property {number} outside Pages that have no place in it.
 */

/**
 * @param {Branch[]} branches
 * @param {Branch | undefined} parent
 * @param {string} label
 * @param {Address} [page]
 */
function addBranch(branches, parent, label, page) {
    /** @type {Branch} */
    const branch = { id: branches.length, label, page, parent, children: [], size: 0, faulty: 0 };
    branches.push(branch);
    if (parent) {
        parent.children.push(branch);
    }
    return branch;
}

/**
 * Without recursion, because a chain of "next" links can be thousands of pages long.
 * @param {Branch[]} branches
 */
function weigh(branches) {
    for (const branch of [...branches].reverse()) {
        if (branch.page && branch.page.kind === "page") {
            branch.size += 1;
            branch.faulty += branch.page.error > 0 ? 1 : 0;
        }
        branch.children = branch.children.filter(child => child.size > 0);
        branch.children.sort((a, b) => b.size - a.size);
        if (branch.parent) {
            branch.parent.size += branch.size;
            branch.parent.faulty += branch.faulty;
        }
    }
}

/** @type {() => Tree} */
const clickTree = once(() => {
    const reached = groupBy(site.addresses, address => address.parent);
    const start = site.addresses[audit.start];
    /** @type {Branch[]} */
    const branches = [];
    const root = addBranch(branches, undefined, start.label, start);
    const queue = [{ address: start, branch: root }];
    for (const { address, branch } of queue) {
        for (const next of reached.get(address.id) || []) {
            // A redirect is not a click, so its target becomes its sibling. If the start page
            // redirects, its target becomes the root.
            const isClick = next.depth !== address.depth;
            const parent = isClick ? branch : branch.parent;
            if (!parent && address.redirect === next.id) {
                Object.assign(root, { page: next, label: next.label, size: root.size + 1 });
                queue.push({ address: next, branch: root });
            } else {
                queue.push({
                    address: next,
                    branch: addBranch(branches, parent || root, next.label, next),
                });
            }
        }
    }
    weigh(branches);
    return {
        name: "clicks",
        branches,
        root,
        levelName: level => (level === 0 ? "Start page" : counted(level, "click")),
        caption: "Each page stands to the right of one that links to it on a shortest way from the "
            + "start page. The taller a block, the more pages are reached through it.",
        outside: site.pages.length - root.size,
    };
});

/** @type {() => Tree} */
const folderTree = once(() => {
    /** @type {Branch[]} */
    const branches = [];
    const root = addBranch(branches, undefined, "/");
    /** @type {Map<string, Branch>} */
    const byPath = new Map([["/", root]]);
    for (const page of site.pages) {
        // The site's own pages are labelled from "/", and another origin counts as a folder.
        const steps = page.label.match(/^\w+:\/\/[^/]*\/|[^/?]*\/|[^?]+|\?.*/g) || [];
        let branch = root;
        let path = "";
        for (const step of steps) {
            path += step;
            branch = byPath.get(path) || addBranch(branches, branch, step);
            byPath.set(path, branch);
        }
        // Two spellings of one address have one label.
        (branch.page ? addBranch(branches, branch, page.url) : branch).page = page;
    }
    weigh(branches);
    return {
        name: "folders",
        branches,
        root,
        levelName: level => (level === 0 ? "Site" : `Level ${level}`),
        caption: "The pages by the folders of their addresses. The taller a block, the more pages "
            + "it holds.",
        outside: 0,
    };
});
