// Puts the sections together.

function headerTone() {
    if (qualification) {
        return {"conformant": "good", "conformant with waivers": "mixed"}[qualification.verdict] ?? "bad";
    }
    if (cases.some(({status}) => isRed(status))) {
        return "bad";
    }
    return head.complete === false || !cases.some(({status}) => status === "pass") ? "mixed" : "good";
}

function notices() {
    return [
        manifest.emulation && `EMULATED (${manifest.emulation}): these results say nothing about hardware.`,
        qualification?.list.official === false && "This is not an official case list.",
        qualification && !qualification.v2_tested && "The v2 API was not tested.",
        qualification?.performance === "missed" && "The performance thresholds were missed.",
        head.complete === false && `The run stopped early: it had planned ${plural(head.plan?.cases, "case")}.`,
        head.resumed && "The run was interrupted and resumed.",
        ...manifest.notices ?? [],
    ].filter(Boolean).map(text => h("p", {class: "notice"}, text));
}

const sections = [
    ["system", "System", systemSection, true],
    ["qualification", "Qualification", qualificationSection, qualification],
    ["matrix", "Transport by area", matrixSection, cases.length],
    ["failures", "Failures by rule", findingsSection, cases.length],
    ["coverage", "Rule coverage", coverageSection, cases.length && rules.size],
    ["performance", "Performance", perfSection, perf],
    ["cases", "All cases", casesSection, cases.length],
].filter(([, , , present]) => present);

document.querySelector("header").className = headerTone();
fill(document.querySelector("main"), {}, [
    notices(),
    h("nav", {}, sections.map(([id, title]) => h("a", {href: `#${id}`}, title))),
]);
for (const [id, title, build] of sections) {
    document.querySelector("main").append(h("section", {id}, h("h2", {}, title), build()));
}

// Paper cannot be clicked.
addEventListener("beforeprint", () => {
    for (const details of document.querySelectorAll("details.printed")) {
        details.build();
        details.open = true;
    }
});
