// Which rules the run has put to the test, and which it could not.

const STANDINGS = {
    broken: "✗ broken",
    unexercised: "– not exercised: the device lacks what the cases need",
    masked: "– not exercised: their cases failed on another rule first",
    unselected: "– not exercised: no case of this run checks them",
    kept: "✓ kept",
};

function coverageOf(results) {
    const coverage = new Map([...rules.keys()].map(
        id => [id, {ran: 0, broke: 0, skips: new Set()}]));

    for (const result of results) {
        // A case that ended at one rule says nothing about its others.
        const ran = result.status === "pass" || result.status === "warn";

        for (const entry of (result.rules ?? []).map(id => coverage.get(id)).filter(Boolean)) {
            entry.ran += ran;
            entry.cited ||= result.status !== "skip";
            if (result.status === "skip") {
                entry.skips.add(result.reason);
            }
        }
        if (coverage.has(result.rule) && result.status !== "skip") {
            ++coverage.get(result.rule).broke;
        }
    }
    return coverage;
}

function standingOf({ran, broke, cited, skips}) {
    if (broke > 0 || ran > 0) {
        return broke > 0 ? "broken" : "kept";
    }
    if (cited) {
        return "masked";
    }
    return skips.size > 0 ? "unexercised" : "unselected";
}

function coverageRow([id, entry]) {
    const rule = rules.get(id), reasons = [...entry.skips];
    const evidence = {
        broken: `${plural(entry.broke, "case")} broke it`,
        kept: plural(entry.ran, "case"),
        unexercised: reasons.slice(0, 3).join("; ") + (reasons.length > 3 ? "; …" : ""),
        unselected: prose(rule.no_case),
    }[standingOf(entry)];

    return [ruleLink(id), rule.level, prose(rule.text), evidence];
}

function coverageTables(results) {
    const groups = groupBy(coverageOf(results), ([, entry]) => standingOf(entry));

    return Object.entries(STANDINGS).filter(([standing]) => groups.has(standing)).map(
        ([standing, title]) => folded(
            [h("b", {}, plural(groups.get(standing).length, "rule")), " ", title],
            () => table(["Rule", "Level", "Text", "Evidence"], groups.get(standing).map(coverageRow)),
            standing === "broken" || standing === "unexercised"));
}

function coverageSection() {
    const byResource = groupBy(cases, resourceOf);
    const tables = h("div", {}, coverageTables(cases));
    const change = ({target}) =>
        tables.replaceChildren(...coverageTables(byResource.get(target.value) ?? cases));

    return [
        byResource.size > 1 && h("label", {class: "controls"}, "Of", h("select", {change},
            ["all resources", ...byResource.keys()].map(name => h("option", {value: name}, name)))),
        tables,
    ];
}
