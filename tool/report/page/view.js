// The view lives in the URL, as in #cases?q=put&resource=tcp/lo, so that it can
// be reloaded, shared, and left by the browser's back button.

function currentView() {
    const [section, ...query] = location.hash.slice(1).split("?");

    return {section, params: new URLSearchParams(query.join("?"))};
}

function viewUrl(section, params = {}) {
    const query = String(new URLSearchParams(Object.entries(params).filter(([, value]) => value)));

    return `#${section}${query && "?"}${query}`;
}

// A link to the cases that these filters select.
function casesLink(params, ...children) {
    return h("a", {href: viewUrl("cases", params)}, children);
}

function ruleLink(id) {
    return rules.has(id) ? casesLink({rule: id}, id) : id;
}
