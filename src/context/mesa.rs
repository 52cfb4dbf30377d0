//! The environment variables that hold Mesa to a lesser context.

use crate::caps::{Caps, DriverFamily, Extension, ExtensionSet, Feature, Profile};
use std::env;

const EXTENSION_OVERRIDE: &str = "MESA_EXTENSION_OVERRIDE";

/// Mesa always has these. Asked to lose one, it prints a warning on standard output.
const NO_SWITCH: &[Extension] = {
    use Extension::*;
    &[
        AmdShaderTrinaryMinmax,
        ArbDirectStateAccess,
        ArbGetProgramBinary,
        ArbParallelShaderCompile,
        ArbSamplerObjects,
        ArbSeparateShaderObjects,
        ArbShaderSubroutine,
        ArbVertexArrayObject,
        ExtDrawBuffers,
        ExtFragDepth,
        ExtFramebufferObject,
        ExtMultiDrawArrays,
        ExtSeparateShaderObjects,
        ExtShaderIoBlocks,
        KhrParallelShaderCompile,
        NvDrawBuffers,
        NvImageFormats,
        OesGetProgramBinary,
        OesShaderImageAtomic,
        OesShaderIoBlocks,
        OesVertexArrayObject,
    ]
};

/// Extensions whose switch in Mesa is also that of a feature which they don't give.
const SHARED_SWITCHES: &[(Extension, Feature)] = &[
    (Extension::ArbDrawIndirect, Feature::MultiDrawIndirect),
    (Extension::ArbMultiDrawIndirect, Feature::DrawIndirect),
    (Extension::ExtMultiDrawIndirect, Feature::DrawIndirect),
    (Extension::OesSampleVariables, Feature::SampleInterpolation),
    (Extension::OesShaderMultisampleInterpolation, Feature::SampleVariables),
    (Extension::ExtGeometryPointSize, Feature::Geometry),
    (Extension::OesGeometryPointSize, Feature::Geometry),
    (Extension::ExtTessellationPointSize, Feature::Tessellation),
    (Extension::OesTessellationPointSize, Feature::Tessellation),
    (Extension::OesTextureStorageMultisample2dArray, Feature::MultisampleTextures),
    (Extension::OvrMultiview, Feature::Multiview),
];

/// `caps` with the extensions that the environment has taken from the driver, so that a process
/// that was started with [`environment`] still knows their names.
pub(super) fn with_overridden_extensions(caps: &Caps) -> Caps {
    let overrides = env::var(EXTENSION_OVERRIDE).unwrap_or_default();
    let hidden = overrides.split_whitespace().filter_map(|word| word.strip_prefix('-'));
    hidden.fold(caps.clone(), Caps::with_extension)
}

/// The variables that make a driver which gave `probed` come close to `held`.
pub(super) fn environment(probed: &Caps, held: &Caps) -> Vec<(&'static str, String)> {
    if probed.driver().is_none_or(|driver| driver.family() != DriverFamily::Mesa) {
        return Vec::new();
    }
    let mut variables = Vec::new();

    // Mesa works its version out from its extensions, unless it is told one.
    let glsl = held.glsl();
    let version = glsl.context();
    let number = format!("{}.{}", version.major, version.minor);
    match held.profile() {
        Profile::Es => variables.push(("MESA_GLES_VERSION_OVERRIDE", number)),
        profile => {
            let suffix = if profile == Profile::Compatibility && glsl.number >= 140 { "COMPAT" } else { "" };
            variables.push(("MESA_GL_VERSION_OVERRIDE", number + suffix));
            variables.push(("MESA_GLSL_VERSION_OVERRIDE", glsl.number.to_string()));
        }
    }

    let lost = probed.extensions().iter().filter(|extension| can_lose(*extension, held));
    let mut words: Vec<String> = env::var(EXTENSION_OVERRIDE).into_iter().collect();
    words.extend(lost.map(|extension| format!("-{extension}")));
    if !words.is_empty() {
        variables.push((EXTENSION_OVERRIDE, words.join(" ")));
    }
    variables
}

/// Whether `extension` is hidden, and Mesa can lose it and keep all that `held` has.
///
/// One switch in Mesa stands for a feature's core form and for all its spellings. So an extension
/// stays if any feature of it is core or has another spelling left.
fn can_lose(extension: Extension, held: &Caps) -> bool {
    let none = ExtensionSet::default();
    let needed =
        |feature: Feature| held.has(feature) || feature.availability().rung(held.glsl(), &none).is_some();
    let shared =
        SHARED_SWITCHES.iter().filter(|(member, _)| *member == extension).map(|(_, feature)| *feature);
    let mut features = extension.features().chain(shared).peekable();
    !held.extension_names().contains(extension.name())
        && !NO_SWITCH.contains(&extension)
        && features.peek().is_some()
        && !features.any(needed)
}
