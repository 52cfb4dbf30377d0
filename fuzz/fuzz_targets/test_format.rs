//! The reader of `.shader_test` files. How a file's lines end must not change the test.

#![no_main]

// The reader is private to the library, so it is compiled here, where these names stand in for the library's.
use glfit::*;
#[allow(dead_code, unused_imports)]
#[path = "../../src/suite/format/mod.rs"]
mod format;

/// What the reader takes from the runner, which would bring GL contexts and pictures with it.
mod suite {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum Edges {
        AtMost(u32),
    }

    pub struct Tolerance;

    impl Tolerance {
        pub fn levels(_: f32) -> u8 {
            0
        }
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    // As text, because a NaN equals nothing.
    let read = |text: &str| format!("{:?}", format::Script::parse(text));
    let plain = read(&text);
    if !text.contains('\r') {
        assert_eq!(read(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), plain);
    }
});
