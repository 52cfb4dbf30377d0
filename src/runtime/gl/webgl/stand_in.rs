//! The Rust side of `stand_in.js`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/src/runtime/gl/webgl/stand_in.js")]
extern "C" {
    /// Makes the stand-in for `context`. It hides the extensions that aren't `offered`.
    #[wasm_bindgen(js_name = standIn)]
    pub fn stand_in(context: &JsValue, offered: Vec<String>) -> StandIn;
}

/// Declares methods of the stand-in, each with its name in JavaScript.
macro_rules! methods {
    ($($(#[$doc:meta])* $name:ident $js:literal ($($argument:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {
        #[wasm_bindgen]
        extern "C" {
            /// A WebGL context's methods, and some of glfit's.
            #[derive(Clone)]
            pub type StandIn;
            $(
                $(#[$doc])*
                #[wasm_bindgen(method, js_name = $js)]
                pub fn $name(this: &StandIn, $($argument: $ty),*) $(-> $result)?;
            )*
        }
    };
}

methods! {
    /// Whether the context has been lost since the stand-in was made, even if it is now restored.
    was_lost "wasLost" () -> bool;
    /// Fills `bytes` from the buffer bound to `target`. False if the context can't.
    read_bytes "readBytes" (target: u32, offset: usize, bytes: &mut [u8]) -> bool;
    /// Makes `object` the answer to glow's next `getParameter` or `create…`.
    lend "lend" (object: &JsValue);
    /// glow's key for `object`: 0 if that hasn't been set, and `None` if glow doesn't hold it.
    key_of "keyOf" (object: &JsValue) -> Option<u64>;
    set_key "setKey" (object: &JsValue, key: u64);

    enable_extension "getExtension" (name: &str);
    parameter "getParameter" (name: u32) -> JsValue;
    indexed_parameter "getIndexedParameter" (name: u32, index: u32) -> JsValue;
    attribute "getVertexAttrib" (location: u32, name: u32) -> JsValue;
    attribute_offset "getVertexAttribOffset" (location: u32, name: u32) -> usize;
    attachment "getFramebufferAttachmentParameter" (target: u32, point: u32, name: u32) -> JsValue;
    query "getQuery" (target: u32, name: u32) -> JsValue;

    arrays "drawArrays" (mode: u32, first: usize, count: u32);
    arrays_instanced "drawArraysInstanced" (mode: u32, first: usize, count: u32, instances: u32);
    arrays_base_instance "drawArraysInstancedBaseInstance"
        (mode: u32, first: usize, count: u32, instances: u32, first_instance: u32);
    elements "drawElements" (mode: u32, count: u32, ty: u32, offset: usize);
    elements_instanced "drawElementsInstanced" (mode: u32, count: u32, ty: u32, offset: usize, instances: u32);
    elements_base_instance "drawElementsInstancedBaseVertexBaseInstance"
        (mode: u32, count: u32, ty: u32, offset: usize, instances: u32, base_vertex: i32, first_instance: u32);
    multi_arrays "multiDrawArrays"
        (mode: u32, firsts: &[i32], firsts_at: u32, counts: &[i32], counts_at: u32, len: usize);
    multi_elements "multiDrawElements"
        (mode: u32, counts: &[i32], counts_at: u32, ty: u32, offsets: &[i32], offsets_at: u32, len: usize);

    float_pointer "vertexAttribPointer"
        (location: u32, size: u32, ty: u32, normalized: bool, stride: u32, offset: usize);
    integer_pointer "vertexAttribIPointer" (location: u32, size: u32, ty: u32, stride: u32, offset: usize);
    clip_control "clipControl" (origin: u32, depth: u32);
    provoking_vertex "provokingVertex" (convention: u32);
    blend_func "blendFuncSeparatei" (buffer: u32, a: u32, b: u32, c: u32, d: u32);
    blend_equation "blendEquationSeparatei" (buffer: u32, rgb: u32, alpha: u32);
    enable "enablei" (capability: u32, buffer: u32);
    disable "disablei" (capability: u32, buffer: u32);
    colour_mask "colorMaski" (buffer: u32, red: bool, green: bool, blue: bool, alpha: bool);
}
