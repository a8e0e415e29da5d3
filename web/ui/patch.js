// Bringing part of the page up to date in place, so that the focus, a selection and a click that
// is half done all survive. Handlers within it must be set by `action`.

/**
 * @param {Element} parent
 * @param {Child[]} children Newly built.
 */
function patch(parent, ...children) {
    const wanted = /** @type {(Node | string)[]} */ (children.filter(Boolean))
        .map(child => (typeof child === "string" ? new Text(child) : child));
    wanted.forEach((next, i) => {
        const old = parent.childNodes[i];
        if (!old) {
            parent.append(next);
        } else if (old instanceof Text && next instanceof Text) {
            if (old.data !== next.data) {
                old.data = next.data;
            }
        } else if (old instanceof Element && next instanceof Element && isSameThing(old, next)) {
            patchElement(old, next);
        } else {
            old.replaceWith(next);
        }
    });
    [...parent.childNodes].slice(wanted.length).forEach(extra => extra.remove());
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function isSameThing(old, next) {
    return old.tagName === next.tagName
        && old.getAttribute("data-key") === next.getAttribute("data-key");
}

/**
 * @param {Element} old
 * @param {Element} next
 */
function patchElement(old, next) {
    if (old instanceof HTMLDetailsElement) {
        return; // It is the reader's to open, and only a new key replaces it.
    }
    for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
        const value = next.getAttribute(name);
        if (value === null) {
            old.removeAttribute(name);
        } else if (name === "style" && old instanceof HTMLElement) {
            old.style.cssText = value; // The page's policy forbids setting the attribute.
        } else if (value !== old.getAttribute(name)) {
            old.setAttribute(name, value);
        }
    }
    if (old instanceof HTMLElement && next instanceof HTMLElement) {
        old.onclick = next.onclick;
    }
    patch(old, ...next.childNodes);
}

/**
 * @template {Element} Type
 * @param {Type} made
 * @param {Record<string, string>} attributes
 */
function having(made, attributes) {
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    return made;
}

/**
 * Marks what an element stands for, so that `patch` never turns it into something else.
 * @template {Element} Type
 * @param {string} key
 * @param {Type} made
 */
function keyed(key, made) {
    return having(made, { "data-key": key });
}

/**
 * A button. If its work fails, the reader is told why.
 * @param {string} classes
 * @param {Child[]} label
 * @param {() => unknown} work
 */
function action(classes, label, work) {
    const made = element("button", classes, ...label);
    made.type = "button";
    made.onclick = async () => {
        try {
            await work();
        } catch (error) {
            toast(messageOf(error), "tone-bad");
        }
    };
    return made;
}
