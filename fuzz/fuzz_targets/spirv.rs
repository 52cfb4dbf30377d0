//! The whole translation of a SPIR-V module.

#![no_main]

use glfit::Source;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (name, caps, options) = glfit_fuzz::settings(input);
    glfit_fuzz::translate(&[Source::spirv(input)], name, caps, &options);
});
