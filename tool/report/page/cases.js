// The list of all cases, with search and filters. Only a page of it is in the
// document at a time, which keeps 50,000 cases quick.

const CASES_PER_PAGE = 100;

const searchBox = h("input", {
    type: "search", id: "search", "aria-label": "Search",
    placeholder: "Words, or a glob of names such as tcp/*/am/*", input: changeFilters,
});
const resourceBox = h("select", {id: "resource", "aria-label": "Transport", change: changeFilters});
const statusBoxes = new Map();
const scopeNote = h("div", {id: "scope"});
const caseCount = h("p", {id: "matches", class: "faint", role: "status", tabindex: -1});
const caseList = h("div", {id: "list"});

function haystackOf(result) {
    return result.haystack ??= [result.name, result.rule, result.rules, result.defects, result.reason]
        .join(" ").toLowerCase();
}

// The parts between the stars must come in order, and the ends must be at the ends.
function matchesGlob(parts, name) {
    let at = parts[0].length;

    for (const part of parts.slice(1, -1)) {
        const found = name.indexOf(part, at);

        at = found < 0 ? Infinity : found + part.length;
    }
    return name.startsWith(parts[0]) && name.endsWith(parts.at(-1)) && at <= name.length - parts.at(-1).length;
}

function testFor(word) {
    const parts = word.split("*");

    return parts.length > 1 ? result => matchesGlob(parts, result.name.toLowerCase()) :
                              result => haystackOf(result).includes(word);
}

function selectCases(params) {
    const {q = "", resource, area, rule, status, cause} = Object.fromEntries(params);
    const statuses = status?.split(","), names = cause && new Set(causes[cause - 1]?.cases);
    const tests = [
        resource && (result => resourceOf(result) === resource),
        area && (result => result.area === area),
        rule && (result => result.rule === rule || result.rules?.includes(rule)),
        statuses && (result => statuses.includes(result.status)),
        names && (result => names.has(result.name)),
        ...q.toLowerCase().split(/\s+/).filter(Boolean).map(testFor),
    ].filter(Boolean);

    return cases.filter(result => tests.every(test => test(result)));
}

function appendPage(results, first) {
    const next = first + CASES_PER_PAGE;
    const click = () => {
        more.remove();
        appendPage(results, next);
        caseList.children[next].firstChild.focus();
    };
    const more = h("button", {click}, "Show more");

    fill(caseList, {}, [results.slice(first, next).map(caseEntry), next < results.length && more]);
}

// The filters that only a link sets.
function describeScope(params) {
    const {area, rule: id, cause} = Object.fromEntries(params), rule = rules.get(id);

    return [
        rule && h("article", {class: "finding"}, h("h3", {}, h("b", {}, id), " ", prose(rule.text)),
            facts([["Level", [rule.level, rule.claim].filter(Boolean).join(", ")],
                   ["Applies", prose(rule.applies)], ["Basis", rule.basis && prose(rule.basis)]])),
        (area || id || cause) && h("p", {}, "Only ",
            [area && `the area ${area}`, id && `the rule ${id}`, cause && `cause ${cause}`].filter(Boolean).join(", "),
            ". ", casesLink({}, "Show all cases")),
    ].map(part => part || null);
}

function listCases(params) {
    const results = selectCases(params);

    scopeNote.replaceChildren();
    fill(scopeNote, {}, describeScope(params));
    caseCount.textContent = `${results.length} of ${plural(cases.length, "case")}`;
    caseList.replaceChildren();
    appendPage(results, 0);
}

function changeFilters() {
    const checked = [...statusBoxes].filter(([, box]) => box.checked).map(([status]) => status);

    history.replaceState(null, "", viewUrl("cases", {
        ...Object.fromEntries(currentView().params), q: searchBox.value, resource: resourceBox.value,
        status: checked.length < statusBoxes.size && (checked.join(",") || "none"),
    }));
    listCases(currentView().params);
}

function showCases(params) {
    searchBox.value = params.get("q") ?? "";
    resourceBox.value = params.get("resource") ?? "";
    statusBoxes.forEach((box, status) => box.checked = params.get("status")?.split(",").includes(status) ?? true);
    listCases(params);
}

function casesSection() {
    const byStatus = groupBy(cases, result => result.status);
    const labels = Object.keys(MARKS).filter(status => byStatus.has(status)).map(status => {
        statusBoxes.set(status, h("input", {type: "checkbox", name: status, change: changeFilters}));
        return h("label", {}, statusBoxes.get(status), ` ${status} (${byStatus.get(status).length})`);
    });

    fill(resourceBox, {}, [h("option", {value: ""}, "all transports"),
                           [...new Set(cases.map(resourceOf))].map(name => h("option", {value: name}, name))]);
    return [h("div", {class: "controls"}, searchBox, resourceBox, labels), scopeNote, caseCount, caseList];
}
