//! Strings that real drivers gave, with model-labelled readings.
//!
//! The OpenGL ES ones are from opengles.gpuinfo.org (Sascha Willems and its contributors, CC BY 4.0);
//! the others are from public bug reports and logs.

use glfit::caps::Api::{self, Gl, Gles, WebGl};
use glfit::caps::{Driver, DriverFamily, GlslVersion, GpuVendor, Version};

const VERSIONS: &[(Api, u8, u8, &str)] = &[
    (Gl, 1, 4, "1.4 (2.1.8304 Release)"),
    (Gl, 2, 1, "2.1 INTEL-10.25.17"),
    (Gl, 2, 1, "2.1 Mesa 21.2.5"),
    (Gl, 2, 1, "2.1 Mesa 21.3.0-devel (git-c679dbe09c)"),
    (Gl, 2, 1, "2.1 Metal - 89.3"),
    (Gl, 2, 1, "2.1.2 NVIDIA 173.14.22"),
    (Gl, 3, 0, "3.0 Mesa 10.3.2"),
    (Gl, 3, 3, "3.3 (Core Profile) Mesa 11.1.2"),
    (Gl, 3, 3, "3.3.0 NVIDIA 280.13"),
    (Gl, 4, 1, "4.1 INTEL-12.10.12"),
    (Gl, 4, 1, "4.1 Metal - 70.12.7"),
    (Gl, 4, 2, "4.2 (Core Profile) Mesa 23.0.4-0ubuntu1~22.04.1"),
    (Gl, 4, 3, "4.3 (Compatibility Profile) Mesa 23.0"),
    (Gl, 4, 5, "4.5.0 NVIDIA 361.28"),
    (Gl, 4, 5, "4.5.13596 Core Profile Context 20.10.20.10 27.20.11020.10001"),
    (Gl, 4, 6, "4.6 (Compatibility Profile) Mesa 23.0.3"),
    (Gl, 4, 6, "4.6.0 - Build 32.0.101.7088"),
    (Gl, 4, 6, "4.6.0 Core Profile Context 26.6.1.260512"),
    (Gles, 1, 0, "OpenGL ES-CM 1.0"),
    (Gles, 1, 1, "OpenGL ES-CM 1.1 Mesa 25.2.4"),
    (Gles, 2, 0, "OpenGL ES 2.0"),
    (Gles, 2, 0, "OpenGL ES 2.0 (4.2.12002 Compatibility Profile Context 9.12.0.0)"),
    (Gles, 2, 0, "OpenGL ES 2.0 (MuMu GL, Powered by ANGLE 2.1.0.axccacxx)"),
    (Gles, 2, 0, "OpenGL ES 2.0 (OpenGL ES 3.2 )"),
    (Gles, 2, 0, "OpenGL ES 2.0 16.05001"),
    (Gles, 2, 0, "OpenGL ES 2.0 17.01214"),
    (Gles, 2, 0, "OpenGL ES 2.0 Mesa 9.2.0-devel (git-2af6b70)"),
    (Gles, 2, 0, "OpenGL ES 2.0 SwiftShader 4.0.0.6"),
    (Gles, 2, 0, "OpenGL ES 2.0 V5.0.11.p7.33433"),
    (Gles, 2, 0, "OpenGL ES 2.0 build 1.9.RC2@2139099"),
    (Gles, 2, 0, "OpenGL ES 2.0: 2184622"),
    (Gles, 3, 0, "OpenGL ES 3.0"),
    (Gles, 3, 0, "OpenGL ES 3.0 (4.5 (Core Profile) Mesa 17.2.4)"),
    (Gles, 3, 0, "OpenGL ES 3.0 (OpenGL ES 3.0 (ANGLE 2.1.0.b33818b1fe03))"),
    (Gles, 3, 0, "OpenGL ES 3.0 - Build CL-260519-CI-15.33-24169"),
    (Gles, 3, 0, "OpenGL ES 3.0 V5.0.11.14786"),
    (Gles, 3, 0, "OpenGL ES 3.0 V@45.0 AU@ (CL@3849330)"),
    (Gles, 3, 1, "OpenGL ES 3.1 (ANGLE 2.1.0.827094381f53)"),
    (Gles, 3, 1, "OpenGL ES 3.1 Mesa 21.3.4 (git-8c1fbcf15a)"),
    (Gles, 3, 1, "OpenGL ES 3.1 NVIDIA 349.00"),
    (Gles, 3, 1, "OpenGL ES 3.1 v1.r7p0-03rel0.b596bd02e7d0169c10574b57180c8b57"),
    (Gles, 3, 1, "OpenGL ES 3.1.0 (ANGLE 2.1.0 git hash: unknown hash)"),
    (Gles, 3, 2, "OpenGL ES 3.2 ANGLE git hash: c7c78c41d520"),
    (Gles, 3, 2, "OpenGL ES 3.2 Mesa 22.2.0-devel (git-5b92af3e00)"),
    (Gles, 3, 2, "OpenGL ES 3.2 V100R001C10B221.5cd68d95315e3cece69a81c878716db9ef4ece94"),
    (Gles, 3, 2, "OpenGL ES 3.2 V@0757.0 (GIT@08435ba2e8, I4fef8e100e, 1708703667) (Date:02/23/24)"),
    (Gles, 3, 2, "OpenGL ES 3.2 git.28b041a.6828ecd6d52468eb2c38bdfd02474cb7"),
    (WebGl, 1, 0, "OpenGL ES 3.0 (WebGL 1.0)"),
    (WebGl, 1, 0, "WebGL 1.0"),
    (WebGl, 1, 0, "WebGL 1.0 (OpenGL ES 2.0 Chromium)"),
    (WebGl, 2, 0, "OpenGL ES 3.0 (WebGL 2.0)"),
    (WebGl, 2, 0, "WebGL 2.0 (OpenGL ES 3.0 Chromium)"),
];

const LANGUAGES: &[(Option<GlslVersion>, &str)] = &[
    (None, "unknown"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL 1.00"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL ES 1.0.0"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL ES 1.0.16"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL ES 1.0.17"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL ES 1.00"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL ES 1.00 (ANGLE 2.1.0.axccacxx)"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL ES 1.00 SwiftShader 4.0.0.6"),
    (Some(GlslVersion::es(100)), "OpenGL ES GLSL ES 1.00 build 1.9.RC2@2139099"),
    (Some(GlslVersion::es(100)), "WebGL GLSL ES 1.0"),
    (Some(GlslVersion::es(100)), "WebGL GLSL ES 1.0 (OpenGL ES GLSL ES 1.0 Chromium)"),
    (Some(GlslVersion::desktop(120)), "1.20"),
    (Some(GlslVersion::desktop(120)), "1.20 NVIDIA via Cg compiler"),
    (Some(GlslVersion::desktop(130)), "1.30"),
    (Some(GlslVersion::es(300)), "OpenGL ES GLSL ES 3.0 - Build CL-260519-CI-15.33-24169"),
    (Some(GlslVersion::es(300)), "OpenGL ES GLSL ES 3.00"),
    (Some(GlslVersion::es(300)), "WebGL GLSL ES 3.00 (OpenGL ES GLSL ES 3.0 Chromium)"),
    (Some(GlslVersion::es(310)), "OpenGL ES GLSL ES 3.10"),
    (Some(GlslVersion::es(310)), "OpenGL ES GLSL ES 3.10 (ANGLE 2.1.0 git hash: unknown hash)"),
    (Some(GlslVersion::es(310)), "OpenGL ES GLSL ES 3.10 (ANGLE 2.1.0.827094381f53)"),
    (Some(GlslVersion::es(320)), "OpenGL ES GLSL ES 3.20"),
    (Some(GlslVersion::es(320)), "OpenGL ES GLSL ES 3.20 (ANGLE git hash: c7c78c41d520)"),
    (Some(GlslVersion::desktop(330)), "3.30"),
    (Some(GlslVersion::desktop(330)), "3.30 NVIDIA via Cg compiler"),
    (Some(GlslVersion::desktop(410)), "4.10"),
    (Some(GlslVersion::desktop(420)), "4.20"),
    (Some(GlslVersion::desktop(450)), "4.50 NVIDIA"),
    (Some(GlslVersion::desktop(460)), "4.60"),
    (Some(GlslVersion::desktop(460)), "4.60 - Build 32.0.101.7088"),
];

#[test]
fn every_version_string_reads_right() {
    for &(api, major, minor, text) in VERSIONS {
        assert_eq!(Version::from_gl_string(text), Some(Version { api, major, minor }), "{text}");
    }
}

#[test]
fn a_string_with_no_version_gives_none() {
    for text in ["", "OpenGL ES", "4", "4.", ".5", "WebGL", "999.0", "4.99999999999", "Mesa 22.3", "٤.٥"] {
        assert_eq!(Version::from_gl_string(text), None, "{text}");
    }
}

#[test]
fn every_language_string_reads_right() {
    for &(expected, text) in LANGUAGES {
        let version = if expected.is_some_and(|glsl| glsl.es) { "OpenGL ES 3.2" } else { "4.6" };
        let driver = Driver { version: version.into(), glsl_version: text.into(), ..Driver::default() };
        assert_eq!(driver.glsl(), expected, "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn the_driver_and_the_gpu_are_told_apart() {
    use {DriverFamily as Family, GpuVendor as Gpu};
    let check = |[version, vendor, renderer]: [&str; 3], family, gpu, release: &[u32]| {
        let [version, vendor, renderer] = [version, vendor, renderer].map(String::from);
        let driver = Driver { version, vendor, renderer, ..Driver::default() };
        assert_eq!((driver.family(), driver.gpu(), &driver.release()[..]), (family, gpu, release), "{driver:?}");
    };
    check(["4.5.0 NVIDIA 361.28", "NVIDIA Corporation", "GeForce GTX 750 Ti/PCIe/SSE2"],
        Family::Vendor, Some(Gpu::Nvidia), &[361, 28]);
    check(["4.6.0 Core Profile Context 26.6.1.260512", "ATI Technologies Inc.", "AMD Radeon(TM) 8060S Graphics"],
        Family::Vendor, Some(Gpu::Amd), &[26, 6, 1, 260512]);
    check(["4.6.0 - Build 32.0.101.7088", "Intel", "Intel(R) Iris(R) Xe Graphics"],
        Family::Vendor, Some(Gpu::Intel), &[32, 0, 101, 7088]);
    check(["2.1 Metal - 89.3", "Apple", "Apple M2"],
        Family::Apple, Some(Gpu::Apple), &[89, 3]);
    check(["2.1 INTEL-10.25.17", "Intel Inc.", "Intel HD Graphics 5000 OpenGL Engine"],
        Family::Apple, Some(Gpu::Intel), &[10, 25, 17]);
    check(["3.3 (Core Profile) Mesa 11.1.2", "X.Org", "Gallium 0.4 on AMD BARTS (DRM 2.43.0, LLVM 3.7.0)"],
        Family::Mesa, Some(Gpu::Amd), &[11, 1, 2]);
    check(["3.0 Mesa 10.3.2", "VMware, Inc.", "Gallium 0.4 on llvmpipe (LLVM 3.5, 128 bits)"],
        Family::Mesa, Some(Gpu::Software), &[10, 3, 2]);
    check(["4.2 (Core Profile) Mesa 23.0.4-0ubuntu1~22.04.1", "Microsoft Corporation", "D3D12 (NVIDIA GeForce RTX 2080 Ti)"],
        Family::Mesa, Some(Gpu::Nvidia), &[23, 0, 4]);
    check(["2.1 Mesa 21.3.0-devel (git-c679dbe09c)", "Broadcom", "V3D 4.2"],
        Family::Mesa, Some(Gpu::Broadcom), &[21, 3, 0]);
    check(["OpenGL ES 3.2 Mesa 22.2.0-devel (git-5b92af3e00)", "freedreno", "FD618"],
        Family::Mesa, Some(Gpu::Qualcomm), &[22, 2, 0]);
    check(["OpenGL ES 3.0 V@45.0 AU@ (CL@3849330)", "Qualcomm", "Adreno (TM) 330"],
        Family::Vendor, Some(Gpu::Qualcomm), &[45, 0]);
    check(["OpenGL ES 3.1 v1.r7p0-03rel0.b596bd02e7d0169c10574b57180c8b57", "ARM", "Mali-T760"],
        Family::Vendor, Some(Gpu::Arm), &[7, 0]);
    check(["OpenGL ES 2.0 build 1.9.RC2@2139099", "Imagination Technologies", "PowerVR SGX 540"],
        Family::Vendor, Some(Gpu::Imagination), &[1, 9]);
    check(["OpenGL ES 3.0 V5.0.11.14786", "Vivante Corporation", "Vivante GC4000"],
        Family::Vendor, Some(Gpu::Vivante), &[5, 0, 11, 14786]);
    check(["OpenGL ES 2.0 SwiftShader 4.0.0.6", "Google Inc.", "Google SwiftShader"],
        Family::SwiftShader, Some(Gpu::Software), &[4, 0, 0, 6]);
    check(["OpenGL ES 3.2 ANGLE git hash: c7c78c41d520", "Samsung Electronics Co., Ltd.", "ANGLE (Samsung Xclipse 920) on Vulkan 1.1.179"],
        Family::Angle, Some(Gpu::Samsung), &[]);
    check(["OpenGL ES 2.0 (OpenGL ES 3.2 )", "Google (Qualcomm)", "Android Emulator OpenGL ES Translator (Adreno (TM) 640)"],
        Family::Emulator, Some(Gpu::Qualcomm), &[]);
    check(["WebGL 2.0 (OpenGL ES 3.0 Chromium)", "", ""],
        Family::Browser, None, &[]);
    check(["OpenGL ES 2.0 V5.0.11.p7.33433", "UnKnow", "UnKnow"],
        Family::Unknown, None, &[]);
}
