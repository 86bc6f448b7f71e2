// The causes of the failures, the known defects, and the warnings.

const CASES_SHOWN = 30;
const CAUSES_SHOWN = 100;
const HARMS = ["wrong-data", "lost-data", "crash", "hang", "leak", "cosmetic"];

const casesByName = new Map(cases.map(result => [result.name, result]));
const casesByDefect = groupBy(
    cases.flatMap(result => (result.defects ?? []).map(id => ({id, result}))), ({id}) => id);

function explain(result) {
    return [
        result.reason && h("pre", {}, result.reason, result.where && `\nat ${result.where}`),
        result.finding && h("p", {class: "faint"}, [`finding: ${result.finding}`,
            ...Object.entries(result.facts ?? {}).map(fact => fact.join("="))].join(" ")),
        result.stack?.length && h("pre", {class: "log"}, result.stack.join("\n")),
        result.log && h("pre", {class: "log", tabindex: 0}, result.log),
        result.again && command(result.again),
    ].map(part => part || null);
}

function caseEntry(result) {
    const remark = result.status === "skip" ? result.reason : result.rule;
    const checked = (result.rules ?? []).map((id, i) => [i > 0 && ", ", ruleLink(id)]);

    return folded(
        [badge(result.status), h("code", {}, result.name), " ", h("span", {class: "faint"}, remark)],
        () => [explain(result), h("p", {class: "faint"}, `${result.seconds ?? 0} s; checks `,
                                  checked.length > 0 ? checked : "no rule")],
        false);
}

function someCases(title, results, params, printed) {
    return results.length > 0 && folded(title, () => [
        results.slice(0, CASES_SHOWN).map(caseEntry),
        results.length > CASES_SHOWN && h("p", {class: "screen"}, casesLink(params, "List them all")),
    ], printed);
}

function ruleTitle(id) {
    return [h("b", {}, ruleLink(id)), " ", prose(rules.get(id)?.text)];
}

function titleOf(lead) {
    if (lead.rule) {
        return ruleTitle(lead.rule);
    }
    if (lead.status === "broken") {
        return h("b", {}, "The set-up is broken, so these cases have no verdict");
    }
    return h("b", {}, ["pass", "warn"].includes(lead.baseline) ? "Passed in the baseline" : "No rule");
}

function causeCard(cause, index) {
    const [lead, ...others] = cause.cases.map(name => casesByName.get(name));

    return h("article", {class: "finding red"},
        h("h3", {}, badge(lead.status), titleOf(lead)),
        h("p", {}, h("b", {}, cause.summary), cause.not_run > 0 && `; ${cause.not_run} more not run`),
        h("p", {}, others.length > 0 && "The simplest: ", h("code", {}, lead.name)),
        explain(lead),
        someCases(plural(others.length, "other case"), others, {cause: index + 1}, true));
}

function causesSection() {
    return [
        causes.slice(0, CAUSES_SHOWN).map(causeCard),
        causes.length > CAUSES_SHOWN && h("p", {}, `results.json has ${causes.length - CAUSES_SHOWN} more.`),
    ];
}

function defectDetails(id) {
    const defect = defects.get(id) ?? {}, results = casesByDefect.get(id).map(({result}) => result);

    return [
        facts([
            ["Kind", [defect.kind, `in ${defect.scope} code`].filter(Boolean).join(", ")],
            ["Reaches UCP", [defect.reaches_ucp, defect.spares_ucp].filter(Boolean).join(": ")],
            ["Setting", defect.setting],
            ["Evidence", prose(defect.evidence)],
            ["Seen on", defect.seen_on],
        ]),
        someCases(plural(results.length, "case"), results, {q: id}, false),
    ];
}

function defectCard(id) {
    const {harm, summary, when, remedy} = defects.get(id) ?? {};
    const resources = new Set(casesByDefect.get(id).map(({result}) => resourceOf(result)));

    return h("article", {class: "finding defect"},
        h("h3", {}, harm && h("span", {class: `badge ${harmful.includes(id) ? "bad" : "mixed"}`}, harm),
          h("b", {}, id), " ", prose(summary)),
        h("p", {}, `On ${[...resources].join(", ")}${when ? `, only if ${when}` : ""}. `,
          harm && h("b", {}, remedy ?? "No remedy is known.")),
        folded("Evidence and cases", () => defectDetails(id), harmful.includes(id)));
}

function harmfulSection() {
    return [h("p", {}, "These can spoil data or crash a job with this run's settings."), harmful.map(defectCard)];
}

const otherDefects = [...casesByDefect.keys()].filter(id => !harmful.includes(id))
    .sort((a, b) => HARMS.indexOf(defects.get(a)?.harm) - HARMS.indexOf(defects.get(b)?.harm));

// Warnings, and failures that a baseline expects.
const remarks = [...groupBy(
    cases.filter(({status, defects: ids}) => ["warn", "known"].includes(status) && !isRed(status) && !ids?.length),
    ({status, rule}) => `${status} ${rule}`).values()];

function remarkCard(results) {
    const [{status, rule}] = results;

    return h("article", {class: "finding"},
        h("h3", {}, badge(status), titleOf(results[0])),
        someCases(plural(results.length, "case"), results, {status, rule}, false));
}

function othersSection() {
    return [
        head.notes?.length > 0 && folded(`Against the baseline: ${plural(head.notes.length, "note")}`,
                                         () => h("pre", {}, head.notes.join("\n"))),
        otherDefects.length > 0 && folded(plural(otherDefects.length, "known defect"),
                                          () => otherDefects.map(defectCard)),
        remarks.length > 0 && folded(`${plural(remarks.length, "rule")} with warnings or expected failures`,
                                     () => remarks.map(remarkCard)),
    ];
}
