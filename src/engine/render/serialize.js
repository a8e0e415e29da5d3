/**
 * The document as HTML, with each open shadow tree in place of its host's children and each slot
 * filled: the tree that a visitor sees and a search engine indexes.
 * @param {number} most The most UTF-16 code units to return.
 * @returns {{html: string, location: string}}
 */
function serialize(most) {
  /** @type {(text: string) => string} */
  const escape = (text) => text.replace(/[&<>"]/g, (c) => `&#${c.charCodeAt(0)};`);

  /**
   * The elements whose `outerHTML` would be wrong: hosts, slots and all that stands above them.
   * @returns {Set<Node>}
   */
  function findComposed() {
    /** @type {Set<Node>} */
    const composed = new Set();
    /** @type {(Document | ShadowRoot)[]} */
    const trees = [document];
    for (const tree of trees) {
      const walker = document.createTreeWalker(tree, NodeFilter.SHOW_ELEMENT);
      while (walker.nextNode()) {
        const element = /** @type {Element} */ (walker.currentNode);
        // A form's named fields can shadow its properties, so the type is checked too.
        const shadow = element.shadowRoot instanceof ShadowRoot ? element.shadowRoot : null;
        if (shadow) {
          trees.push(shadow);
        }
        if (shadow || (tree !== document && element instanceof HTMLSlotElement)) {
          /** @type {Node | null} */
          let node = element;
          for (; node && !composed.has(node); node = node.parentNode) {
            composed.add(node);
          }
        }
      }
    }
    return composed;
  }

  /** @type {(element: Element) => Node[]} */
  function childrenOf(element) {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length > 0 ? assigned : [...(element.shadowRoot || element).childNodes];
  }

  /** @type {(element: Element) => string} */
  function startTag(element) {
    const attributes = [...element.attributes].map((a) => ` ${a.name}="${escape(a.value)}"`);
    return `<${element.localName}${attributes.join('')}>`;
  }

  const composed = findComposed();
  let html = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : '';
  /** @type {(Node | string)[]} What is still to be written, the next last. */
  const rest = document.documentElement ? [document.documentElement] : [];
  while (rest.length > 0 && html.length < most) {
    const next = rest.pop();
    if (typeof next === 'string') {
      html += next;
    } else if (next instanceof Text) {
      html += escape(next.data);
    } else if (next instanceof Element && !composed.has(next)) {
      html += next.outerHTML;
    } else if (next instanceof Element) {
      html += startTag(next);
      rest.push(`</${next.localName}>`);
      for (const child of childrenOf(next).reverse()) {
        rest.push(child);
      }
    }
  }
  return { html: html.slice(0, most), location: location.href };
}
