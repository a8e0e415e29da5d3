/**
 * Runs the rules of axe-core for WCAG's levels A and AA. It follows observe.js and axe-core itself.
 * @returns {Promise<{violations: object[]}>}
 */
async function runAxe() {
  /** @type {any} */
  const { axe, ambleDescribe: describe } = window;
  const results = await axe.run(document, {
    runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'],
    resultTypes: ['violations'],
    // It is in no frame, and must fetch nothing.
    iframes: false,
    preload: false,
    // Its own selectors take long to make for a large page.
    selectors: false,
    elementRef: true,
  });
  const violations = results.violations.map((/** @type {any} */ violation) => {
    const [first] = violation.nodes;
    const [reason] = [...first.any, ...first.all, ...first.none];
    return {
      rule: violation.id,
      impact: violation.impact,
      help: violation.help,
      description: violation.description,
      helpUrl: violation.helpUrl,
      count: violation.nodes.length,
      first: describe(first.element),
      message: reason ? reason.message : '',
    };
  });
  return { violations };
}
