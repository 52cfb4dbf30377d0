//! Whether a context is shown as a later version than its driver has, and with which extensions.

use crate::Caps;
use crate::caps::{ApiFeature, ContextName, EnumSet, NEVER, Profile, Remedy};

/// What an app asked of the window system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Request {
    pub profile: Profile,
    pub is_forward_compatible: bool,
}

/// A version that glfit provides on a context.
pub struct Provision {
    pub version: ContextName,
    pub profile: Profile,
    pub is_forward_compatible: bool,
    /// Whether the default vertex array and the one string of extensions are gone. OpenGL ES has both, and an app that asked
    /// for a version before the core profile may count on them.
    pub is_strict: bool,
    /// What the driver lacks of that version's API, or of OpenGL 3.3's.
    pub lacking: EnumSet<ApiFeature>,
}

/// The extensions that became core by OpenGL 4.3, and that its drivers go on listing. Each has the GLSL version of the
/// context that took it in.
const PROMOTED: &[(u16, &str)] = &[
    (
        110,
        "ARB_draw_buffers ARB_fragment_shader ARB_pixel_buffer_object ARB_point_sprite ARB_shader_objects \
        ARB_texture_non_power_of_two ARB_vertex_buffer_object ARB_vertex_shader EXT_blend_equation_separate \
        EXT_pixel_buffer_object EXT_texture_sRGB",
    ),
    (
        130,
        "ARB_color_buffer_float ARB_depth_buffer_float ARB_framebuffer_object ARB_framebuffer_sRGB ARB_half_float_pixel \
        ARB_half_float_vertex ARB_map_buffer_range ARB_shader_texture_lod ARB_texture_compression_rgtc ARB_texture_float \
        ARB_texture_rg ARB_vertex_array_object EXT_draw_buffers2 EXT_framebuffer_blit EXT_framebuffer_multisample \
        EXT_framebuffer_object EXT_framebuffer_sRGB EXT_packed_depth_stencil EXT_packed_float EXT_texture_array \
        EXT_texture_compression_rgtc EXT_texture_integer EXT_texture_shared_exponent EXT_transform_feedback \
        NV_conditional_render",
    ),
    (
        140,
        "ARB_copy_buffer ARB_draw_instanced ARB_texture_buffer_object ARB_texture_rectangle ARB_uniform_buffer_object \
        EXT_draw_instanced EXT_texture_snorm",
    ),
    (
        150,
        "ARB_depth_clamp ARB_draw_elements_base_vertex ARB_fragment_coord_conventions ARB_provoking_vertex \
        ARB_seamless_cube_map ARB_sync ARB_texture_multisample ARB_vertex_array_bgra EXT_provoking_vertex \
        EXT_vertex_array_bgra NV_depth_clamp",
    ),
    (
        330,
        "ARB_blend_func_extended ARB_explicit_attrib_location ARB_instanced_arrays ARB_occlusion_query2 \
        ARB_sampler_objects ARB_shader_bit_encoding ARB_texture_rgb10_a2ui ARB_texture_swizzle ARB_timer_query \
        ARB_vertex_type_2_10_10_10_rev EXT_texture_swizzle EXT_timer_query",
    ),
    (
        400,
        "ARB_draw_buffers_blend ARB_draw_indirect ARB_gpu_shader5 ARB_gpu_shader_fp64 ARB_sample_shading \
        ARB_shader_subroutine ARB_tessellation_shader ARB_texture_cube_map_array ARB_texture_gather \
        ARB_texture_query_lod ARB_transform_feedback3",
    ),
    (410, "ARB_shader_precision ARB_vertex_attrib_64bit ARB_viewport_array"),
    (
        420,
        "ARB_base_instance ARB_conservative_depth ARB_shader_atomic_counters ARB_shader_image_load_store \
        ARB_shading_language_420pack ARB_shading_language_packing ARB_texture_compression_bptc \
        ARB_transform_feedback_instanced",
    ),
    (
        430,
        "ARB_arrays_of_arrays ARB_compute_shader ARB_copy_image ARB_explicit_uniform_location \
        ARB_fragment_layer_viewport ARB_framebuffer_no_attachments ARB_multi_draw_indirect ARB_shader_image_size \
        ARB_shader_storage_buffer_object ARB_stencil_texturing ARB_texture_buffer_range ARB_texture_query_levels \
        ARB_texture_view",
    ),
];

/// The desktop's extensions that any OpenGL ES 3.0 driver has the whole of.
const IN_ES_3: &str =
    "ARB_ES2_compatibility ARB_get_program_binary ARB_shading_language_packing ARB_texture_storage";

/// The desktop's extensions that an OpenGL ES driver has if it lists the same name.
const IN_BOTH: &str = "ANGLE_texture_compression_dxt3 ANGLE_texture_compression_dxt5 EXT_polygon_offset_clamp \
    EXT_shader_framebuffer_fetch EXT_shader_framebuffer_fetch_non_coherent EXT_shader_integer_mix \
    EXT_texture_compression_dxt1 EXT_texture_compression_s3tc EXT_texture_filter_anisotropic EXT_texture_sRGB_decode \
    KHR_debug KHR_no_error KHR_parallel_shader_compile OES_EGL_image";

impl Provision {
    /// How `asked`, or the highest version below it that can be, is provided on a context with `caps`.
    pub fn new(asked: ContextName, caps: &Caps, request: Option<Request>) -> Option<Self> {
        if request.is_some_and(|it| it.profile == Profile::Es) || caps.is_at_least(asked) {
            return None;
        }
        let is_within = |it: &ContextName| !it.glsl().es && it.glsl().number <= asked.glsl().number;
        let version = ContextName::all().filter(is_within).rfind(|it| caps.can_provide(*it));
        if version != Some(asked) {
            let needs = match asked.glsl().number {
                ..400 => "OpenGL 3.1 or OpenGL ES 3.0".into(),
                _ if !caps.glsl().at_least(330, NEVER) => "desktop OpenGL 3.3".into(),
                _ => Vec::from_iter(caps.needs_for(asked).filter_map(ApiFeature::extension)).join(", "),
            };
            log::warn!("{asked} can't be provided on {}; it takes {needs}", caps.version());
        }
        let version = version?;
        let shown = Caps::named(version);
        let is_lacking = |it: &ApiFeature| !it.is_in(caps) && (!it.is_of_gl_4() || it.is_in(&shown));
        let keeps_fixed_function = caps.profile() == Profile::Compatibility
            && request.is_none_or(|it| it.profile == Profile::Compatibility);
        let is_legacy_on_es =
            caps.glsl().es && request.is_some_and(|it| it.profile == Profile::Compatibility);
        Some(Self {
            version,
            profile: if keeps_fixed_function { Profile::Compatibility } else { Profile::Core },
            is_forward_compatible: request.is_some_and(|it| it.is_forward_compatible),
            is_strict: !(keeps_fixed_function || is_legacy_on_es),
            lacking: ApiFeature::ALL.iter().copied().filter(is_lacking).collect(),
        })
    }

    /// The extensions that the context lists, where the driver has `caps`.
    pub fn extensions(&self, caps: &Caps) -> Vec<String> {
        let names = |list: &'static str| list.split_whitespace().map(|name| format!("GL_{name}"));
        let own = caps.extension_names();
        let promoted = PROMOTED.iter().filter(|(since, _)| *since <= self.version.glsl().number);
        let mut all = Vec::from_iter(promoted.flat_map(|(_, list)| names(list)));
        // An app that looks for one of the later ones has a way without it, which is better than a refusal.
        let is_refused = |it: &ApiFeature| it.is_of_gl_4() && matches!(it.remedy(), Remedy::Refused(_));
        let refused =
            Vec::from_iter(self.lacking.iter().filter(is_refused).filter_map(ApiFeature::extension));
        all.retain(|name| !refused.contains(&name.as_str()));
        if caps.glsl().es {
            all.extend(names(IN_ES_3).chain(names(IN_BOTH).filter(|name| own.contains(name))));
        } else {
            let is_kept = |name: &&String| self.profile != Profile::Core || *name != "GL_ARB_compatibility";
            all.extend(own.iter().filter(is_kept).cloned());
        }
        all
    }

    /// `GL_VERSION`, given the driver's. It keeps the driver's own words, by which apps tell what to work around; but not
    /// "ES", by which they tell the API.
    pub fn version_string(&self, own: &str) -> String {
        let words =
            own.split_whitespace().skip_while(|word| !word.starts_with(|it: char| it.is_ascii_digit()));
        let is_kept = |word: &&str| !["(Core", "(Compatibility", "Profile)", "ES"].contains(word);
        let (version, words) = (self.version.version(), Vec::from_iter(words.skip(1).filter(is_kept)));
        let profile = if self.profile == Profile::Core { "Core" } else { "Compatibility" };
        format!("{}.{} ({profile} Profile) {} (glfit)", version.major, version.minor, words.join(" "))
    }
}
