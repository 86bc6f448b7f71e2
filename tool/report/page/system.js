// What was tested.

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

// The kinds that the run used. A name has them only if they are not the host's.
function describeMemory() {
    const pairs = [...cases.filter(({status}) => status !== "skip").flatMap(({name}) => name.split("/")),
                   ...(perf?.rows ?? []).map(row => String(row.memory))];
    const used = new Set(["host", ...new Set(pairs)].flatMap(pair => pair.split("_to_")));

    return Object.keys(manifest.memory ?? {}).filter(kind => used.has(kind)).join(", ");
}

function systemSection() {
    const {ucx = {}, cpu = {}} = manifest;
    const joined = (...parts) => parts.filter(Boolean).join(", ");

    return [
        facts([
            ["UCX", joined(ucx.version, `parameter checks ${ucx.checks_parameters ? "on" : "off"}`)],
            ["Host", joined(manifest.host, manifest.os)],
            ["Library", ucx.path],
            ["Kernel", joined(manifest.kernel, manifest.machine)],
            ["Build id", ucx.build_id],
            ["CPU", joined(cpu.model, cpu.count && plural(cpu.count, "core"))],
            ["Devices", describeDevices(manifest.resources)],
            ["Memory", describeMemory()],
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
