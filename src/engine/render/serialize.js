/**
 * The document as HTML, with each open shadow tree in place of its host's children and each slot
 * filled: the tree that a visitor sees and a search engine indexes.
 * @param {number} most The most UTF-16 code units to return.
 * @param {boolean} marksStyle Whether to add the attributes of `Rendering::marked_html`.
 * @returns {{html: string, isCut: boolean, location: string}}
 */
function serialize(most, marksStyle) {
  /** These are never drawn themselves, so their style says nothing. */
  const UNDRAWN = /^(script|style|template|noscript|link|meta|source|track|area|param|datalist)$/;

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
    const owner = element.shadowRoot instanceof ShadowRoot ? element.shadowRoot : element;
    return assigned.length > 0 ? assigned : [...Reflect.get(Node.prototype, 'childNodes', owner)];
  }

  /** @type {(element: Element) => string} */
  function startTag(element) {
    const attributes = [...element.attributes].map((a) => ` ${a.name}="${escape(a.value)}"`);
    return `<${element.localName}${attributes.join('')}>`;
  }

  /**
   * Style is read for the whole page before any mark is set, since setting one makes it stale.
   * @returns {[Element, string, string][]} Each element, attribute and value.
   */
  function findMarks() {
    /** @type {[Element, string, string][]} */
    const marks = [];
    /** @type {Map<Node, number>} */
    const scopes = new Map([[document, 0]]);
    /** @type {{element: Element, root: Node, isHidden: boolean, isGone: boolean}[]} */
    const parents = document.body ?
      [{ element: document.body, root: document, isHidden: false, isGone: false }] : [];
    for (const parent of parents) {
      const isComposed = parent.element.shadowRoot || parent.element instanceof HTMLSlotElement;
      for (const element of childrenOf(parent.element)) {
        if (!(element instanceof Element) || UNDRAWN.test(element.localName)) {
          continue;
        }
        const root = isComposed ? element.getRootNode() : parent.root;
        if (root !== parent.root) {
          scopes.set(root, scopes.has(root) ? Number(scopes.get(root)) : scopes.size);
          marks.push([element, 'data-amble-scope', String(scopes.get(root))]);
        }
        const style = parent.isGone ? null : getComputedStyle(element);
        const isGone = !style || style.display === 'none' ||
          style.getPropertyValue('content-visibility') === 'hidden';
        const isHidden = !style || isGone || style.visibility !== 'visible';
        if (isHidden !== parent.isHidden) {
          marks.push([element, isHidden ? 'data-amble-hidden' : 'data-amble-shown', '']);
        }
        if (!(element instanceof HTMLSelectElement)) {
          parents.push({ element, root, isHidden, isGone });
        }
      }
    }
    return marks;
  }

  const marks = marksStyle ? findMarks() : [];
  for (const [element, name, value] of marks) {
    Element.prototype.setAttribute.call(element, name, value);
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
  for (const [element, name] of marks) {
    Element.prototype.removeAttribute.call(element, name);
  }
  return { html: html.slice(0, most), isCut: html.length >= most, location: location.href };
}
