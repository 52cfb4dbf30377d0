// @ts-check

import { find, prose, rungItem } from "./dom.js";
import init, { Demo, Sketch, probe } from "./glfit_web_example.js";
import { showProbe } from "./probe.js";
import { Stage } from "./stage.js";

/** @type {HTMLFormElement} */
const controls = find("#controls");
const choice = (/** @type {string} */ name) => new FormData(controls).get(name);
/** @type {Stage[]} */
let stages = [];

/**
 * @param {HTMLElement} card
 * @param {string} kind
 */
function demoStage(card, kind) {
    return new Stage(card, kind, (context) => {
        const demo = new Demo(card.dataset.scene ?? "", context, Boolean(choice("polyfill")));
        const rungs = find(".rungs", card);
        return {
            draw(width, height, seconds) {
                demo.draw(width, height, seconds);
                if (!rungs.hasChildNodes()) rungs.append(...JSON.parse(demo.rungs()).map(rungItem));
            },
            free: () => demo.free(),
        };
    });
}

/** @param {string} kind */
function sketchStage(kind) {
    const [card, editor, output] = ["article", "textarea", "pre"].map((tag) => find(`#sketch ${tag}`));
    const edit = (/** @type {Sketch} */ sketch) => {
        try {
            const { text, rungs } = JSON.parse(sketch.edit(editor.value));
            Object.assign(output, { textContent: text, className: "" });
            find(".rungs", card).replaceChildren(...rungs.map(rungItem));
        } catch (error) {
            Object.assign(output, { textContent: /** @type {Error} */ (error).message, className: "unavailable" });
        }
        return sketch;
    };
    const stage = new Stage(card, kind, (context) => edit(new Sketch(context)));
    editor.oninput = () => {
        if (stage.painter instanceof Sketch) edit(stage.painter);
        stage.shown = "";
    };
    return stage;
}

function open() {
    const kind = String(choice("context"));
    stages.forEach((stage) => stage.close());
    const cards = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-scene]")]);
    stages = [...cards.map((card) => demoStage(card, kind)), sketchStage(kind)];
    try {
        const report = JSON.parse(probe(stages[0].context));
        showProbe(report);
        find("#status").replaceChildren(`${report.version} on ${report.driver.renderer}`);
    } catch (error) {
        find("#probe").hidden = true;
        find("#status").replaceChildren(...prose(/** @type {Error} */ (error).message));
    }
}

let [seconds, before] = [0, 0];
/** @param {number} now */
function frame(now) {
    if (choice("animate")) seconds += Math.min(now - before, 100) / 1000;
    before = now;
    stages.forEach((stage) => stage.draw(seconds));
    requestAnimationFrame(frame);
}

await init();
find("[name=animate]").checked = !matchMedia("(prefers-reduced-motion)").matches;
controls.addEventListener("change", (event) => event.target !== find("[name=animate]") && open());
find("#lose").addEventListener("click", () => stages.forEach((stage) => stage.interrupt()));
open();
requestAnimationFrame(frame);
