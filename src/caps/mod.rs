//! What a context can do, as a plain value.
//!
//! Translation reads a [`Caps`] and never calls GL, so a saved profile stands in for a device,
//! and any feature can be hidden to force its polyfill.
//!
//! ```
//! use glfit::{Caps, Feature, Polyfill, Rung};
//!
//! let caps = Caps::named("gl4.6".parse()?);
//! assert_eq!(caps.rung(Feature::DrawParameters), Some(Rung::Core));
//! let caps = caps.without(&["draw-parameters".parse()?])?;
//! assert_eq!(caps.rung(Feature::DrawParameters), Some(Rung::Polyfill(Polyfill::DrawUniforms)));
//! # Ok::<(), glfit::caps::NameError>(())
//! ```

#[cfg(feature = "intercept")]
mod api_feature;
mod availability;
mod driver;
mod extension;
mod fault;
mod feature;
mod function;
#[cfg(feature = "json")]
mod json;
mod ladder;
mod limits;
#[cfg(not(webgl))]
mod live;
mod name;
#[cfg(feature = "intercept")]
mod present;
mod probe;
mod restrict;
mod saved;
mod version;
#[cfg(webgl)]
pub(crate) mod webgl;
mod workaround;

pub use crate::enum_set::EnumSet;
#[cfg(feature = "intercept")]
pub use api_feature::{ApiFeature, Remedy};
pub use driver::{Driver, DriverFamily, GpuVendor};
pub use extension::Extension;
pub use feature::Feature;
#[cfg(feature = "json")]
pub use json::LoadError;
pub use ladder::{Polyfill, PolyfillSet, Rung};
pub use limits::Limit;
pub use name::{ContextName, Hidden, NameError};
pub use probe::ProbeError;
pub use version::{Api, GlslVersion, Profile, Version};
pub use workaround::Workaround;

#[doc(hidden)]
pub use {
    availability::{Availability, NEVER},
    extension::ExtensionSet,
    fault::Fault,
    function::Function,
    limits::LimitConstant,
};

pub(crate) use feature::FeatureSet;

use limits::Limits;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// The version, extensions and limits of a context, less whatever has been hidden.
///
/// It serialises as a versioned profile.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "saved::Saved", try_from = "saved::Saved")]
pub struct Caps {
    version: Version,
    profile: Profile,
    glsl: GlslVersion,
    extension_names: BTreeSet<String>,
    /// The members of `extension_names` that glfit knows and that apply to `glsl`.
    extensions: ExtensionSet,
    driver: Option<Driver>,
    limits: Limits,
    fragment_highp: bool,
    hidden_features: FeatureSet,
    hidden_polyfills: PolyfillSet,
    faults: Vec<Fault>,
}

/// The driver's own draw parameters are right only if every draw reaches it as one call, with all its
/// numbers. The only multi-draw that takes instances is the indirect one.
const DRAW_CALLS: [Feature; 6] = [
    Feature::Instancing,
    Feature::BaseVertex,
    Feature::BaseInstance,
    Feature::MultiDraw,
    Feature::DrawIndirect,
    Feature::MultiDrawIndirect,
];

impl Caps {
    /// The first context with the language `glsl`: no extensions, and the minimum limits.
    #[doc(hidden)]
    pub fn minimum(glsl: GlslVersion) -> Self {
        Self {
            version: glsl.context(),
            profile: match glsl {
                GlslVersion { es: true, .. } => Profile::Es,
                GlslVersion { number: ..140, .. } => Profile::Compatibility,
                _ => Profile::Core,
            },
            glsl,
            extension_names: BTreeSet::new(),
            extensions: ExtensionSet::default(),
            driver: None,
            limits: Limits::default(),
            fragment_highp: true,
            hidden_features: FeatureSet::default(),
            hidden_polyfills: PolyfillSet::default(),
            faults: Vec::new(),
        }
    }

    /// Adds an extension, by the name that a driver or a browser lists.
    pub fn with_extension(mut self, name: &str) -> Self {
        let name = extension::with_prefix(name);
        self.extensions.extend(Extension::from_name(&name).filter(|e| e.is_usable_in(self.glsl)));
        self.extension_names.insert(name);
        self
    }

    /// The context's version.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The context's profile.
    pub fn profile(&self) -> Profile {
        self.profile
    }

    /// The language that shaders are translated to.
    pub fn glsl(&self) -> GlslVersion {
        self.glsl
    }

    /// The usable extensions that glfit knows.
    #[doc(hidden)]
    pub fn extensions(&self) -> &ExtensionSet {
        &self.extensions
    }

    /// Every extension that the driver lists and that isn't hidden, known to glfit or not.
    pub fn extension_names(&self) -> &BTreeSet<String> {
        &self.extension_names
    }

    /// What the driver calls itself. A named target has no driver.
    pub fn driver(&self) -> Option<&Driver> {
        self.driver.as_ref()
    }

    /// Whether fragment shaders have `highp`, which OpenGL ES 2.0 leaves optional.
    pub fn fragment_highp(&self) -> bool {
        self.fragment_highp
    }

    /// How the driver itself has `feature`, unless it lacks it or it is hidden.
    pub fn native(&self, feature: Feature) -> Option<Rung> {
        match feature {
            _ if self.withholds(feature) => None,
            Feature::FixedFunction => (self.profile == Profile::Compatibility).then_some(Rung::Core),
            // GLSL 1.20 has no way to declare the second source.
            Feature::DualSource if !self.glsl.at_least(130, 100) => None,
            // It takes nothing of the language.
            Feature::TransformFeedback => feature.availability().rung(self.version.glsl()?, &self.extensions),
            Feature::DrawParameters if !DRAW_CALLS.iter().all(|call| self.has(*call)) => None,
            _ => feature.availability().rung(self.glsl, &self.extensions),
        }
    }

    /// Whether `feature` is missing in spite of the version and the extensions.
    fn withholds(&self, feature: Feature) -> bool {
        let in_webgl = self.version.api == Api::WebGl;
        self.is_hidden(feature)
            || match feature {
                Feature::BufferMapping => in_webgl,
                // OpenGL ES 3.1 lets a driver have none in vertex shaders.
                Feature::ReadOnlyStorage => {
                    self.is_hidden(Feature::StorageBuffers)
                        || self.limits.states_zero(Limit::MaxVertexShaderStorageBlocks)
                }
                Feature::ReadOnlyCounters => self.is_hidden(Feature::AtomicCounters),
                Feature::ReadOnlyImages => self.is_hidden(Feature::Images),
                Feature::DoubleAttributes => self.is_hidden(Feature::Doubles),
                Feature::SmallIntegers => self.is_hidden(Feature::Integers),
                Feature::BlockOffsets => self.is_hidden(Feature::EnhancedLayouts),
                Feature::ProgramBinaries => {
                    in_webgl || self.limits.states_zero(Limit::NumProgramBinaryFormats)
                }
                // ANGLE's extension, and so WebGL's, may come with clip distances alone.
                Feature::CullDistance => self.limits.states_zero(Limit::MaxCullDistances),
                _ => false,
            }
    }

    /// Whether the driver itself has `feature`.
    pub fn has(&self, feature: Feature) -> bool {
        self.native(feature).is_some()
    }

    /// Whether `polyfill` can run here, and is neither hidden nor broken for any feature.
    #[doc(hidden)]
    pub fn allows(&self, polyfill: Polyfill) -> bool {
        self.can_run(polyfill) && self.broken_by(polyfill).next().is_none()
    }

    fn can_run(&self, polyfill: Polyfill) -> bool {
        // Feedback objects are no feature of their own, since nothing else needs them.
        let has_objects =
            || self.glsl.at_least(400, 300) || self.extension_names.contains("GL_ARB_transform_feedback2");
        let blends_floats = || {
            let names = ["GL_EXT_color_buffer_float", "GL_EXT_float_blend"];
            !self.glsl.es || names.into_iter().all(|name| self.extension_names.contains(name))
        };
        !self.hidden_polyfills.contains(polyfill)
            && polyfill.needs().iter().all(|f| self.has(*f))
            && (polyfill != Polyfill::DisjointBatches || has_objects())
            // Nor are the targets for copying between buffers.
            && (!matches!(polyfill, Polyfill::CpuKernel | Polyfill::CounterUniforms | Polyfill::ImageCopies) || self.glsl.at_least(140, 300))
            // Any dispatch may have to fall back on the processor.
            && (!polyfill.draws_kernels() || self.allows(Polyfill::CpuKernel))
            && (polyfill != Polyfill::BlendedAtomics || blends_floats())
            // It replaces the whole stage, with its layered framebuffers and queries, or nothing.
            && (polyfill != Polyfill::VertexReplay || !self.has(Feature::Geometry))
            && (polyfill != Polyfill::PatchReplay || !self.has(Feature::Tessellation))
    }

    /// Every way in which this context can provide `feature`, the best first.
    pub fn rungs(&self, feature: Feature) -> impl Iterator<Item = Rung> {
        let polyfills = Polyfill::ALL.iter().copied();
        let usable = polyfills.filter(move |p| {
            p.supplies().contains(&feature) && self.can_run(*p) && !self.broken_by(*p).any(|it| it == feature)
        });
        self.native(feature).into_iter().chain(usable.map(Rung::Polyfill))
    }

    /// The best way in which this context can provide `feature`.
    pub fn rung(&self, feature: Feature) -> Option<Rung> {
        self.rungs(feature).next()
    }
}
