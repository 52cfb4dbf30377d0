//! The probe, the loss of a context, and what a browser lacks: threads and a deep stack.

use super::rig::{self, INK, POINTS, Version, small_context};
use glfit::caps::{Extension, Limit, ProbeError};
use glfit::{Batch, Caps, Draw, DrawError, Feature, Options, Polyfill, Rung, Shim, Source};
use std::cell::Cell;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{OffscreenCanvas, WebGlRenderingContext, WebglLoseContext};

pub fn the_probe_reads_the_browser_and_leaves_its_error(version: Version) {
    let context = small_context(version);
    context.line_width(-1.0);
    let shim = Shim::for_webgl(&context).unwrap();
    assert_eq!([context.get_error(), context.get_error()], [glow::INVALID_VALUE, glow::NO_ERROR]);

    let caps = shim.caps();
    assert!(caps.driver().unwrap().renderer.contains("SwiftShader"), "{:?}", caps.driver());
    assert!(caps.fragment_highp());
    let asked = |name| context.get_parameter(name).unwrap().as_f64().unwrap() as i64;
    assert_eq!(caps.limit(Limit::MaxTextureSize), asked(glow::MAX_TEXTURE_SIZE));
    assert_eq!(caps.limit(Limit::MaxVaryingVectors), asked(glow::MAX_VARYING_VECTORS));
    // WebGL 1 answers this only once its extension is enabled.
    assert_eq!(caps.limit(Limit::MaxDrawBuffers), asked(glow::MAX_DRAW_BUFFERS));
    let (name, instancing, multiview) = match version {
        Version::One => ("WebGL 1.0", Rung::Extension(Extension::AngleInstancedArrays), None),
        Version::Two => ("WebGL 2.0", Rung::Core, Some(Rung::Extension(Extension::OvrMultiview2))),
    };
    assert_eq!(caps.version().to_string(), name);
    assert_eq!(
        [Feature::Instancing, Feature::Multiview].map(|it| caps.rung(it)),
        [Some(instancing), multiview]
    );
    assert_eq!(caps.rung(Feature::MultiDraw), Some(Rung::Extension(Extension::WebglMultiDraw)));
    assert_eq!(caps.rung(Feature::DrawParameters), Some(Rung::Polyfill(Polyfill::DrawUniforms)));
}

pub fn what_is_no_such_context_is_refused(version: Version) {
    let context = small_context(version);
    for other in [JsValue::NULL, 3.into(), context.canvas().unwrap().into()] {
        assert_eq!(Shim::for_webgl(&other).err(), Some(ProbeError::NotWebGl));
    }
    let lacks = |caps| match Shim::for_webgl_with_caps(&context, caps) {
        Err(ProbeError::Lacks(what)) => what,
        _ => panic!("the capabilities were taken"),
    };
    assert_eq!(lacks(Caps::named("gles3.1".parse().unwrap())), "OpenGL ES 3.1");
    let more = Caps::probe_webgl(&context).unwrap().with_extension("GL_EXT_shader_framebuffer_fetch");
    assert_eq!(lacks(more), "GL_EXT_shader_framebuffer_fetch");
}

/// Draws one orange point with `program`.
fn assert_draws(context: &WebGlRenderingContext, shim: &Shim, program: &glfit::Program) {
    rig::buffer(shim, glow::ARRAY_BUFFER, &[255, 128, 0, 255]);
    rig::feed_colours(context);
    // SAFETY: WebGL checks every call.
    unsafe { shim.draw(program, &Draw::arrays(glow::POINTS, 0..1)) }.unwrap();
    assert_eq!(rig::pixel(context), [255, 128, 0, 255]);
}

pub async fn a_lost_context_gives_errors_and_a_new_shim_works(version: Version) {
    let context = small_context(version);
    let old = Shim::for_webgl(&context).unwrap();
    let program = rig::program(&old, INK);
    assert_draws(&context, &old, &program);
    let assert_refuses = || {
        // SAFETY: WebGL checks every call.
        let drawn = unsafe { old.draw(&program, &Draw::arrays(glow::POINTS, 0..1)) };
        assert_eq!(drawn, Err(DrawError::ContextLost));
        assert_eq!(old.check_context(), Err(DrawError::ContextLost));
        let error = old.program(&[Source::vertex(POINTS), Source::fragment(INK)]).unwrap_err().to_string();
        assert!(error.contains("context is lost"), "{error}");
    };
    // A shim that is asked nothing until the context is back.
    let idle = Shim::for_webgl(&context).unwrap();

    let is_reported = Rc::new(Cell::new(false));
    let report = is_reported.clone();
    let listener = Closure::<dyn Fn(web_sys::Event)>::new(move |event: web_sys::Event| {
        event.prevent_default();
        report.set(true);
    });
    let canvas: OffscreenCanvas = context.canvas().unwrap().unchecked_into();
    canvas.add_event_listener_with_callback("webglcontextlost", listener.as_ref().unchecked_ref()).unwrap();
    let loss: WebglLoseContext =
        context.get_extension("WEBGL_lose_context").unwrap().unwrap().unchecked_into();
    loss.lose_context();
    assert_refuses();
    assert_eq!(Shim::for_webgl(&context).err(), Some(ProbeError::ContextLost));
    assert_eq!(Shim::for_webgl_with_caps(&context, old.caps().clone()).err(), Some(ProbeError::ContextLost));

    while !is_reported.get() {
        rig::pause().await;
    }
    loss.restore_context();
    while context.is_context_lost() {
        rig::pause().await;
    }
    assert_refuses();
    assert_eq!(idle.check_context(), Err(DrawError::ContextLost));
    let new = Shim::for_webgl(&context).unwrap();
    assert_draws(&context, &new, &rig::program(&new, INK));
    listener.forget();
}

pub async fn a_batch_links_without_threads(version: Version) {
    let context = small_context(version);
    let shim = Shim::for_webgl(&context).unwrap();
    let mut batch = Batch::default();
    for fragment in [INK, "void main() { wrong; }", INK] {
        batch.push([Source::vertex(POINTS), Source::fragment(fragment)], Options::default());
    }
    let mut loading = batch.start(&shim);
    while !loading.poll(&shim, || true).is_done() {
        rig::pause().await;
    }
    let programs = loading.finish(&shim);
    assert_eq!(Vec::from_iter(programs.iter().map(Result::is_ok)), [true, false, true]);
    assert_draws(&context, &shim, programs[2].as_ref().unwrap());
}

pub fn the_deepest_shaders_fit_the_stack(version: Version) {
    let caps = Caps::probe_webgl(&small_context(version)).unwrap();
    let nested =
        |open: &str, inner: &str, close: &str, depth| open.repeat(depth) + inner + &close.repeat(depth);
    let glsl = |body: String| Source::fragment(format!("uniform float x; void main() {{ {body} }}"));
    let wgsl = |body: String| {
        let head = "@group(0) @binding(0) var<uniform> x: f32; @fragment fn main() -> @location(0) vec4f";
        Source::wgsl(format!("{head} {{ {body} }}"))
    };
    let shapes: [&dyn Fn(usize) -> Source<'static>; 8] = [
        &|depth| {
            let links = (0..depth).map(|at| format!("const c{at} = c{};", at + 1));
            wgsl(format!(
                "return vec4f(c0); }} {} const c{depth} = 1.0; fn unused() {{",
                String::from_iter(links)
            ))
        },
        &|depth| wgsl("if x > 0 { discard; } else ".repeat(depth) + "{} return vec4f(x);"),
        &|depth| glsl(format!("gl_FragColor = vec4({});", nested("sin(", "x", ")", depth))),
        &|depth| glsl(nested("if (x > 0.0) {", "gl_FragColor = vec4(x);", "}", depth)),
        &|depth| glsl(format!("gl_FragColor = vec4({}x);", "x + ".repeat(depth))),
        &|depth| wgsl(format!("return vec4f({});", nested("sin(", "x", ")", depth))),
        &|depth| wgsl(nested("if x > 0 {", "discard;", "}", depth) + "return vec4f(x);"),
        &|depth| wgsl(format!("return vec4f({}x);", "x + ".repeat(depth))),
    ];
    for shape in shapes {
        // Each depth is translated or refused. An overflow would end the check.
        let results = [30, 40, 92, 190, 380, 1500, 10_000].map(|depth| {
            glfit::translate(&[shape(depth)], &caps, &Options::default()).map_err(|it| it.to_string())
        });
        assert!(results[0].is_ok(), "{:?}", results[0]);
    }
}
