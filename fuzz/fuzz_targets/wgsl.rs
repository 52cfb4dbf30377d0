//! The whole translation of a WGSL module.

#![no_main]

use glfit::Source;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (name, caps, options) = glfit_fuzz::settings(input);
    glfit_fuzz::translate(&[Source::wgsl(String::from_utf8_lossy(input))], name, caps, &options);
});
