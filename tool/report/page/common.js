// The data, and the few ways to build the page. Text only ever becomes a text
// node, so nothing in a name or a log can turn into markup.

const [run, ...cases] = JSON.parse(document.getElementById("data").textContent);
const {head, perf, qualification} = run;
const {causes, harmful} = cases.pop();
const manifest = head.manifest ?? perf?.manifest ?? {};
const rules = new Map(Object.entries(head.rules ?? {}));
const defects = new Map(Object.entries(head.defects ?? {}));

const MARKS = {
    pass: "✓", skip: "–", warn: "!", known: "k",
    fail: "✗", crash: "✗", timeout: "✗", broken: "?",
};

function isRed(status) {
    return ["fail", "crash", "timeout", "broken"].includes(status) ||
        (status === "known" && head.strict === true);
}

function toneOf(status) {
    return isRed(status) ? "bad" : {pass: "good", skip: "faint"}[status] ?? "mixed";
}

function resourceOf(result) {
    return `${result.transport}/${result.device}`;
}

function fill(element, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === "function") {
            element.addEventListener(name, value);
        } else {
            element.setAttribute(name, value);
        }
    }
    for (const child of children.flat(Infinity)) {
        if (child !== undefined && child !== null && child !== false) {
            element.append(child);
        }
    }
    return element;
}

// An attribute that is a function listens to the event of that name.
function h(tag, attributes = {}, ...children) {
    return fill(document.createElement(tag), attributes, children);
}

function groupBy(items, keyOf) {
    const groups = new Map();

    for (const item of items) {
        const key = keyOf(item);

        if (!groups.has(key)) {
            groups.set(key, []);
        }
        groups.get(key).push(item);
    }
    return groups;
}

function plural(count, noun) {
    return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function badge(status) {
    return h("span", {class: `badge ${toneOf(status)}`}, `${MARKS[status]} ${status}`);
}

// The contract writes `code` between backquotes.
function prose(text = "") {
    return String(text).split("`").map((part, i) => i % 2 ? h("code", {}, part) : part);
}

// Its content is built when it is first opened or, if `printed`, printed.
function folded(summary, build, printed = true) {
    const details = h("details", printed ? {class: "printed"} : {}, h("summary", {}, summary));

    details.build = () => {
        if (details.children.length === 1) {
            fill(details, {}, [build()]);
        }
    };
    details.addEventListener("toggle", details.build);
    return details;
}

function table(titles, rows, attributes = {class: "full"}) {
    return h("div", {class: "scroll"}, h("table", attributes,
        h("thead", {}, h("tr", {}, titles.map(title => h("th", {scope: "col"}, title)))),
        h("tbody", {}, rows.map(row => h("tr", {}, row.map(
            cell => cell instanceof HTMLTableCellElement ? cell : h("td", {}, cell)))))));
}

function facts(pairs, attributes = {}) {
    return h("dl", attributes, pairs
        .filter(([, value]) => value !== undefined && value !== null && value !== "")
        .map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

// A shell command, with a button that copies it.
function command(text) {
    const code = h("pre", {class: "again"}, text);
    const click = ({target}) => {
        getSelection().selectAllChildren(code);
        target.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    };

    return h("div", {class: "command"}, code, h("button", {class: "screen", click}, "Copy"));
}
