//! Programs of WGSL and SPIR-V: naga writes GLSL, which then takes the one way down.

use super::{Translation, pipeline};
use crate::plan::Conventions;
use crate::{Caps, Diagnostics, Options, Source};

pub(super) fn translate(
    sources: &[Source],
    caps: &Caps,
    options: &Options,
) -> Result<Translation, Diagnostics> {
    let (shaders, resources) = crate::wgsl::write(sources, options)?;
    let mut translation = pipeline::fit(&shaders, caps, options, Conventions::WebGpu)?;
    translation.reflection.resources = resources;
    Ok(translation)
}
