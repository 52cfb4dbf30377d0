//! The numbers that a context reports, and the shading language's constants for them.

mod constants;
mod table;

pub use constants::LimitConstant;
pub use table::Limit;

use super::probe::Queries;
use super::{Caps, Extension, Feature, GlslVersion, Rung};
use std::collections::BTreeMap;

/// Where a limit's value comes from.
#[derive(Clone, Copy)]
enum Origin {
    /// `glGetIntegerv`.
    Get(u32),
    /// `glGetIntegeri_v`.
    At(u32, u32),
    /// A quarter of this limit. OpenGL ES has a query for it, if there is a number.
    Vectors(Limit, Option<u32>),
    /// Another name for this limit.
    Same(Limit),
}

/// One row of the table.
struct Row {
    origin: Origin,
    /// The first desktop and ES versions in which it may be asked for, if the context has `needs`.
    since: (u16, u16),
    needs: &'static [Feature],
    /// The specifications' minimums: pairs of the first version and the value, for desktop and ES.
    minimums: [&'static [(u16, i64)]; 2],
    /// Its value in a context that lacks `needs`.
    otherwise: i64,
}

impl Limit {
    /// The least that `version` allows, where it has what the limit is about.
    fn minimum(self, version: GlslVersion) -> i64 {
        let steps = self.row().minimums[usize::from(version.es)];
        steps.iter().rfind(|(since, _)| *since <= version.number).map_or(0, |step| step.1)
    }

    /// The name and the index by which GL is asked for it.
    pub(crate) fn query(self) -> Option<(u32, Option<u32>)> {
        match self.row().origin {
            Origin::Get(name) | Origin::Vectors(_, Some(name)) => Some((name, None)),
            Origin::At(name, index) => Some((name, Some(index))),
            Origin::Vectors(_, None) | Origin::Same(_) => None,
        }
    }

    /// Whether the driver behind `caps` has what the limit is about.
    #[doc(hidden)]
    pub fn applies_to(self, caps: &Caps) -> bool {
        self.row().needs.iter().all(|feature| caps.has(*feature))
    }

    pub(super) fn may_be_asked(self, caps: &Caps) -> bool {
        let (desktop, es) = self.row().since;
        // Mesa has this extension but refuses its queries.
        let refused = self.row().needs == [Feature::CullDistance]
            && caps.native(Feature::CullDistance) == Some(Rung::Extension(Extension::ExtClipCullDistance));
        caps.glsl.at_least(desktop, es) && self.applies_to(caps) && !refused
    }

    /// Whether `driver` states less than the version of `shown` promises.
    #[doc(hidden)]
    pub fn falls_short(self, driver: &Caps, shown: &Caps) -> bool {
        let is_own =
            matches!(self.row().origin, Origin::Get(_)) && driver.states(self) && self.applies_to(driver);
        is_own && !self.is_stricter_when_larger() && driver.limit(self) < shown.limit(self)
    }

    fn is_negative(self) -> bool {
        matches!(self, Self::MinProgramTexelOffset | Self::MinProgramTextureGatherOffset)
    }

    fn is_stricter_when_larger(self) -> bool {
        self.is_negative()
            || matches!(self, Self::UniformBufferOffsetAlignment | Self::ShaderStorageBufferOffsetAlignment)
    }

    /// A count below zero is a driver's overflow.
    fn allows(self, value: i64) -> bool {
        i32::try_from(value).is_ok() && (value >= 0 || self.is_negative())
    }
}

/// The limits that a driver has stated. The rest are at the specification's minimums.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Limits(BTreeMap<Limit, i64>);

impl Limits {
    pub(super) fn query(gl: &impl Queries, caps: &Caps) -> Self {
        let mut limits = BTreeMap::new();
        for &limit in Limit::ALL {
            let asked = limit.query().filter(|_| limit.may_be_asked(caps));
            let Some(value) = asked.and_then(|(name, index)| gl.integer(name, index)) else { continue };
            let (limit, value) = match limit.row().origin {
                Origin::Vectors(components, _) => (components, value.saturating_mul(4)),
                _ => (limit, value),
            };
            let value = value.min(i32::MAX.into());
            if limit.allows(value) {
                limits.insert(limit, value);
            }
        }
        Self(limits)
    }

    pub(super) fn checked(values: impl Iterator<Item = (Limit, i64)>) -> Result<Self, String> {
        let check = |(limit, value): (Limit, i64)| match limit.row().origin {
            Origin::Vectors(other, _) | Origin::Same(other) => Err(format!("give {limit} as {other}")),
            _ if !limit.allows(value) => Err(format!("{limit} can't be {value}")),
            _ => Ok((limit, value)),
        };
        values.map(check).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Limit, i64)> {
        self.0.iter().map(|(limit, value)| (*limit, *value))
    }

    pub(super) fn states_zero(&self, limit: Limit) -> bool {
        self.0.get(&limit) == Some(&0)
    }

    /// The stricter of the two contexts' values, for each limit that either states.
    pub(super) fn lesser(a: &Caps, b: &Caps) -> Self {
        let stricter = |limit: Limit| {
            let value = |caps: &Caps| caps.limits.0.get(&limit).copied().unwrap_or(limit.minimum(caps.glsl));
            let (a, b) = (value(a), value(b));
            (limit, if limit.is_stricter_when_larger() { a.max(b) } else { a.min(b) })
        };
        Self(a.limits.0.keys().chain(b.limits.0.keys()).copied().map(stricter).collect())
    }

    /// The limits of `shown`, a later version that is provided on `driver`. Those of what the driver lacks are the least.
    #[cfg(feature = "intercept")]
    pub(super) fn provided(driver: &Caps, shown: &Caps, rehearsed: Option<&Caps>) -> Self {
        let value = |limit: Limit| {
            let source = match limit {
                Limit::MaxRectangleTextureSize if !limit.applies_to(driver) => Limit::MaxTextureSize,
                Limit::MaxVertexOutputComponents | Limit::MaxFragmentInputComponents
                    if !driver.states(limit) =>
                {
                    Limit::MaxVaryingComponents
                }
                _ => limit,
            };
            let own = driver.states(source).then(|| driver.limit(source))?;
            let promised = rehearsed.map_or(own, |device| match limit.is_stricter_when_larger() {
                true => own.max(device.limit(source).min(shown.limit(limit))),
                // OpenGL 3.2 lowered a minimum, but a context of it must serve a request for 3.1.
                false => own.min(
                    device
                        .limit(source)
                        .max(shown.limit(limit))
                        .max(limit.minimum(GlslVersion::desktop(140))),
                ),
            });
            Some((limit, promised))
        };
        let is_stored = |limit: &Limit| matches!(limit.row().origin, Origin::Get(_) | Origin::At(..));
        Self(Limit::ALL.iter().copied().filter(is_stored).filter_map(value).collect())
    }

    /// Those that apply to `caps`. A zero stays, since it may be the reason why its feature is missing.
    pub(super) fn those_of(&self, caps: &Caps) -> Self {
        Self(self.iter().filter(|(limit, value)| *value == 0 || limit.applies_to(caps)).collect())
    }
}

impl Caps {
    /// A limit's value, or 0 where the context has no such thing.
    ///
    /// The limits of the fixed-function pipeline and of clip distances, which size the arrays that
    /// stand in for them, have a value everywhere. So do the limits of multiview, dual-source
    /// blending, and geometry, tessellation and compute shaders, which are then the polyfills'.
    pub fn limit(&self, limit: Limit) -> i64 {
        match limit.row().origin {
            Origin::Vectors(components, _) => self.limit(components) / 4,
            Origin::Same(other) => self.limit(other),
            // Before OpenGL 3.2, a driver states one limit for both ends of a varying.
            _ if matches!(limit, Limit::MaxVertexOutputComponents | Limit::MaxFragmentInputComponents)
                && !self.glsl.at_least(150, 100) =>
            {
                self.limit(Limit::MaxVaryingComponents)
            }
            _ if !limit.applies_to(self) => {
                let of_stages = self.of_replay(limit).or_else(|| self.of_patches(limit));
                of_stages.or_else(|| self.of_kernels(limit)).unwrap_or(limit.row().otherwise)
            }
            _ => self.limits.0.get(&limit).copied().unwrap_or_else(|| limit.minimum(self.glsl)),
        }
    }

    /// A limit of geometry shaders that run as vertex shaders, where they can.
    fn of_replay(&self, limit: Limit) -> Option<i64> {
        use Limit::*;
        let value = match limit {
            MaxGeometryInputComponents | MaxGeometryOutputComponents => {
                self.limit(MaxVertexOutputComponents).max(self.limit(MaxVaryingComponents))
            }
            MaxGeometryUniformComponents => self.limit(MaxVertexUniformComponents),
            MaxGeometryUniformBlocks => self.limit(MaxVertexUniformBlocks),
            // One unit has the captured vertices.
            MaxGeometryTextureImageUnits => self.limit(MaxVertexTextureImageUnits) - 1,
            MaxGeometryOutputVertices | MaxGeometryTotalOutputComponents | MaxGeometryShaderInvocations => {
                limit.minimum(self.glsl)
            }
            _ => return None,
        };
        self.rung(Feature::Geometry).map(|_| value)
    }

    /// A limit of tessellation shaders that run as vertex shaders, where they can.
    fn of_patches(&self, limit: Limit) -> Option<i64> {
        use Limit::*;
        let value = match limit {
            MaxTessEvaluationOutputComponents => self.limit(MaxVertexOutputComponents),
            MaxTessControlUniformComponents | MaxTessEvaluationUniformComponents => {
                self.limit(MaxVertexUniformComponents)
            }
            MaxTessControlUniformBlocks | MaxTessEvaluationUniformBlocks => {
                self.limit(MaxVertexUniformBlocks)
            }
            // One unit has the patches.
            MaxTessControlTextureImageUnits | MaxTessEvaluationTextureImageUnits => {
                self.limit(MaxVertexTextureImageUnits) - 1
            }
            MaxPatchVertices
            | MaxTessGenLevel
            | MaxTessPatchComponents
            | MaxTessControlInputComponents
            | MaxTessControlOutputComponents
            | MaxTessControlTotalOutputComponents
            | MaxTessEvaluationInputComponents => limit.minimum(GlslVersion::desktop(400)),
            _ => return None,
        };
        self.rung(Feature::Tessellation).map(|_| value)
    }

    /// A limit of compute shaders that a polyfill runs, or of what only they can use.
    fn of_kernels(&self, limit: Limit) -> Option<i64> {
        use Limit::*;
        let value = match limit {
            MaxComputeWorkGroupCountX | MaxComputeWorkGroupCountY | MaxComputeWorkGroupCountZ => 65535,
            MaxComputeWorkGroupSizeX | MaxComputeWorkGroupSizeY | MaxComputeWorkGroupInvocations => 1024,
            MaxComputeWorkGroupSizeZ => 64,
            MaxComputeSharedMemorySize => 65536,
            // A vertex shader holds the uniforms.
            MaxComputeUniformComponents => self.limit(MaxVertexUniformComponents),
            MaxComputeUniformBlocks => self.limit(MaxVertexUniformBlocks),
            MaxComputeTextureImageUnits => self.limit(MaxTextureImageUnits),
            MaxComputeShaderStorageBlocks | MaxCombinedShaderOutputResources => 32,
            MaxComputeImageUniforms | MaxCombinedImageUniforms | MaxImageUnits => 32,
            MaxComputeAtomicCounterBuffers
            | MaxCombinedAtomicCounterBuffers
            | MaxAtomicCounterBufferBindings => 16,
            MaxComputeAtomicCounters | MaxCombinedAtomicCounters => 4096,
            MaxAtomicCounterBufferSize => 4 * 4096,
            _ => return None,
        };
        self.allows(super::Polyfill::CpuKernel).then_some(value)
    }

    /// Whether the driver or its report gave this limit, which is otherwise the specification's minimum.
    pub(crate) fn states(&self, limit: Limit) -> bool {
        match limit.row().origin {
            Origin::Vectors(other, _) | Origin::Same(other) => self.states(other),
            _ => self.limits.0.contains_key(&limit),
        }
    }
}
