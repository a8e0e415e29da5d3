// The lab figures of the pages that were measured.

/**
 * Each is good up to its first limit, and poor past its second, as Lighthouse has them for a phone.
 * @type {{key: "lcp" | "cls" | "tbt", blame: "element" | "shifted" | "script", label: string,
 *     limits: number[], format: (value: number) => string}[]}
 */
const labMeasures = [
    { key: "lcp", blame: "element", label: "Largest contentful paint", limits: [2500, 4000],
        format: formatWait },
    { key: "cls", blame: "shifted", label: "Cumulative layout shift", limits: [0.1, 0.25],
        format: formatShift },
    { key: "tbt", blame: "script", label: "Total blocking time", limits: [200, 600],
        format: formatWait },
];

/** @param {Address} address */
function labRow(address) {
    const { lab = {} } = address;
    return tableRow(addressLink(address), ...labMeasures.map(({ key, blame, limits, format }) => {
        const value = lab[key];
        if (value === undefined) {
            return element("span", "muted", "Not measured", lab.failure && `: ${lab.failure}`);
        }
        const tone = value > limits[1] ? "tone-bad" : value > limits[0] ? "tone-warn" : passTone;
        return element("div", "", badge(tone, format(value)),
            value > 0 && element("div", "remark foreign", labelOf(lab[blame] || "")));
    }));
}

/**
 * How far its worst figure is from good.
 * @param {Address} address
 */
function labExcess({ lab = {} }) {
    return Math.max(...labMeasures.map(({ key, limits }) => (lab[key] || 0) / limits[0]));
}

/** @param {Address[]} addresses */
function labSection(addresses, first = 5) {
    const measured = addresses.filter(each => each.lab).sort((a, b) => labExcess(b) - labExcess(a));
    const count = `${formatCount(measured.length)} of ${counted(addresses.length, "page")}`;
    return measured.length > 0 && section("Lab figures",
        addresses.length > 1 && element("span", "muted", `${count}, the worst first`),
        tableOf("lab", ["Page", ...labMeasures.map(({ label }) => label)], measured, labRow, first),
        remark("Measured from the stored copies", audit.lab && `, for ${audit.lab}`,
            ". They are not what real visitors got."));
}
