// @ts-check

/** @typedef {{name: string, summary: string, group: string, kind: string, through: string, how: string}} Rung */

/**
 * The element that the page is known to have.
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {any}
 */
export const find = (selector, within = document) => within.querySelector(selector);

/**
 * @param {string} tag
 * @param {Record<string, string>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

/**
 * One of glfit's messages, whose backticks mark code.
 * @param {string} text
 */
export const prose = (text) => text.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));

/** @param {Rung} rung */
export function rungItem({ name, summary, kind, through, how }) {
    const title = (how ? `${summary}. ${how}` : summary).replaceAll("`", "");
    return element("li", { title }, element("span", {}, name), element("b", { className: kind }, through));
}
