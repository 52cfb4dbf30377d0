// @ts-check
// Shows what the probe found.

import { element, find, rungItem } from "./dom.js";

const KINDS = { core: "in the core", extension: "by extension", polyfill: "polyfilled", unavailable: "unavailable" };

/** @param {[string, string | number][]} rows */
const terms = (rows) => rows.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, `${value}`)]);

/**
 * @param {{version: string, language: string, driver: Record<string, string>, features: import("./dom.js").Rung[],
 *     limits: [string, number][], extensions: string[], profile: object}} report
 */
export function showProbe({ version, language, driver, features, limits, extensions, profile }) {
    find("#probe").hidden = false;
    find("#device").replaceChildren(
        ...terms([["Context", `${version}, ${language}`], ["Renderer", driver.renderer], ["Vendor", driver.vendor]]),
    );
    const shares = Object.entries(KINDS).map(([kind, words]) => {
        const count = features.filter((feature) => feature.kind === kind).length;
        const share = element("div", { className: kind }, element("b", {}, `${count}`), ` ${words}`);
        share.style.flexGrow = `${count}`;
        return share;
    });
    find("#tally").replaceChildren(...shares);

    const groups = [...new Set(features.map((feature) => feature.group))].map((group) => {
        const items = features.filter((feature) => feature.group === group).map(rungItem);
        return element("section", {}, element("h3", {}, group), element("ul", {}, ...items));
    });
    find("#features").replaceChildren(...groups);
    find("#limits").replaceChildren(...terms(limits));
    find("#extensions").replaceChildren(...extensions.map((name) => element("li", {}, name.replace(/^GL_/, ""))));
    find("#profile").href = `data:application/json,${encodeURIComponent(JSON.stringify(profile, null, 2))}`;
}
