//! What a translation's `#include`s gave, which is known only once it has been made.

use crate::{Included, Options};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, mpsc};

/// One question to the resolver, and its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Include {
    pub path: String,
    pub includer: String,
    pub answer: Result<Included, String>,
}

/// Runs `translate` with `options`, and lists what their resolver answers meanwhile.
pub(crate) fn noting_includes<T>(
    options: &Options,
    translate: impl FnOnce(&Options) -> T,
) -> (T, Vec<Include>) {
    let Some(resolver) = options.includes.clone() else { return (translate(options), Vec::new()) };
    let (note, notes) = mpsc::channel();
    let noting = move |path: &str, includer: &str| {
        let answer = resolver.resolve(path, includer);
        let include = Include { path: path.into(), includer: includer.into(), answer: answer.clone() };
        note.send(include).expect("the notes outlive the translation");
        answer
    };
    let result = translate(&Options { includes: Some(Arc::new(noting)), ..options.clone() });
    (result, notes.try_iter().collect())
}
