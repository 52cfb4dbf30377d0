//! The whole translation of a GLSL program.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (name, caps, options) = glfit_fuzz::settings(input);
    glfit_fuzz::translate(&glfit_fuzz::shaders(&String::from_utf8_lossy(input)), name, caps, &options);
});
