//! The parser, the checker and constant folding, lenient and strict.

#![no_main]

use glfit::Options;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let options = Options::default().with(|it| it.strict = input.len().is_multiple_of(2));
    for source in glfit_fuzz::shaders(&String::from_utf8_lossy(input)) {
        glfit_fuzz::check(&source, &options);
    }
});
