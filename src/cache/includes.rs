//! Which files a translation included is known only once it has been made, so they can't be part of
//! the key. The entry lists what the resolver was asked, and is stale if any answer has changed.

use super::key::Key;
use crate::{Caps, Diagnostics, Included, Options, Source, Translation, translate};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, mpsc};

/// One question to the resolver, and a digest of its answer.
#[derive(Serialize, Deserialize)]
pub(super) struct Include {
    path: String,
    includer: String,
    answer: Key,
}

fn digest(answer: &Result<Included, String>) -> Key {
    Key::of(answer.as_ref().map(|file| (&file.name, &file.text)))
}

impl Include {
    pub fn is_current(&self, options: &Options) -> bool {
        let answer = options.includes.as_ref().map(|resolver| resolver.resolve(&self.path, &self.includer));
        answer.is_some_and(|answer| digest(&answer) == self.answer)
    }
}

/// Translates, and lists the includes as the translation saw them.
pub(super) fn translate_noting(
    sources: &[Source],
    caps: &Caps,
    options: &Options,
) -> Result<(Translation, Vec<Include>), Diagnostics> {
    let Some(resolver) = options.includes.clone() else {
        return Ok((translate(sources, caps, options)?, Vec::new()));
    };
    let (note, notes) = mpsc::channel();
    let noting = move |path: &str, includer: &str| {
        let answer = resolver.resolve(path, includer);
        let include = Include { path: path.into(), includer: includer.into(), answer: digest(&answer) };
        note.send(include).expect("the notes outlive the translation");
        answer
    };
    let translation =
        translate(sources, caps, &Options { includes: Some(Arc::new(noting)), ..options.clone() })?;
    Ok((translation, notes.try_iter().collect()))
}
