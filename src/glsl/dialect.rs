//! What a source may use, given its `#version` and `#extension` lines.

use crate::Caps;
use crate::caps::{Availability, Extension, ExtensionSet, Feature, GlslVersion, Profile};

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    pub version: GlslVersion,
    pub profile: Profile,
    pub extensions: ExtensionSet,
}

impl Dialect {
    /// The dialect of a `#version` line that names no profile.
    pub fn new(version: GlslVersion) -> Self {
        let profile = match version {
            GlslVersion { es: true, .. } => Profile::Es,
            GlslVersion { number: ..140, .. } => Profile::Compatibility,
            _ => Profile::Core,
        };
        Self { version, profile, extensions: ExtensionSet::default() }
    }

    /// The dialect of generated code and of glfit's own routines: everything at once.
    pub fn everything() -> Self {
        Self { extensions: Extension::ALL.iter().copied().collect(), ..Self::new(GlslVersion::desktop(460)) }
    }

    pub fn es(&self) -> bool {
        self.version.es
    }

    pub fn at_least(&self, desktop: u16, es: u16) -> bool {
        self.version.at_least(desktop, es)
    }

    pub fn has(&self, availability: &Availability) -> bool {
        // `EXT_gpu_shader4` is what became GLSL 1.30.
        availability.rung(self.version, &self.extensions).is_some()
            || (availability.desktop <= 130 && self.extensions.contains(Extension::ExtGpuShader4))
    }

    pub fn has_feature(&self, feature: Feature) -> bool {
        self.has(feature.availability())
    }

    pub fn enable(&mut self, extension: Extension) {
        self.extensions.insert(extension);
        self.extensions.extend(implied(extension).iter().copied());
        if extension == Extension::ArbCompatibility && !self.es() {
            self.profile = Profile::Compatibility;
        }
    }
}

/// The extensions whose language comes along with `extension`.
fn implied(extension: Extension) -> &'static [Extension] {
    use Extension::*;
    match extension {
        ExtGeometryShader | ExtTessellationShader => &[ExtShaderIoBlocks],
        OesGeometryShader | OesTessellationShader => &[OesShaderIoBlocks],
        AndroidExtensionPackEs31a => &[
            KhrBlendEquationAdvanced,
            OesSampleVariables,
            OesShaderImageAtomic,
            OesShaderMultisampleInterpolation,
            OesTextureStorageMultisample2dArray,
            ExtGeometryShader,
            ExtGpuShader5,
            ExtShaderIoBlocks,
            ExtTessellationShader,
            ExtTextureBuffer,
            ExtTextureCubeMapArray,
        ],
        OvrMultiview | ExtMultiview => &[OvrMultiview2],
        NvGpuShader5 => &[ArbGpuShader5],
        ExtGpuShader4 => &[ArbDrawInstanced, ExtTextureArray, ExtTextureBuffer],
        NvShaderFramebufferFetch => &[ExtShaderFramebufferFetch],
        AngleMultiDraw | AngleBaseVertexBaseInstanceShaderBuiltin => &[ArbShaderDrawParameters],
        ExtShaderExplicitArithmeticTypes => &[
            AmdGpuShaderHalfFloat,
            AmdGpuShaderInt16,
            ArbGpuShaderInt64,
            ExtShaderExplicitArithmeticTypesInt8,
        ],
        ExtShaderExplicitArithmeticTypesFloat16 => &[AmdGpuShaderHalfFloat],
        ExtShaderExplicitArithmeticTypesInt16 => &[AmdGpuShaderInt16],
        ExtShaderExplicitArithmeticTypesInt64 => &[ArbGpuShaderInt64],
        KhrShaderSubgroupBasic => &[KhrShaderSubgroup],
        KhrShaderSubgroupArithmetic
        | KhrShaderSubgroupBallot
        | KhrShaderSubgroupQuad
        | KhrShaderSubgroupShuffle
        | KhrShaderSubgroupShuffleRelative
        | KhrShaderSubgroupVote => &[KhrShaderSubgroupBasic, KhrShaderSubgroup],
        _ => &[],
    }
}

fn is_read_in_part(extension: Extension) -> bool {
    matches!(extension, Extension::ExtGpuShader4 | Extension::NvGpuShader5 | Extension::NvViewportArray2)
}

/// Whether `caps` lists the extension `name`, and it may have more in it than glfit reads.
pub fn is_unread(name: &str, caps: &Caps) -> bool {
    Extension::from_name(name).is_none_or(is_read_in_part) && caps.extension_names().contains(name)
}

/// Whether everything that `extension` adds to the language works on `caps`, natively or by
/// polyfill. This decides whether its macro is defined.
pub fn is_provided(extension: Extension, caps: &Caps) -> bool {
    match extension {
        Extension::ArbCompatibility => caps.has(Feature::FixedFunction),
        _ if is_read_in_part(extension) => false,
        Extension::ArbShaderAtomicCounterOps => {
            caps.glsl().at_least(460, u16::MAX) || caps.extensions().contains(extension)
        }
        _ => Feature::ALL.iter().all(|feature| {
            let gives = |e: &Extension| *e == extension || implied(extension).contains(e);
            !feature.availability().extensions.iter().any(gives) || caps.rung(*feature).is_some()
        }),
    }
}
