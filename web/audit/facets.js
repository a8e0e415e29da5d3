// Ways to classify a URL. The overview draws each as a chart, and the table filters by each.

/** @typedef {{value: string, label: string, tone: string}} Bucket */

/**
 * @typedef {object} Facet
 * @property {string} name Its key in a route.
 * @property {string} label
 * @property {Bucket[]} buckets
 * @property {(address: Address) => Bucket | undefined} bucketOf
 */

/** @type {Bucket[]} */
const statusClasses = [
    { value: "2xx", label: "2xx OK", tone: passTone },
    { value: "3xx", label: "3xx redirect", tone: "tone-note" },
    { value: "4xx", label: "4xx client error", tone: "tone-bad" },
    { value: "5xx", label: "5xx server error", tone: "tone-bad" },
    { value: "none", label: "No answer", tone: "tone-bad" },
    { value: "other", label: "Other status", tone: "tone-warn" },
    { value: "unasked", label: "Not requested", tone: "tone-plain" },
];

/** @param {Address} address */
function statusClassOf({ status }) {
    if (status === undefined) {
        return statusClasses[6];
    }
    if (status === 0) {
        return statusClasses[4];
    }
    return statusClasses[status >= 200 && status < 600 ? Math.floor(status / 100) - 2 : 5];
}

/** @type {Bucket[]} */
const depthClasses = [
    { value: "0", label: "Start page", tone: "tone-info" },
    ...[1, 2, 3, 4].map(depth =>
        ({ value: String(depth), label: counted(depth, "click"), tone: "tone-info" })),
    { value: "5", label: "5 or more", tone: "tone-warn" },
    { value: "none", label: "No link found", tone: "tone-plain" },
];

const waitClasses = [
    { below: 200, value: "0", label: "Under 0.2 s", tone: passTone },
    { below: 500, value: "200", label: "0.2 to 0.5 s", tone: passTone },
    { below: 1000, value: "500", label: "0.5 to 1 s", tone: "tone-warn" },
    { below: 2000, value: "1000", label: "1 to 2 s", tone: "tone-warn" },
    { below: Infinity, value: "2000", label: "2 s or more", tone: "tone-bad" },
];

/** @type {Bucket[]} */
const indexabilities = [
    { value: "indexable", label: "Indexable", tone: passTone },
    { value: "noindex", label: "Noindex", tone: "tone-plain" },
    { value: "canonicalised", label: "Canonicalised", tone: "tone-plain" },
    { value: "redirect", label: "Redirect", tone: "tone-note" },
    { value: "failed", label: "Failed", tone: "tone-bad" },
    { value: "bot check", label: "Bot check", tone: "tone-warn" },
    { value: "disallowed", label: "Disallowed", tone: "tone-warn" },
    { value: "not fetched", label: "Not requested", tone: "tone-plain" },
];

/** @param {Address} address */
function indexabilityOf(address) {
    return indexabilities.find(bucket => bucket.value === address.indexability);
}

/** @type {Bucket[]} */
const segmentClasses = [
    ...audit.segments.map(name => ({ value: name, label: name, tone: "tone-info" })),
    // No segment has "=" in its name.
    { value: "=", label: "In no segment", tone: "tone-plain" },
];

/** @param {Address} address */
function segmentOf({ segment = "=" }) {
    return segmentClasses.find(bucket => bucket.value === segment);
}

/** @type {Record<string, Facet>} */
const facets = {
    status: { name: "status", label: "Status", buckets: statusClasses, bucketOf: statusClassOf },
    indexing: {
        name: "indexing",
        label: "Indexability",
        buckets: indexabilities,
        bucketOf: indexabilityOf,
    },
    depth: {
        name: "depth",
        label: "Depth",
        buckets: depthClasses,
        bucketOf: ({ depth }) => depthClasses[depth === undefined ? 6 : Math.min(depth, 5)],
    },
    wait: {
        name: "wait",
        label: "Response time",
        buckets: waitClasses,
        bucketOf: ({ ms }) => waitClasses.find(bucket => ms !== undefined && ms < bucket.below),
    },
};

if (audit.segments.length > 0) {
    facets.segment =
        { name: "segment", label: "Segment", buckets: segmentClasses, bucketOf: segmentOf };
}
