//! The feature, function and limit tables.

use crate::{named, with_extensions};
use glfit::caps::{ContextName, Extension, Function, GlslVersion, Hidden, Limit, LimitConstant};
use glfit::{Caps, Feature, Polyfill, Rung};

#[test]
#[cfg(feature = "wgsl")]
fn every_flag_of_nagas_back_end_has_a_feature() {
    for (flag, _) in naga::back::glsl::Features::all().iter_names() {
        let feature = match flag {
            "BUFFER_STORAGE" | "DYNAMIC_ARRAY_SIZE" => "storage-buffers",
            "ARRAY_OF_ARRAYS" => "arrays-of-arrays",
            "DOUBLE_TYPE" => "doubles",
            "FULL_IMAGE_FORMATS" => "image-formats",
            "MULTISAMPLED_TEXTURES" => "multisample-textures",
            "MULTISAMPLED_TEXTURE_ARRAYS" => "multisample-texture-arrays",
            "CUBE_TEXTURES_ARRAY" => "cube-map-arrays",
            "COMPUTE_SHADER" => "compute",
            "IMAGE_LOAD_STORE" => "images",
            "NOPERSPECTIVE_QUALIFIER" => "noperspective",
            "SAMPLE_QUALIFIER" => "sample-interpolation",
            "MULTI_VIEW" => "multiview",
            "DUAL_SOURCE_BLENDING" => "dual-source",
            "INSTANCE_INDEX" => "draw-parameters",
            "TEXTURE_SHADOW_LOD" => "shadow-lod",
            "SUBGROUP_OPERATIONS" => "subgroups",
            "TEXTURE_ATOMICS" => "image-atomics",
            "SHADER_BARYCENTRICS" => "barycentrics",
            "PRIMITIVE_INDEX" => "primitive-id",
            same => &same.to_lowercase().replace('_', "-"),
        };
        assert!(Feature::from_name(feature).is_some(), "naga's {flag} has no row");
    }
}

#[test]
fn every_name_can_be_hidden_and_means_one_thing() {
    for feature in Feature::ALL {
        assert_eq!(feature.name().parse(), Ok(Hidden::Feature(*feature)));
    }
    for polyfill in Polyfill::ALL {
        assert_eq!(polyfill.name().parse(), Ok(Hidden::Polyfill(*polyfill)));
    }
    for extension in Extension::ALL {
        assert_eq!(extension.name().parse(), Ok(Hidden::Extension(extension.to_string())));
    }
}

#[test]
fn each_extension_gives_its_features_in_some_version() {
    for &feature in Feature::ALL {
        for &extension in feature.availability().extensions {
            let rung = |name| Caps::named(name).with_extension(extension.name()).native(feature);
            let mut rungs = ContextName::all().map(rung);
            assert!(rungs.any(|rung| rung == Some(Rung::Extension(extension))), "{feature}: {extension}");
        }
    }
}

#[test]
fn an_extension_counts_only_where_shaders_can_use_it() {
    assert!(!with_extensions("gles3.0", &["GL_EXT_geometry_shader"]).has(Feature::Geometry));
    assert!(!with_extensions("gl2.1", &["GL_ARB_blend_func_extended"]).has(Feature::DualSource));
    assert!(with_extensions("gles2.0", &["GL_OES_EGL_image_external"]).has(Feature::ExternalTextures));
    assert!(!with_extensions("gles3.0", &["GL_OES_EGL_image_external"]).has(Feature::ExternalTextures));
}

#[test]
fn an_entry_point_has_the_spelling_of_its_rung() {
    let name = |target, extensions, function| with_extensions(target, extensions).entry_point(function);
    let base_vertex = Function::DrawElementsBaseVertex;
    assert_eq!(name("gl3.2", &[], base_vertex), Some(c"glDrawElementsBaseVertex"));
    assert_eq!(
        name("gl3.1", &["ARB_draw_elements_base_vertex"], base_vertex),
        Some(c"glDrawElementsBaseVertex")
    );
    let oes = &["OES_draw_elements_base_vertex"];
    assert_eq!(name("gles3.0", oes, base_vertex), Some(c"glDrawElementsBaseVertexOES"));
    assert_eq!(name("gles3.0", &[], base_vertex), None);
    assert_eq!(name("gles2.0", oes, Function::DrawElementsInstancedBaseVertex), None);

    let multi = Function::MultiDrawElementsBaseVertex;
    assert_eq!(name("gles3.2", oes, multi), None);
    let both = &["OES_draw_elements_base_vertex", "EXT_multi_draw_arrays"];
    assert_eq!(name("gles3.2", both, multi), Some(c"glMultiDrawElementsBaseVertexEXT"));

    let divisor = Function::VertexAttribDivisor;
    assert_eq!(name("webgl1", &["ANGLE_instanced_arrays"], divisor), Some(c"glVertexAttribDivisorANGLE"));
    assert_eq!(name("gl3.1", &[], divisor), None);
    assert_eq!(name("gl3.1", &[], Function::DrawArraysInstanced), Some(c"glDrawArraysInstanced"));
    assert_eq!(name("webgl2", &[], Function::MapBufferRange), None);
}

#[test]
fn named_targets_have_the_specifications_minimums() {
    let limits =
        |limit| ["gl2.1", "gl3.3", "gl4.6", "gles2.0", "gles3.0", "gles3.2"].map(|n| named(n).limit(limit));
    assert_eq!(limits(Limit::MaxVertexAttribs), [16, 16, 16, 8, 16, 16]);
    assert_eq!(limits(Limit::MaxDrawBuffers), [1, 8, 8, 1, 4, 4]);
    assert_eq!(limits(Limit::MaxVaryingVectors), [8, 15, 15, 8, 15, 15]);
    assert_eq!(limits(Limit::MaxFragmentUniformVectors), [16, 256, 256, 16, 224, 256]);
    assert_eq!(limits(Limit::MaxCombinedTextureImageUnits), [2, 48, 96, 8, 32, 96]);
    assert_eq!(limits(Limit::MaxUniformBufferBindings), [0, 36, 84, 0, 24, 72]);
    assert_eq!(limits(Limit::MinProgramTexelOffset), [-8; 6]);
    assert_eq!(
        limits(Limit::MaxComputeWorkGroupSizeX),
        [0, 1024, 1024, 0, 1024, 128],
        "natively, or by a polyfill"
    );
    assert_eq!(limits(Limit::MaxDualSourceDrawBuffers), [1; 6], "natively, or by a polyfill");
    assert_eq!(limits(Limit::MaxViews), [8; 6], "by a polyfill");
    assert_eq!(with_extensions("gles3.0", &["GL_OVR_multiview2"]).limit(Limit::MaxViews), 2);
}

#[test]
fn legacy_constants_have_a_value_on_every_target() {
    let names = ["Lights", "ClipPlanes", "TextureUnits", "TextureCoords", "VaryingFloats", "ClipDistances"];
    for name in names.into_iter().chain(["VertexUniformVectors", "FragmentUniformComponents"]) {
        let constant = LimitConstant::from_name(&format!("gl_Max{name}")).unwrap();
        for target in ContextName::all() {
            assert!(Caps::named(target).limit(constant.limits[0]) >= 2, "{name} on {target}");
        }
    }
}

#[test]
fn a_constant_belongs_to_its_dialects() {
    let rung = |name, version, extensions: &[Extension]| {
        let constant = LimitConstant::from_name(name).unwrap();
        constant.availability.rung(version, &extensions.iter().copied().collect())
    };
    assert_eq!(rung("gl_MaxLights", GlslVersion::desktop(110), &[]), Some(Rung::Core));
    assert_eq!(rung("gl_MaxLights", GlslVersion::es(300), &[]), None);
    assert_eq!(rung("gl_MaxVaryingVectors", GlslVersion::desktop(330), &[]), None);
    let extension = Extension::ExtBlendFuncExtended;
    let dual = rung("gl_MaxDualSourceDrawBuffersEXT", GlslVersion::es(100), &[extension]);
    assert_eq!(dual, Some(Rung::Extension(extension)));
    assert_eq!(LimitConstant::from_name("gl_MaxComputeWorkGroupSize").unwrap().limits.len(), 3);
    assert!(LimitConstant::from_name("gl_MaxSpeed").is_none());
}
