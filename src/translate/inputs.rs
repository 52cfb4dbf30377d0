//! All that a translation was made from, kept so that its variants can be made later.

use super::includes::Include;
use super::{Translation, fit};
use crate::plan::Variant;
use crate::{Caps, Diagnostics, Options, Source};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inputs {
    pub sources: Vec<Source<'static>>,
    /// Without their resolver.
    pub options: Options,
    /// The files as they were then. The app may have changed them since.
    includes: Vec<Include>,
}

impl PartialEq for Inputs {
    fn eq(&self, other: &Self) -> bool {
        // A resolver can't be compared, so neither can options; but these have none.
        let options = |inputs: &Self| format!("{:?}", inputs.options);
        self.sources == other.sources && self.includes == other.includes && options(self) == options(other)
    }
}

impl Inputs {
    pub fn new(sources: &[Source], options: &Options, includes: Vec<Include>) -> Self {
        let sources = sources.iter().map(Source::to_static).collect();
        Self { sources, options: Options { includes: None, ..options.clone() }, includes }
    }

    pub fn translate(&self, caps: &Caps, variant: Variant) -> Result<Translation, Diagnostics> {
        let includes = self.includes.clone();
        let resolve = move |path: &str, includer: &str| {
            let known = includes.iter().find(|it| it.path == path && it.includer == includer);
            known.map_or_else(|| Err("the program was linked without it".into()), |it| it.answer.clone())
        };
        let options = Options { includes: Some(Arc::new(resolve)), variant, ..self.options.clone() };
        fit(&self.sources, caps, &options)
    }
}
