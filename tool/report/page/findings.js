// The matrix of transport by area, and the failures grouped by their cause.

const MATRIX_COLUMNS = 8;
const CASES_PER_FINDING = 30;

function matrixCell(results = []) {
    const counts = {pass: 0, warn: 0, known: 0, fail: 0};

    for (const {status} of results.filter(result => result.status !== "skip")) {
        ++counts[isRed(status) ? "fail" : status];
    }
    const present = Object.keys(counts).filter(status => counts[status] > 0);
    const text = present.map(status => `${MARKS[status]}\u00a0${counts[status]}`).join("\u2002");
    const click = () => searchCases(`${resourceOf(results[0])}/${results[0].area}/`);

    return h("td", {class: toneOf(present.at(-1) ?? "skip")},
             results.length > 0 && h("button", {click}, text || MARKS.skip));
}

function matrixSection() {
    const columns = [...groupBy(cases, resourceOf)]
        .map(([name, results]) => ({name, areas: groupBy(results, result => result.area)}));
    const areas = [...new Set(cases.map(result => result.area))].sort();
    const tables = [];

    for (let first = 0; first < columns.length; first += MATRIX_COLUMNS) {
        const part = columns.slice(first, first + MATRIX_COLUMNS);

        tables.push(table(["", ...part.map(column => column.name)], areas.map(area => [
            h("th", {scope: "row"}, area),
            ...part.map(column => matrixCell(column.areas.get(area))),
        ]), {class: "matrix"}));
    }
    return [tables, h("p", {class: "faint"},
                      "✓ passed, ! warning, k known failure, ✗ failed, – all skipped")];
}

function explain(result) {
    return [
        result.reason && h("pre", {}, result.reason, result.where && `\nat ${result.where}`),
        result.finding && h("p", {class: "faint"}, [`finding: ${result.finding}`,
            ...Object.entries(result.facts ?? {}).map(fact => fact.join("="))].join(" ")),
        result.log && h("pre", {class: "log"}, result.log),
        result.again && h("pre", {class: "again"}, result.again),
    ].map(part => part || null);
}

function caseEntry(result) {
    const remark = result.status === "skip" ? result.reason : result.rule;

    return folded(
        [badge(result.status), h("code", {}, result.name), " ", h("span", {class: "faint"}, remark)],
        () => [explain(result), h("p", {class: "faint"},
            `${result.seconds ?? 0} s; checks ${result.rules?.join(", ") || "no rule"}`)]);
}

// A known defect is one cause, whichever rules it breaks.
function causeOf(result) {
    if (result.status === "known" && result.defects?.length > 0) {
        return `defect ${result.defects[0]}`;
    }
    const kind = isRed(result.status) ? "red" : result.status;

    return result.rule ? `${kind} ${result.rule}` : `${result.status} ${result.baseline}`;
}

function titleOf(first) {
    const id = first.status === "known" && first.defects?.[0];

    if (id) {
        return [h("b", {}, id), " ", prose(defects.get(id)?.summary)];
    }
    if (first.rule) {
        return [h("b", {}, first.rule), " ", prose(rules.get(first.rule)?.text)];
    }
    if (first.status === "broken") {
        return h("b", {}, "The set-up is broken, so these cases have no verdict");
    }
    return h("b", {}, ["pass", "warn"].includes(first.baseline) ? "Passed in the baseline" : "No rule");
}

function finding(results) {
    const [first] = results, others = results.slice(1, CASES_PER_FINDING);
    const defect = first.status === "known" && defects.get(first.defects?.[0]);
    const resources = [...new Set(results.map(resourceOf))].join(", ");
    const example = () => [h("p", {}, h("code", {}, first.name)), explain(first)];
    const rest = () => [
        others.map(caseEntry),
        results.length > CASES_PER_FINDING && h("p", {class: "screen"}, h("button",
            {click: () => showCases(results)}, `List all ${results.length}`)),
    ];

    return h("article", {class: isRed(first.status) ? "finding red" : "finding"},
        h("h3", {}, badge(first.status), titleOf(first)),
        h("p", {class: "faint"}, `${plural(results.length, "case")} on ${resources}`,
          defect && [`; breaks ${first.rule ?? "no rule"}; in ${defect.scope} code: `, prose(defect.evidence)]),
        isRed(first.status) ? example() : folded("Message, log and command", example),
        others.length > 0 && folded(plural(results.length - 1, "other case"), rest,
                                    isRed(first.status)));
}

function findingsSection() {
    const groups = [...groupBy(cases.filter(({status}) => status !== "pass" && status !== "skip"),
                               causeOf).values()];
    const weight = ([{status}]) => isRed(status) ? 2 : Number(status === "known");

    groups.sort((a, b) => weight(b) - weight(a) || b.length - a.length);
    return [
        (head.notes ?? []).slice(0, 1).map(() => folded(
            `Against the baseline: ${plural(head.notes.length, "note")}`,
            () => h("pre", {}, head.notes.join("\n")), true)),
        groups.length > 0 ? groups.map(finding) : h("p", {}, "None."),
    ];
}
