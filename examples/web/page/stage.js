// @ts-check
// A canvas with something of glfit's on it, which starts again when its context comes back.

import { element, find, prose } from "./dom.js";

/** @typedef {{draw(width: number, height: number, seconds: number): void, free(): void}} Painter */

export class Stage {
    /** @type {Painter | null} */
    painter = null;
    canvas = document.createElement("canvas");
    notice = element("p", { className: "notice" });
    isVisible = false;
    /** The size and time of the picture that is showing. */
    shown = "";

    /**
     * @param {HTMLElement} card
     * @param {string} kind "webgl2" or "webgl".
     * @param {(context: RenderingContext | null) => Painter} open
     */
    constructor(card, kind, open) {
        find(".stage", card).replaceChildren(this.canvas, this.notice);
        find(".rungs", card).replaceChildren();
        // The polyfills of fetch copy the canvas, which needs one sample for each pixel and a known format.
        this.context = this.canvas.getContext(kind, { antialias: false, alpha: false, stencil: true });
        /** @type {WEBGL_lose_context | undefined} */
        this.loss = /** @type {any} */ (this.context)?.getExtension("WEBGL_lose_context");
        const start = () =>
            this.attempt(() => {
                this.stop();
                this.painter = open(this.context);
            });
        // Without this, the browser never restores the context.
        this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
        this.canvas.addEventListener("webglcontextrestored", start);
        this.observer = new IntersectionObserver((all) => all.forEach((it) => (this.isVisible = it.isIntersecting)));
        this.observer.observe(this.canvas);
        start();
    }

    /** @param {number} seconds */
    draw(seconds) {
        const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
        const picture = `${width} ${height} ${seconds}`;
        if (!this.painter || !this.isVisible || !width || picture === this.shown) return;
        if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
        this.shown = picture;
        this.attempt(() => this.painter?.draw(width, height, seconds));
    }

    /** Loses the context, as a reset of the GPU would, and has it back after a moment. */
    interrupt() {
        if (!this.painter) return;
        this.loss?.loseContext();
        this.shown = "";
        setTimeout(() => this.canvas.isConnected && this.loss?.restoreContext(), 1500);
    }

    close() {
        this.stop();
        this.observer.disconnect();
        if (!(/** @type {any} */ (this.context)?.isContextLost())) this.loss?.loseContext();
    }

    stop() {
        this.painter?.free();
        this.painter = null;
        this.shown = "";
    }

    /** @param {() => void} work */
    attempt(work) {
        try {
            work();
            this.notice.replaceChildren();
        } catch (error) {
            const headline = /** @type {Error} */ (error).message.split("\n")[0].replace(/^error: /, "");
            this.notice.replaceChildren(element("span", {}, element("b", {}, "Refused: "), ...prose(headline)));
        }
    }
}
