//! Who made the driver and the GPU, read from the strings that a context gives.

use super::version::leading_numbers;
use super::{Api, GlslVersion, Version};
use serde::{Deserialize, Serialize};

/// What a driver calls itself. A string that it doesn't give is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Driver {
    /// `GL_VENDOR`.
    pub vendor: String,
    /// `GL_RENDERER`.
    pub renderer: String,
    /// `GL_VERSION`.
    pub version: String,
    /// `GL_SHADING_LANGUAGE_VERSION`.
    pub glsl_version: String,
}

/// The code base that compiles the shaders. Where drivers are stacked, it is the topmost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DriverFamily {
    /// A browser's WebGL.
    Browser,
    /// The translator of an Android emulator.
    Emulator,
    /// ANGLE.
    Angle,
    /// Mesa, on any GPU or none.
    Mesa,
    /// SwiftShader's own OpenGL ES.
    SwiftShader,
    /// The OpenGL of macOS and iOS, on any GPU.
    Apple,
    /// The driver of the GPU's maker, which [`Driver::gpu`] names.
    Vendor,
    /// None of those.
    Unknown,
}

/// Who designed the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum GpuVendor {
    /// There is no GPU: the CPU draws.
    Software,
    /// AMD or ATI.
    Amd,
    /// Apple.
    Apple,
    /// Arm: Mali.
    Arm,
    /// Broadcom: VideoCore.
    Broadcom,
    /// Huawei: Maleoon.
    Huawei,
    /// Imagination: PowerVR.
    Imagination,
    /// Intel.
    Intel,
    /// NVIDIA.
    Nvidia,
    /// Qualcomm: Adreno.
    Qualcomm,
    /// Samsung: Xclipse.
    Samsung,
    /// Vivante.
    Vivante,
}

/// Whole words of a renderer or vendor string. Apple is last, as it also ships the others' GPUs.
const GPU_WORDS: &[(GpuVendor, &[&str])] = &[
    (GpuVendor::Software, &["llvmpipe", "softpipe", "swiftshader", "pixelflinger", "software"]),
    (GpuVendor::Nvidia, &["nvidia", "geforce", "quadro", "tegra", "nouveau"]),
    (GpuVendor::Amd, &["amd", "ati", "radeon"]),
    (GpuVendor::Intel, &["intel"]),
    (GpuVendor::Qualcomm, &["qualcomm", "adreno", "freedreno"]),
    (GpuVendor::Arm, &["arm", "mali", "panfrost", "lima"]),
    (GpuVendor::Imagination, &["imagination", "powervr"]),
    (GpuVendor::Broadcom, &["broadcom", "videocore", "v3d", "vc4"]),
    (GpuVendor::Vivante, &["vivante", "etnaviv"]),
    (GpuVendor::Samsung, &["xclipse"]),
    (GpuVendor::Huawei, &["huawei", "maleoon"]),
    (GpuVendor::Apple, &["apple"]),
];

/// What comes just before the driver's own version in a vendor's `GL_VERSION`.
const RELEASE_MARKS: &[&str] =
    &["NVIDIA ", "Context ", "Build ", "build ", "V@", ".r", " V", "Metal - ", "INTEL-", "ATI-", "NVIDIA-"];

impl Driver {
    /// The shading language that the driver states, which may be ahead of its context's version.
    pub fn glsl(&self) -> Option<GlslVersion> {
        let es = Version::from_gl_string(&self.version)?.api != Api::Gl;
        GlslVersion::from_gl_string(&self.glsl_version, es)
    }

    /// Who designed the GPU, if the strings tell.
    pub fn gpu(&self) -> Option<GpuVendor> {
        [&self.renderer, &self.vendor].into_iter().find_map(|text| {
            let text = text.to_ascii_lowercase();
            let mut words = text.split(|c: char| !c.is_ascii_alphanumeric()).collect::<Vec<_>>();
            words.retain(|word| !word.is_empty());
            GPU_WORDS.iter().find(|(_, marks)| marks.iter().any(|mark| words.contains(mark))).map(|row| row.0)
        })
    }

    /// The code base that compiles the shaders.
    pub fn family(&self) -> DriverFamily {
        let says = |marks: &[&str]| marks.iter().any(|mark| self.version.contains(mark));
        match () {
            _ if says(&["WebGL"]) => DriverFamily::Browser,
            _ if self.renderer.contains("OpenGL ES Translator") => DriverFamily::Emulator,
            _ if says(&["ANGLE"]) => DriverFamily::Angle,
            _ if says(&["Mesa"]) => DriverFamily::Mesa,
            _ if says(&["SwiftShader"]) => DriverFamily::SwiftShader,
            _ if says(&["Metal - ", "APPLE-", "Apple ", "INTEL-", "ATI-", "NVIDIA-"])
                || self.renderer.ends_with("OpenGL Engine") =>
            {
                DriverFamily::Apple
            }
            _ if self.gpu().is_some_and(|gpu| gpu != GpuVendor::Software) => DriverFamily::Vendor,
            _ => DriverFamily::Unknown,
        }
    }

    /// The version of the [family](Self::family)'s code, such as `[22, 3, 6]` for Mesa 22.3.6 or
    /// `[48, 0]` for Mali's r48p0. Releases compare in order; it is empty if the strings don't tell.
    pub fn release(&self) -> Vec<u32> {
        let marks = match self.family() {
            DriverFamily::Mesa => &["Mesa "],
            DriverFamily::Angle => &["ANGLE "],
            DriverFamily::SwiftShader => &["SwiftShader "],
            DriverFamily::Apple | DriverFamily::Vendor => RELEASE_MARKS,
            DriverFamily::Browser | DriverFamily::Emulator | DriverFamily::Unknown => &[],
        };
        let after = |mark: &&str| {
            let rest = self.version.split_once(mark)?.1;
            let rest = if *mark == ".r" { rest.replacen('p', ".", 1) } else { rest.to_owned() };
            Some(leading_numbers(&rest)).filter(|numbers| !numbers.is_empty())
        };
        marks.iter().find_map(after).unwrap_or_default()
    }
}
