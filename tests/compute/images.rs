//! Loads and stores of images, in every format.

use crate::device::{Device, Job, random_words};
use glfit::ImageBinding;
use glfit::compute::TexelFormat;
use glfit::reflection::Scalar;
use glow::HasContext;

/// The layout qualifier of a format, and the prefix of its types.
fn spelling(format: TexelFormat) -> (String, &'static str) {
    let name = format!("{format:?}").to_lowercase();
    let name = name.replace("snorm", "_snorm").replace("10a2", "10_a2").replace("fg11fb", "f_g11f_b");
    let prefix = [(Scalar::I32, "i"), (Scalar::U32, "u")].into_iter().find(|it| it.0 == format.scalar());
    (name, prefix.map_or("", |it| it.1))
}

/// Stores 30 texels in one dispatch, and loads them and 10 that are out of range in the next.
fn round_trip(device: &Device, format: TexelFormat) -> Vec<u32> {
    let ((name, prefix), gl) = (spelling(format), device.enter());
    // Each is in range, or for a normalised format clamped, and far from half way between two that the format has.
    let value = match (prefix, name.as_str()) {
        ("u", "rgb10_a2ui") => "given[id] & uvec4(1023, 1023, 1023, 3)",
        ("u", _) => "given[id] & 255u",
        ("i", _) => "ivec4(given[id]) >> 24",
        _ if name.ends_with('f') => "vec4(ivec4(given[id]) >> 27) / 8.0",
        _ => "vec4(ivec4(given[id]) >> 29) / 3.0 * 1.03",
    };
    let source = |statement: &str| {
        format!(
            "layout(local_size_x = 5, local_size_y = 4, local_size_z = 2) in;
            layout({name}, binding = 0) uniform {prefix}image2DArray picture;
            layout(std430, binding = 0) buffer Given {{ uvec4 given[]; }};
            layout(std430, binding = 1) buffer Results {{ {prefix}vec4 results[]; }};
            void main() {{ uint id = gl_LocalInvocationIndex; ivec3 at = ivec3(gl_LocalInvocationID); {statement} }}"
        )
    };
    // SAFETY: the context is current.
    let texture = unsafe {
        let texture = gl.create_texture().unwrap();
        gl.bind_texture(glow::TEXTURE_2D_ARRAY, Some(texture));
        gl.tex_storage_3d(glow::TEXTURE_2D_ARRAY, 1, format.gl(), 5, 3, 2);
        texture
    };
    device.shim.bind_image(0, Some(ImageBinding::new(texture, glow::TEXTURE_2D_ARRAY, format.gl()))).unwrap();
    let buffers = [random_words(5, 160), vec![0; 160]];
    device.run(&Job::new(source(&format!("imageStore(picture, at, {value});")), 1, buffers.clone()));
    // The alpha of a load that is out of range is the driver's choice.
    let load = "results[id] = imageLoad(picture, at); if (at.y >= imageSize(picture).y) results[id].a -= results[id].a;";
    device.run(&Job::new(source(load), 1, buffers)).remove(1)
}

#[test]
fn every_format_keeps_what_the_driver_keeps() {
    let (cpu, native) = (Device::cpu(), Device::native());
    for &format in TexelFormat::ALL {
        let (ours, theirs) = (round_trip(&cpu, format), round_trip(&native, format));
        // A driver may divide by multiplying, which is a unit in the last place off.
        let slack = u32::from(format.scalar() == Scalar::F32);
        assert!(
            ours.iter().zip(&theirs).all(|(a, b)| a.abs_diff(*b) <= slack),
            "{format:?}:\n{ours:x?}\n{theirs:x?}"
        );
        assert!(ours.iter().filter(|word| **word != 0).count() > 20);
    }
}

#[test]
fn stores_clamp_and_round_as_the_specification_says() {
    let floats = |rgba: [f32; 4]| rgba.map(f32::to_bits);
    for (format, rgba, word) in [
        (TexelFormat::Rgba8, floats([-1.0, 0.5, 2.0, f32::NAN]), 0x00ff_8000),
        (TexelFormat::Rgba8Snorm, floats([-2.0, -0.5, 1.0, 0.0]), 0x007f_c081),
        (TexelFormat::Rgba8i, [-200, -5, 200, 0].map(|it: i32| it as u32), 0x007f_fb80),
        (TexelFormat::Rgb10A2ui, [5000, 1, 0, 9], 0xc000_07ff),
        (TexelFormat::Rg16f, floats([1e9, -1.0, 0.0, 0.0]), 0xbc00_7c00),
        (TexelFormat::R11fG11fB10f, floats([1e9, -1.0, f32::INFINITY, 0.0]), 0xf800_07bf),
        (TexelFormat::R11fG11fB10f, floats([1.0 + 3.0 / 128.0, 1.0 / 1048576.0, 1.0, 0.0]), 0x7800_0bc2),
    ] {
        assert_eq!(format.pack(&rgba), [word], "{format:?}");
    }
}
