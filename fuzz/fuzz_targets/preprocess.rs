//! The preprocessor, with includes. How a file's lines end must not change the verdict.

#![no_main]

use glfit::{Included, Options, Source};
use std::sync::Arc;

/// Form feeds divide `text` into a shader and the files `1`, `2` and so on, which it may include.
fn verdict(text: &str) -> Option<(String, Option<u32>)> {
    let files: Vec<String> = text.split('\x0c').map(str::to_owned).collect();
    let source = Source::fragment(files[0].clone());
    let resolve = move |path: &str, _: &str| {
        let text = path.parse().ok().and_then(|number: usize| files.get(number)).ok_or("no such file")?;
        Ok(Included { name: path.to_owned(), text: text.clone() })
    };
    let mut options = Options::default();
    options.defines = vec![("ONE".into(), "1".into()), ("JOIN(a, b)".into(), "a ## b".into())];
    options.includes = Some(Arc::new(resolve));
    glfit_fuzz::check(&source, &options).map(|error| (error.message, error.location.map(|at| at.line)))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input);
    let plain = verdict(&text);
    if !text.contains(['\r', '\u{feff}']) {
        assert_eq!(verdict(&format!("\u{feff}{}", text.replace('\n', "\r\n"))), plain);
    }
});
