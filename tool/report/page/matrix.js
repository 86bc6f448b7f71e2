// The matrix of transport by area.

const MATRIX_COLUMNS = 8;

function matrixCell(results = []) {
    const counts = {pass: 0, warn: 0, known: 0, fail: 0, skip: 0};

    for (const {status} of results) {
        ++counts[isRed(status) ? "fail" : status];
    }
    const present = Object.keys(counts).filter(status => counts[status] > 0);
    const worst = present.findLast(status => status !== "skip") ?? "skip";
    const mostlySkipped = worst === "pass" && counts.skip > 3 * counts.pass;
    const text = present.map(status => `${MARKS[status]}\u00a0${counts[status]}`).join("\u2002");

    return h("td", {class: toneOf(mostlySkipped ? "skip" : worst)},
             results.length > 0 && casesLink({resource: resourceOf(results[0]), area: results[0].area}, text));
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
                      "✓ passed, ! warning, k known failure, ✗ failed, – skipped")];
}
