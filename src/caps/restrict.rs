//! Makes a [`Caps`] describe a lesser context than the one that was probed.

use super::{
    Api, Caps, ContextName, Extension, Feature, GlslVersion, Hidden, Limits, NameError, Polyfill, Profile,
    Rung,
};

/// The OpenGL ES extensions that browsers pass on to WebGL, under these names or their own.
const IN_WEBGL: &[&str] = &[
    "GL_ANGLE_clip_cull_distance",
    "GL_ANGLE_instanced_arrays",
    "GL_ANGLE_multi_draw",
    "GL_ANGLE_provoking_vertex",
    "GL_EXT_blend_func_extended",
    "GL_EXT_blend_minmax",
    "GL_EXT_clip_control",
    "GL_EXT_clip_cull_distance",
    "GL_EXT_color_buffer_float",
    "GL_EXT_color_buffer_half_float",
    "GL_EXT_conservative_depth",
    "GL_EXT_draw_buffers",
    "GL_EXT_float_blend",
    "GL_EXT_frag_depth",
    "GL_EXT_instanced_arrays",
    "GL_EXT_shader_texture_lod",
    "GL_EXT_texture_filter_anisotropic",
    "GL_KHR_parallel_shader_compile",
    "GL_NV_shader_noperspective_interpolation",
    "GL_OES_depth_texture",
    "GL_OES_element_index_uint",
    "GL_OES_sample_variables",
    "GL_OES_shader_multisample_interpolation",
    "GL_OES_standard_derivatives",
    "GL_OES_texture_float",
    "GL_OES_texture_float_linear",
    "GL_OES_texture_half_float",
    "GL_OES_texture_half_float_linear",
    "GL_OES_vertex_array_object",
    "GL_OVR_multiview2",
];

impl Caps {
    /// The target `name`: that version with no extensions, at the specification's minimum limits.
    pub fn named(name: ContextName) -> Self {
        Self { version: name.version(), ..Self::minimum(name.glsl()) }
    }

    /// Whether this context has all that the version `name` has.
    pub(crate) fn reaches(&self, name: ContextName) -> bool {
        let lesser = Self::named(name);
        let has_profile = lesser.profile != Profile::Compatibility || self.profile == Profile::Compatibility;
        self.glsl.es == lesser.glsl.es && self.glsl.number >= lesser.glsl.number && has_profile
    }

    /// This context held to the version `name`, with its own limits, and with its extensions unless
    /// the name is bare. `None` if the context isn't at least that version, in that API.
    ///
    /// An OpenGL ES context can stand in for WebGL.
    #[doc(hidden)]
    pub fn held_to(&self, name: ContextName) -> Option<Self> {
        if !self.reaches(name) {
            return None;
        }
        let lesser = Self::named(name);
        let mut held = Self {
            version: lesser.version,
            profile: lesser.profile,
            glsl: lesser.glsl,
            extension_names: lesser.extension_names,
            extensions: lesser.extensions,
            ..self.clone()
        };
        // Without a window there is nothing else to draw to.
        let essential = Feature::FramebufferObjects.availability();
        let essential = if held.has(Feature::FramebufferObjects) { &[] } else { essential.extensions };
        let stands_in = held.version.api == Api::WebGl && self.version.api != Api::WebGl;
        for extension in &self.extension_names {
            let kept = match extension.as_str() {
                listed if name.is_bare() => essential.iter().any(|e| e.name() == listed),
                listed if stands_in => IN_WEBGL.contains(&listed),
                _ => true,
            };
            if kept && extension != Extension::ArbCompatibility.name() {
                held = held.with_extension(extension);
            }
        }
        held.forget_absent_limits();
        Some(held)
    }

    /// As [`Self::held_to`], for a context whose profile an app has chosen and relies on.
    #[doc(hidden)]
    pub fn held_in_profile(&self, name: ContextName) -> Option<Self> {
        Some(self.held_to(name)?.in_profile_of(self))
    }

    pub(crate) fn in_profile_of(self, other: &Self) -> Self {
        let (held, compatibility) =
            (Self { profile: other.profile, ..self }, Extension::ArbCompatibility.name());
        if other.extension_names.contains(compatibility) { held.with_extension(compatibility) } else { held }
    }

    /// This context with its shaders in the older language `glsl`.
    pub(crate) fn with_glsl(&self, glsl: GlslVersion) -> Self {
        let extensions = self.extensions.iter().filter(|it| it.is_usable_in(glsl)).collect();
        Self { glsl, extensions, ..self.clone() }
    }

    /// This context held to another device, such as a saved profile: what both have. `None` if this
    /// context lacks the device's version.
    #[doc(hidden)]
    pub fn held_to_device(&self, device: &Self) -> Option<Self> {
        let mut held = self.held_to(ContextName::of(device)?)?;
        held.limits = Limits::lesser(&held, device);
        held.fragment_highp &= device.fragment_highp;
        held.hidden_polyfills.extend(device.hidden_polyfills.iter());
        // The device may have a feature under another spelling, as a browser does.
        let stands_in = |extension: Extension| {
            let mut features = extension.features().peekable();
            features.peek().is_some()
                && features.all(|feature| matches!(device.native(feature), Some(Rung::Extension(_))))
        };
        for name in held.extension_names.clone().difference(&device.extension_names) {
            let essential =
                |extension: Extension| extension.features().any(|f| f == Feature::FramebufferObjects);
            if !Extension::from_name(name).is_some_and(|known| essential(known) || stands_in(known)) {
                held.hide_extension(name);
            }
        }
        for feature in Feature::ALL.iter().copied().filter(|feature| !device.has(*feature)) {
            if held.has(feature) && feature != Feature::FramebufferObjects {
                held.hide_feature(feature);
            }
        }
        // A workaround is for the driver that needs it, and may be wrong on another.
        device.faults.iter().filter(|fault| fault.workarounds.is_empty()).for_each(|fault| held.avoid(fault));
        Some(held.avoiding(device))
    }

    /// This context without each of `hidden`. An extension must be one that glfit or this context knows.
    pub fn without(self, hidden: &[Hidden]) -> Result<Self, NameError> {
        hidden.iter().try_for_each(|item| self.check(item))?;
        Ok(hidden.iter().fold(self, |mut caps, item| {
            caps.hide_unchecked(item);
            caps
        }))
    }

    pub(crate) fn hide_unchecked(&mut self, hidden: &Hidden) {
        match hidden {
            Hidden::Feature(feature) => self.hide_feature(*feature),
            Hidden::Polyfill(polyfill) => self.hide_polyfill(*polyfill),
            Hidden::Extension(name) => self.hide_extension(name),
        }
    }

    pub(crate) fn check(&self, hidden: &Hidden) -> Result<(), NameError> {
        match hidden {
            Hidden::Extension(name)
                if Extension::from_name(name).is_none() && !self.extension_names.contains(name) =>
            {
                Err(NameError::hidden(name, self.extension_names.iter().map(String::as_str)))
            }
            _ => Ok(()),
        }
    }

    /// Hides the driver's own form of `feature`, so that its polyfill runs. The extensions that give
    /// nothing else go with it.
    #[doc(hidden)]
    pub fn hide_feature(&mut self, feature: Feature) {
        self.hidden_features.insert(feature);
        for extension in feature.availability().extensions {
            if extension.features().all(|given| self.hidden_features.contains(given)) {
                self.hide_extension(extension.name());
            }
        }
        if feature == Feature::AtomicCounters {
            self.hide_extension(Extension::ArbShaderAtomicCounters.name());
        }
        if feature == Feature::Multiview {
            self.hide_extension(Extension::OvrMultiview.name());
        }
        self.forget_absent_limits();
    }

    /// Whether the driver's own form of `feature` has been hidden.
    #[doc(hidden)]
    pub fn is_hidden(&self, feature: Feature) -> bool {
        self.hidden_features.contains(feature)
    }

    /// Hides one rung, so that the next one down runs.
    #[doc(hidden)]
    pub fn hide_polyfill(&mut self, polyfill: Polyfill) {
        self.hidden_polyfills.insert(polyfill);
    }

    /// Hides an extension. A feature that is also core in this version stays.
    pub(crate) fn hide_extension(&mut self, name: &str) {
        self.extension_names.remove(name);
        if let Some(extension) = Extension::from_name(name) {
            self.extensions.remove(extension);
            // The second only adds to the first.
            if extension == Extension::OvrMultiview {
                self.hide_extension(Extension::OvrMultiview2.name());
            }
        }
        self.forget_absent_limits();
    }

    fn forget_absent_limits(&mut self) {
        self.limits = self.limits.those_of(self);
    }
}
