//! Which files a translation included is known only once it has been made, so they can't be part of
//! the key. The entry lists what the resolver was asked, and is stale if any answer has changed.

use super::key::Key;
use crate::translate::noting_includes;
use crate::{Caps, Diagnostics, Options, Source, Translation, translate};
use serde::{Deserialize, Serialize};

/// One question to the resolver, and a digest of its answer.
#[derive(Serialize, Deserialize)]
pub(super) struct Include {
    path: String,
    includer: String,
    answer: Key,
}

impl Include {
    pub fn is_current(&self, options: &Options) -> bool {
        let answer = options.includes.as_ref().map(|resolver| resolver.resolve(&self.path, &self.includer));
        answer.is_some_and(|answer| Key::of(answer) == self.answer)
    }
}

/// Translates, and lists the includes as the translation saw them.
pub(super) fn translate_noting(
    sources: &[Source],
    caps: &Caps,
    options: &Options,
) -> Result<(Translation, Vec<Include>), Diagnostics> {
    let (translation, includes) = noting_includes(options, |options| translate(sources, caps, options));
    let digests = includes.into_iter().map(|it| Include {
        answer: Key::of(it.answer),
        path: it.path,
        includer: it.includer,
    });
    Ok((translation?, digests.collect()))
}
