//! What glutin is asked for.

use crate::caps::ContextName;
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};

/// The API, the version and the profile that `name` stands for.
pub(super) fn of(name: ContextName) -> ContextAttributesBuilder {
    let glsl = name.glsl();
    let version = Some(Version::new(glsl.context().major, glsl.context().minor));
    let attributes = ContextAttributesBuilder::new();
    if glsl.es {
        return attributes.with_context_api(ContextApi::Gles(version));
    }
    let profile = if glsl.number < 140 { GlProfile::Compatibility } else { GlProfile::Core };
    attributes.with_context_api(ContextApi::OpenGl(version)).with_profile(profile)
}
