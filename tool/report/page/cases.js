// The list of all cases, with search and filters. Only a page of it is in the
// document at a time, which keeps 50,000 cases quick.

const CASES_PER_PAGE = 100;

const searchBox = h("input", {
    type: "search", id: "search", "aria-label": "Search",
    placeholder: "Search names, rules, defects and messages", input: filterCases,
});
const caseCount = h("p", {id: "matches", class: "faint", role: "status"});
const caseList = h("div", {id: "list"});
const statusBoxes = new Map();

function haystackOf(result) {
    return result.haystack ??= [result.name, result.rule, result.rules, result.defects, result.reason]
        .join(" ").toLowerCase();
}

function appendPage(results, first) {
    const next = first + CASES_PER_PAGE;
    const more = h("button", {click: () => (more.remove(), appendPage(results, next))}, "Show more");

    fill(caseList, {}, [results.slice(first, next).map(caseEntry), next < results.length && more]);
}

function listCases(results) {
    caseCount.textContent = `${results.length} of ${plural(cases.length, "case")}`;
    caseList.replaceChildren();
    appendPage(results, 0);
}

function filterCases() {
    const words = searchBox.value.toLowerCase().split(/\s+/).filter(Boolean);

    listCases(cases.filter(result => statusBoxes.get(result.status).checked &&
                                     words.every(word => haystackOf(result).includes(word))));
}

function showCases(results) {
    searchBox.value = "";
    statusBoxes.forEach(box => box.checked = true);
    listCases(results);
    document.getElementById("cases").scrollIntoView();
}

function searchCases(text) {
    showCases([]);
    searchBox.value = text;
    filterCases();
    document.getElementById("cases").scrollIntoView();
}

function casesSection() {
    const byStatus = groupBy(cases, result => result.status);
    const labels = Object.keys(MARKS).filter(status => byStatus.has(status)).map(status => {
        statusBoxes.set(status, h("input", {type: "checkbox", checked: "", name: status,
                                            change: filterCases}));
        return h("label", {}, statusBoxes.get(status), ` ${status} (${byStatus.get(status).length})`);
    });

    listCases(cases);
    return [h("div", {class: "controls"}, searchBox, labels), caseCount, caseList];
}
