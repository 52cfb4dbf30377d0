//! The faults of particular drivers, and what glfit does about each.

use super::{Caps, Driver, DriverFamily, GpuVendor};
use crate::enum_set::named_rows;

/// The drivers that have a fault. A field that is `None` or empty matches any.
struct Drivers {
    family: DriverFamily,
    gpu: Option<GpuVendor>,
    /// A part of `GL_RENDERER`.
    renderer: &'static str,
    /// The first release that is known to be right.
    mended_in: &'static [u32],
}

impl Drivers {
    const fn of(family: DriverFamily, gpu: Option<GpuVendor>) -> Self {
        Self { family, gpu, renderer: "", mended_in: &[] }
    }

    fn include(&self, driver: &Driver) -> bool {
        driver.renderer.contains(self.renderer)
            && driver.family() == self.family
            && self.gpu.is_none_or(|gpu| driver.gpu() == Some(gpu))
            && (self.mended_in.is_empty() || driver.release().as_slice() < self.mended_in)
    }
}

const LLVMPIPE: Drivers = Drivers { renderer: "llvmpipe", ..Drivers::of(DriverFamily::Mesa, None) };
const OLD_LLVMPIPE: Drivers = Drivers { mended_in: &[26], ..LLVMPIPE };
const SOFTPIPE: Drivers = Drivers { renderer: "softpipe", ..Drivers::of(DriverFamily::Mesa, None) };
const APPLE: Drivers = Drivers::of(DriverFamily::Apple, None);
const APPLE_AMD: Drivers = Drivers::of(DriverFamily::Apple, Some(GpuVendor::Amd));
const APPLE_INTEL: Drivers = Drivers::of(DriverFamily::Apple, Some(GpuVendor::Intel));
const BROWSERS: Drivers = Drivers::of(DriverFamily::Browser, None);
const NVIDIA: Drivers = Drivers::of(DriverFamily::Vendor, Some(GpuVendor::Nvidia));
const ROGUE: Drivers =
    Drivers { renderer: "Rogue", ..Drivers::of(DriverFamily::Vendor, Some(GpuVendor::Imagination)) };

macro_rules! workarounds {
    ($($row:ident $name:literal on [$($drivers:ident)*] $symptom:literal $remedy:literal;)*) => {
        /// A way round a fault of some drivers.
        ///
        /// Each is on for the drivers that have the fault, unless
        /// [`Options::workarounds`](crate::Options::workarounds) says otherwise.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Workaround {
            $(#[doc = $symptom] #[doc = $remedy] $row,)*
        }
        named_rows!(Workaround, "workaround": $($row $name)*);

        const ROWS: &[(&[Drivers], &str, &str)] = &[$((&[$($drivers),*], $symptom, $remedy)),*];
    };
}

workarounds! {
    ExtendedMultiply "extended-multiply" on [OLD_LLVMPIPE SOFTPIPE]
        "`umulExtended` and `imulExtended` crash or are wrong if an operand is a constant with every bit set."
        "They are computed from 16-bit halves.";
    IntegerAbs "integer-abs" on [APPLE_INTEL]
        "`abs` of an integer is wrong in vertex shaders."
        "It becomes `x * sign(x)`.";
    TexelFetchOffset "texel-fetch-offset" on [APPLE_INTEL]
        "`texelFetchOffset` reads the wrong texel."
        "It becomes `texelFetch`, with the offset added.";
    IsNan "isnan" on []
        "`isnan` is optimised away."
        "It becomes two comparisons, one of which holds for any number.";
    FloatNegation "float-negation" on []
        "The unary minus of a float is wrong."
        "It becomes `0.0 - x`.";
    Atan2 "atan2" on [NVIDIA]
        "`atan(y, x)` is wrong for some arguments."
        "It is computed from `atan` of a quotient.";
    ShortCircuit "short-circuit" on [APPLE]
        "`&&` and `||` evaluate their second operand when they must not."
        "They become `?:`.";
    VertexIdBase "vertex-id-base" on [APPLE_AMD]
        "`gl_VertexID` lacks the base vertex."
        "A uniform adds it.";
    DepthFetchTest "depth-fetch-test" on [LLVMPIPE]
        "`gl_LastFragDepthARM` and `gl_LastFragStencilARM` are 0 while the depth and stencil tests are off."
        "The draw gets a depth test that always passes and writes nothing.";
    MultiDrawPrimitiveId "multi-draw-primitive-id" on [LLVMPIPE]
        "`gl_PrimitiveID` doesn't start again at each command of a multi-draw."
        "The commands are drawn one by one, or as an indirect draw.";
    MissingOutput "missing-output" on [BROWSERS]
        "A draw is dropped, depth and all, if the shaders have no colour output and a colour buffer is on."
        "The colour buffers are turned off around the draw.";
    NoProgramBinaries "no-program-binaries" on [ROGUE]
        "A program that is loaded from a binary may not work."
        "Programs are always compiled from source.";
}

impl Workaround {
    /// What goes wrong without it.
    pub const fn symptom(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// What it does.
    pub const fn remedy(self) -> &'static str {
        ROWS[self as usize].2
    }
}

impl Caps {
    /// Whether the driver is one with the fault that `workaround` avoids, by its name or by
    /// `glfit probe --verify`. A named target has no driver.
    pub fn needs(&self, workaround: Workaround) -> bool {
        self.driver().is_some_and(|driver| ROWS[workaround as usize].0.iter().any(|row| row.include(driver)))
            || self.faults.iter().any(|fault| fault.workarounds.contains(&workaround))
    }
}
