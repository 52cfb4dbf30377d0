//! The polyfills of language features and resources, the features that have none, and the matrix.

mod extensions;
mod imports;
mod matrix;
mod native;
mod passes;
mod shim;
mod unavailable;

use glfit::{Caps, Diagnostics, Options, Source, Translation};

fn target(name: &str) -> Caps {
    Caps::named(name.parse().unwrap())
}

fn translate(sources: &[Source], caps: &Caps) -> Result<Translation, Diagnostics> {
    glfit::translate(sources, caps, &Options::default())
}
