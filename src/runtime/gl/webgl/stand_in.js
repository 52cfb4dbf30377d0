// @ts-check
// What glow is given in place of the app's WebGL context, which stays untouched. It has the context's
// methods, and those of the enabled extensions under their core names.

/** @typedef {WebGLRenderingContext | WebGL2RenderingContext} Context */

const KINDS = ["Buffer", "Framebuffer", "Program", "Renderbuffer", "Sampler", "Texture", "TransformFeedback", "VertexArray"];

/** How often each context has been lost. @type {WeakMap<Context, {count: number}>} */
const losses = new WeakMap();

/** @param {Context} gl */
function lossesOf(gl) {
    let known = losses.get(gl);
    if (!known) {
        const counter = (known = { count: 0 });
        gl.canvas.addEventListener("webglcontextlost", () => counter.count++);
        losses.set(gl, counter);
    }
    return known;
}

/**
 * @param {Record<string, any>} to
 * @param {Record<string, any>} from
 */
function takeMethods(to, from) {
    for (const name in from) {
        if (typeof from[name] === "function") {
            to[name.replace(/(ANGLE|EXT|OES|OVR|WEBGL)$/, "")] ??= from[name].bind(from);
        }
    }
}

/**
 * WebGL 1 can't read a buffer back, so indices are copied as they are written.
 * @param {Record<string, any>} self
 * @param {Context} gl
 */
function copyIndices(self, gl) {
    /** @type {WeakMap<WebGLBuffer, Uint8Array>} */
    const copies = new WeakMap();
    const bound = (/** @type {number} */ target) =>
        target === gl.ELEMENT_ARRAY_BUFFER ? gl.getParameter(gl.ELEMENT_ARRAY_BUFFER_BINDING) : null;
    // glow gives a size or a `Uint8Array`, and the constructor takes either.
    self.bufferData = (/** @type {number} */ target, /** @type {any} */ data, /** @type {number} */ usage) => {
        gl.bufferData(target, data, usage);
        const buffer = bound(target);
        const isValid = [gl.STATIC_DRAW, gl.DYNAMIC_DRAW, gl.STREAM_DRAW].some((it) => it === usage) && (data.buffer || data >= 0);
        if (buffer && isValid) copies.set(buffer, new Uint8Array(data));
    };
    self.bufferSubData = (/** @type {number} */ target, /** @type {number} */ at, /** @type {Uint8Array} */ data) => {
        gl.bufferSubData(target, at, data);
        const copy = copies.get(bound(target));
        if (copy && at >= 0 && at + data.length <= copy.length) copy.set(data, at);
    };
    self.readBytes = (/** @type {number} */ target, /** @type {number} */ at, /** @type {Uint8Array} */ bytes) => {
        const copy = copies.get(bound(target));
        if (!copy || at + bytes.length > copy.length) return false;
        bytes.set(copy.subarray(at, at + bytes.length));
        return true;
    };
}

/**
 * Once it has enabled an extension, Chromium reads from the framebuffer that is drawn to, but reports the other.
 * @param {WebGL2RenderingContext} gl
 */
function rebindReadFramebuffer(gl) {
    const [read, drawn] = [gl.READ_FRAMEBUFFER_BINDING, gl.DRAW_FRAMEBUFFER_BINDING].map((it) => gl.getParameter(it));
    if (read !== drawn) [drawn, read].forEach((it) => gl.bindFramebuffer(gl.READ_FRAMEBUFFER, it));
}

/**
 * @param {Context} gl
 * @param {string[]} offered The extensions that glow may enable.
 */
export function standIn(gl, offered) {
    /** @type {Record<string, any>} */
    const self = {};
    takeMethods(self, gl);

    self.getSupportedExtensions = () => offered;
    self.getExtension = (/** @type {string} */ name) => {
        const extension = offered.includes(name) ? gl.getExtension(name) : null;
        if (extension && "READ_FRAMEBUFFER" in gl) rebindReadFramebuffer(gl);
        if (extension) takeMethods(self, extension);
        if (!extension || name !== "WEBGL_draw_buffers") return extension;
        // glow wraps the list in another.
        return { drawBuffersWEBGL: (/** @type {any[]} */ list) => self.drawBuffers(list.flat()) };
    };
    // glow takes a boolean for a failure.
    self.getTexParameter = (/** @type {number} */ target, /** @type {number} */ name) =>
        Number(gl.getTexParameter(target, name));
    self.getUniform = (/** @type {WebGLProgram} */ program, /** @type {WebGLUniformLocation} */ location) => {
        const value = gl.getUniform(program, location);
        return Array.isArray(value) ? Int32Array.from(value) : typeof value === "boolean" ? Number(value) : value;
    };

    if ("getBufferSubData" in gl) {
        self.readBytes = (/** @type {number} */ target, /** @type {number} */ at, /** @type {Uint8Array} */ bytes) => {
            gl.getBufferSubData(target, at, bytes);
            return true;
        };
    } else {
        copyIndices(self, gl);
    }

    // A restored context has none of its old objects and extensions.
    const lost = lossesOf(gl);
    const lostBefore = lost.count;
    self.wasLost = () => lost.count !== lostBefore || gl.isContextLost();

    /** glow's key for each object that it holds, or 0 until that is looked up. @type {WeakMap<object, bigint>} */
    const keys = new WeakMap();
    /** The next answer to `getParameter` or `create…`. @type {object | null} */
    let lent = null;
    const takeLent = () => {
        const object = lent;
        lent = null;
        return object;
    };
    self.lend = (/** @type {object} */ object) => (lent = object);
    self.keyOf = (/** @type {object} */ object) => keys.get(object);
    self.setKey = (/** @type {object} */ object, /** @type {bigint} */ key) => keys.set(object, key);
    self.getParameter = (/** @type {number} */ name) => takeLent() ?? gl.getParameter(name);
    for (const kind of KINDS.filter((it) => `create${it}` in self)) {
        const [create, remove] = [self[`create${kind}`], self[`delete${kind}`]];
        self[`create${kind}`] = () => {
            const object = takeLent() ?? (self.wasLost() ? null : create());
            if (object) keys.set(object, 0n);
            return object;
        };
        self[`delete${kind}`] = (/** @type {object} */ object) => {
            keys.delete(object);
            remove(object);
        };
    }
    return self;
}
