// What a qualification claims, and under which conditions.

const ROWS_SHOWN = 100;

function titledTable(title, columns, rows) {
    return rows.length > 0 && [
        h("h3", {}, title),
        table(columns, rows.slice(0, ROWS_SHOWN)),
        rows.length > ROWS_SHOWN && h("p", {}, `qualification.json has ${rows.length - ROWS_SHOWN} more.`),
    ];
}

function objectionsTable(title, objections = []) {
    return titledTable(title, ["What", "Why", "Cases"],
                       objections.map(({what, why, cases}) => [casesLink({q: what}, what), why, cases]));
}

function uncountedTable(title, counts = {}) {
    const rows = Object.entries(counts).map(
        ([id, count]) => [casesLink({q: id}, id), prose(defects.get(id)?.summary), count]);

    return rows.length > 0 && folded(`${title}, which do not count: ${rows.length}`,
                                     () => table(["Defect", "Summary", "Cases"], rows));
}

function conditions() {
    const {list, soak, claims, thresholds = {}, misses = []} = qualification;

    return facts([
        ["Core", claims?.core],
        ["Resilience", claims && `${claims.resilience}${qualification.claim === "core" ? " (not claimed)" : ""}`],
        ["Case list", `${list.official ? "" : "UNOFFICIAL: "}${list.version}, ${manifest.tier} tier`],
        ["Soak", `${soak.seconds} s from seed ${soak.seed}`],
        ["Settings", describeSettings(manifest.ucx ?? {})],
        ["Preloaded", manifest.preloaded?.join(", ") || "nothing"],
        ["Resumed", head.resumed ? "yes" : "no"],
        ["Performance", [qualification.performance, ...misses].join("; ")],
        ["Thresholds", Object.keys(thresholds).length > 0 ? tree(thresholds) : null],
    ], {class: "wide"});
}

function untested() {
    const {areas = [], rules: ids = [], skips = {}} = qualification.not_tested ?? {};

    return [
        h("h3", {}, "What was not tested"),
        areas.length > 0 && h("p", {}, `No case ran in the areas ${areas.join(", ")}.`),
        ids.length > 0 && folded(`${plural(ids.length, "rule")} that no case could check`,
                                 () => h("p", {}, ids.map(id => [ruleLink(id), " "]))),
        folded(`${plural(qualification.unproven_skips, "skip")} that the list allows and the manifest cannot prove`,
               () => table(["Reason", "Cases"], Object.entries(skips).map(
                   ([reason, count]) => [casesLink({q: reason, status: "skip"}, reason), count]))),
    ];
}

function qualificationSection() {
    const {waivers = [], gaps = []} = qualification;

    return [
        objectionsTable("What counts against the device", qualification.objections),
        objectionsTable("What counts against its resilience", qualification.resilience_objections),
        titledTable("The results are not complete", ["Gap"], gaps.map(gap => [gap])),
        titledTable("Waivers", ["What", "The vendor's reason", "Cases"],
                    waivers.map(({what, reason, cases}) => [h("code", {}, what), reason, cases || "matches nothing"])),
        h("h3", {}, "Conditions"),
        conditions(),
        untested(),
        uncountedTable("Defects of UCX's common code", qualification.common_defects),
        uncountedTable("Defects of the documentation, the platform or a should rule", qualification.harmless_defects),
    ];
}
