// What was tested, and what a qualification claims of it.

// Shows any JSON, so that what later releases add to the manifest appears too.
function tree(value) {
    if (value === null || typeof value !== "object") {
        return String(value);
    }
    if (Array.isArray(value) && value.every(item => typeof item !== "object")) {
        return value.join(", ") || "none";
    }
    return facts(Object.entries(value).map(([key, member]) => [key, tree(member)]));
}

function firmwareOf(value) {
    if (value === null || typeof value !== "object") {
        return undefined;
    }
    return value.firmware ?? Object.values(value).map(firmwareOf).find(Boolean);
}

function describeDevices(resources = []) {
    const names = resources.filter(resource => resource.selected).map(resource => {
        const firmware = firmwareOf(resource);

        return resourceOf(resource) + (firmware ? ` (firmware ${firmware})` : "");
    });

    return [...new Set(names)].join(", ");
}

function describeSettings(ucx) {
    // uct-cts sets these itself, in every run.
    const ours = ["UCX_HANDLE_ERRORS=none", "UCX_DEBUG_SIGNO=0",
                  "UCX_MEM_BISTRO_GRACE_DURATION=0"];

    return Object.entries(ucx.settings ?? {}).map(pair => pair.join("="))
        .filter(setting => !ours.includes(setting))
        .concat(Object.keys(ucx.config_files ?? {})).join(", ") || "the defaults";
}

function systemSection() {
    const {ucx = {}, cpu = {}} = manifest;
    const joined = (...parts) => parts.filter(Boolean).join(", ");
    const present = Object.entries(manifest.memory ?? {})
        .filter(([, state]) => state === "present").map(([kind]) => kind);

    return [
        facts([
            ["UCX", joined(ucx.version, `parameter checks ${ucx.checks_parameters ? "on" : "off"}`)],
            ["Host", joined(manifest.host, manifest.os)],
            ["Library", ucx.path],
            ["Kernel", joined(manifest.kernel, manifest.machine)],
            ["Build id", ucx.build_id],
            ["CPU", joined(cpu.model, cpu.count && plural(cpu.count, "core"))],
            ["Devices", describeDevices(manifest.resources)],
            ["Memory", present.join(", ")],
            ["Settings", describeSettings(ucx)],
            ["GPU", manifest.gpu && tree(manifest.gpu)],
            ["Other hosts", manifest.hosts?.slice(1).map(other => other.host).join(", ")],
            ["Notices", manifest.notices?.join(". ")],
            ["Preloaded", manifest.preloaded?.join(", ")],
            ["Plugins", manifest.plugins?.join(", ")],
            ["Baseline", head.baseline],
            ["Suite", joined(`uct-cts ${manifest.suite}`, `${manifest.tier} tier`,
                             head.seed !== undefined && `seed ${head.seed}`)],
            ["Date", manifest.date],
            ["Command", h("code", {}, manifest.command?.join(" "))],
        ], {class: "wide"}),
        folded("The whole manifest, with capabilities and limits", () => tree(manifest)),
    ];
}

function qualificationSection() {
    const {list, soak, waivers = [], objections = [], common_defects = {}} = qualification;
    const SHOWN = 100;

    return [
        facts([
            ["Resource", resourceOf(qualification)],
            ["Case list", `${list.official ? "" : "UNOFFICIAL: "}${list.version}, ${manifest.tier} tier`],
            ["Soak", `${soak.seconds} s from seed ${soak.seed}`],
            ["Performance", [qualification.performance, ...qualification.misses ?? []].join("; ")],
            ["Thresholds", Object.keys(qualification.thresholds ?? {}).length ? tree(qualification.thresholds) : null],
        ], {class: "wide"}),
        objections.length > 0 && [
            h("h3", {}, "What counts against the device"),
            table(["What", "Why", "Cases"], objections.slice(0, SHOWN)
                .map(({what, why, cases}) => [h("code", {}, what), why, cases])),
            objections.length > SHOWN &&
                h("p", {}, `qualification.json has ${objections.length - SHOWN} more.`),
        ],
        waivers.length > 0 && [
            h("h3", {}, "Waivers"),
            table(["What", "The vendor's reason", "Cases"], waivers.map(({what, reason, cases}) =>
                [h("code", {}, what), reason, cases || "matches nothing"])),
        ],
        Object.keys(common_defects).length > 0 && [
            h("h3", {}, "Defects of UCX's common code, which do not count"),
            table(["Defect", "Summary", "Cases"], Object.entries(common_defects).map(
                ([id, count]) => [h("code", {}, id), prose(defects.get(id)?.summary), count])),
        ],
    ];
}
