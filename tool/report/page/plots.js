// Latency and bandwidth by size, and the heat map of an all-to-all test.

const PLOT = {width: 520, height: 250, left: 54, right: 14, top: 22, bottom: 36};

// Series differ in marker and dashes too, for grey print.
const COLOURS = ["var(--accent)", "#d2611a", "var(--good)", "#a85ac0", "var(--ink)", "#1596a5", "var(--bad)"];
const DASHES = ["none", "6 3", "2 3"];
const MARKERS = ["m-3 -3h6v6h-6z", "m0 -4l4 7h-8z", "m0 -4l4 4l-4 4l-4 -4z", "m0 4l4 -7h-8z"];

const STATISTICS = [
    ["latency_median_us", "Median latency, µs"], ["latency_p99_us", "99th percentile of latency, µs"],
    ["latency_us", "Mean latency, µs"], ["bandwidth_gbs", "Mean bandwidth, GB/s"],
];

// Beyond this many ranks the heat map has a pixel, not a number, for a link.
const HEAT_NUMBERS_MAX = 32;

function svg(tag, attributes = {}, ...children) {
    return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function sizeText(bytes) {
    const power = Math.max(0, Math.min(3, Math.floor(Math.log2(bytes) / 10)));

    return `${+(bytes / 1024 ** power).toFixed(1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

function figure(value) {
    return Number.isFinite(value) ? String(+value.toPrecision(3)) : "";
}

// Ticks at whole powers of the base, at most seven of them.
function logAxis(values, base, from, to) {
    const log = value => Math.log(value) / Math.log(base);
    const low = Math.floor(values.reduce((a, b) => Math.min(a, log(b)), Infinity) + 1e-9);
    const high = Math.ceil(values.reduce((a, b) => Math.max(a, log(b)), low + 1) - 1e-9);
    const ticks = [];

    for (let power = low; power <= high; power += Math.ceil((high - low) / 6)) {
        ticks.push(base ** power);
    }
    return {ticks, at: value => from + (to - from) * (log(value) - low) / (high - low)};
}

function stroke(index, points) {
    const colour = COLOURS[index % COLOURS.length];

    return [
        svg("polyline", {points: points.map(({x, y}) => `${x},${y}`).join(" "), fill: "none",
                         stroke: colour, "stroke-width": 1.5,
                         "stroke-dasharray": DASHES[index % DASHES.length]}),
        points.filter((point, i) => i > 0 && point.form !== points[i - 1].form).map(({x, y, form}) =>
            svg("text", {x, y: y - 8, "text-anchor": "middle", style: `fill: ${colour}`}, form)),
        points.filter(point => point.title).map(({x, y, title}) => svg("path",
            {d: `M${x} ${y}${MARKERS[index % MARKERS.length]}`, fill: colour}, svg("title", {}, title))),
    ];
}

function plot(series, field, title) {
    const {width, height, left, right, top, bottom} = PLOT;
    const lines = [...series.values()].map(rows => rows.filter(row => row[field] > 0 && row.size > 0));
    const rows = lines.flat();

    if (rows.length === 0) {
        return null;
    }
    const x = logAxis(rows.map(row => row.size), 2, left, width - right - 10);
    const y = logAxis(rows.map(row => row[field]), 10, height - bottom, top);
    const grid = d => svg("path", {d, stroke: "var(--line)"});

    return svg("svg", {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": title},
        svg("text", {x: left, y: 12, "font-weight": 600}, title),
        x.ticks.map(size => [grid(`M${x.at(size)} ${top}V${height - bottom}`), svg("text",
            {x: x.at(size), y: height - bottom + 15, "text-anchor": "middle"}, sizeText(size))]),
        y.ticks.map(value => [grid(`M${left} ${y.at(value)}H${width - right}`), svg("text",
            {x: left - 6, y: y.at(value) + 4, "text-anchor": "end"}, figure(value))]),
        lines.map((line, index) => stroke(index, line.map(row => ({
            x: x.at(row.size), y: y.at(row[field]),
            form: row.operation, title: `${sizeText(row.size)}: ${figure(row[field])}`,
        })))));
}

function heatCanvas(matrix, shade) {
    const canvas = h("canvas", {width: matrix.length, height: matrix.length, role: "img"});
    const pen = canvas.getContext("2d");

    matrix.forEach((line, from) => line.forEach((value, to) => {
        pen.fillStyle = shade(value);
        pen.fillRect(to, from, 1, 1);
    }));
    return canvas;
}

// The slower a link, the darker its cell.
function heatMap({matrix}) {
    const links = matrix.flatMap((line, from) => line.map((value, to) => ({from, to, value})))
        .filter(link => link.value > 0);

    if (links.length === 0) {
        return h("p", {}, "No link was measured.");
    }
    const best = links.reduce((a, b) => b.value > a.value ? b : a);
    const worst = links.reduce((a, b) => b.value < a.value ? b : a);
    const lightness = value => value > 0 ? 35 + 60 * value / best.value : 100;
    const shade = value => `hsl(215 60% ${lightness(value)}%)`;
    const cell = value => h("td",
        {style: `background: ${shade(value)}; color: ${lightness(value) < 55 ? "#fff" : "#000"}`},
        value > 0 && figure(value));

    return h("div", {},
        matrix.length > HEAT_NUMBERS_MAX ? heatCanvas(matrix, shade) :
            table(["from \\ to", ...matrix.keys()], matrix.map(
                (line, from) => [h("th", {scope: "row"}, from), ...line.map(cell)]), {class: "heat"}),
        h("p", {class: "faint"}, `GB/s from rank to rank; darker is slower. The slowest is ${worst.from} → ` +
            `${worst.to} at ${figure(worst.value)}, the fastest ${figure(best.value)}.`));
}

function heatMaps([name, all]) {
    const rows = all.filter(row => Array.isArray(row.matrix)).reverse();
    const map = rows.length > 0 && h("div", {}, heatMap(rows[0]));
    const change = ({target}) => map.replaceChildren(heatMap(rows[target.selectedIndex]));

    return map && [
        h("label", {class: "controls"}, `${name}, at`,
          h("select", {change}, rows.map(row => h("option", {}, sizeText(row.size))))),
        map,
    ];
}

function seriesOf(row) {
    return [resourceOf(row), row.form, row.memory, row.ranks > 2 && `${row.ranks} ranks`,
            row.rails > 0 && plural(row.rails, "rail"),
            row.work_groups > 0 && plural(row.work_groups, "work-group")].filter(Boolean).join(", ");
}

// A series ends where no form of its operation takes the size.
function missingSizes(series) {
    const all = [...new Set(perf.rows.map(row => row.size))].sort((a, b) => a - b);

    return [...series].map(([name, rows]) => {
        const missing = all.filter(size => !rows.some(row => row.size === size));

        return missing.length > 0 && h("p", {class: "faint"},
            `${name} lacks ${missing.map(sizeText).join(", ")}: its operation does not take that size, or the run ended first.`);
    });
}

function perfTest([test, rows]) {
    const series = groupBy(rows, seriesOf);

    return [
        h("h3", {}, test),
        h("div", {class: "legend"}, [...series.keys()].map((name, index) => h("span", {},
            svg("svg", {viewBox: "0 0 36 12"},
                stroke(index, [{x: 0, y: 6}, {x: 18, y: 6, title: name}, {x: 36, y: 6}])), name))),
        h("div", {class: "plots"}, STATISTICS.map(([field, title]) => plot(series, field, title))),
        missingSizes(series),
        [...series].map(heatMaps),
        folded("The figures", () => table(["", "Bytes", "Operation", ...STATISTICS.map(([, title]) => title)],
            rows.map(row => [seriesOf(row), row.size, row.operation,
                             ...STATISTICS.map(([field]) => figure(row[field]))]), {})),
    ];
}

// perf.json may come from another run than the cases beside it.
function perfSection() {
    const {ucx = {}, host, date, emulation} = perf.manifest ?? {};

    return [
        h("p", {class: emulation ? "notice" : "faint"},
          `Measured on ${host} with UCX ${ucx.version}, ${date}.`,
          emulation ? ` EMULATED (${emulation}): these figures say nothing about hardware.` : null),
        [...groupBy(perf.rows ?? [], row => row.test)].map(perfTest),
    ];
}
