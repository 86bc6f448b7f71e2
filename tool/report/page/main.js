// Puts the sections together.

function headerTone() {
    if (qualification) {
        return {"conformant": "good", "conformant with waivers": "mixed"}[qualification.verdict] ?? "bad";
    }
    if (cases.some(({status}) => isRed(status))) {
        return "bad";
    }
    const clean = head.complete !== false && harmful.length === 0 && cases.some(({status}) => status === "pass");

    return clean ? "good" : "mixed";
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

// What was tested, and for a qualification what decides it.
function subject() {
    const {ucx = {}, hosts = []} = manifest;
    const where = manifest.host + (hosts.length > 1 ? ` and ${plural(hosts.length - 1, "other host")}` : "");
    const against = [...qualification?.objections ?? [],
                     ...qualification?.claim === "resilience" ? qualification.resilience_objections : []];

    return [
        against.length > 0 && h("p", {id: "against"}, h("b", {}, "Against it: "),
            against.slice(0, 3).map(({what}) => what).join(", "), against.length > 3 && ` and ${against.length - 3} more`),
        qualification?.gaps?.length > 0 && h("p", {}, h("b", {}, plural(qualification.gaps.length, "gap")), " in the results"),
        h("p", {id: "subject"}, `${describeDevices(manifest.resources)} on ${where}; UCX ${ucx.version}, `,
          h("code", {}, ucx.path)),
    ];
}

const sections = [
    ["doctor", "Diagnosis", () => h("pre", {}, head.doctor.join("\n")), Array.isArray(head.doctor)],
    ["qualification", "Qualification", qualificationSection, qualification],
    ["failures", "Causes of the failures", causesSection, causes.length],
    ["harmful", "Harmful known defects", harmfulSection, harmful.length],
    ["others", "Other findings", othersSection, otherDefects.length + remarks.length + (head.notes?.length ?? 0)],
    ["matrix", "Transport by area", matrixSection, cases.length],
    ["coverage", "Rule coverage", coverageSection, cases.length && rules.size],
    ["performance", "Performance", perfSection, perf],
    ["system", "System", systemSection, true],
    ["cases", "All cases", casesSection, cases.length],
].filter(([, , , present]) => present);

fill(document.querySelector("header"), {class: headerTone()}, subject());
fill(document.querySelector("main"), {}, [
    notices(),
    h("nav", {}, sections.map(([id, title]) => h("a", {href: `#${id}`}, title))),
    sections.map(([id, title, build]) => h("section", {id}, h("h2", {}, title), build())),
]);

// The keyboard's focus follows a link to the cases.
function showView() {
    const {section, params} = currentView();

    showCases(params);
    document.getElementById(section)?.scrollIntoView();
    if (section === "cases") {
        caseCount.focus({preventScroll: true});
    }
}

showView();
addEventListener("hashchange", showView);

// Paper cannot be clicked. Opening one fold may build others.
addEventListener("beforeprint", () => {
    for (let details; (details = document.querySelector("details.printed:not([open])"));) {
        details.build();
        details.open = true;
    }
});
