//! The words that some dialect keeps for itself.

use super::{Dialect, Type};
use crate::caps::{Availability, Extension, Feature, NEVER};

const fn since(desktop: u16, es: u16) -> Availability {
    Availability::new(desktop, es, &[])
}

const fn with(feature: Feature) -> Availability {
    *feature.availability()
}

const ALWAYS: Availability = Availability::ALWAYS;
pub const PRECISION: Availability = since(130, 100);
pub const GPU_SHADER4: Availability = Availability::new(NEVER, NEVER, &[Extension::ExtGpuShader4]);
const MEMORY: Availability = Availability::new(
    420,
    310,
    &[Extension::ArbShaderImageLoadStore, Extension::ArbShaderStorageBufferObject],
);
const LAYOUT: Availability = Availability::new(
    140,
    300,
    &[
        Extension::ArbExplicitAttribLocation,
        Extension::ArbUniformBufferObject,
        Extension::ArbFragmentCoordConventions,
        Extension::ArbSeparateShaderObjects,
        Extension::ArbShadingLanguage420pack,
        Extension::ArbConservativeDepth,
        Extension::AmdConservativeDepth,
        Extension::ArbShaderImageLoadStore,
        Extension::ArbShaderAtomicCounters,
        Extension::ExtSeparateShaderObjects,
        Extension::ExtShaderFramebufferFetchNonCoherent,
        Extension::OvrMultiview2,
    ],
);

macro_rules! keywords {
    ($($row:ident $text:literal $availability:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword { $($row),* }

        impl Keyword {
            fn from_text(text: &str) -> Option<Self> {
                match text { $($text => Some(Self::$row),)* _ => None }
            }

            pub fn text(self) -> &'static str {
                match self { $(Self::$row => $text),* }
            }

            /// The dialects in which it is a keyword.
            pub fn availability(self) -> &'static Availability {
                match self { $(Self::$row => const { &$availability }),* }
            }
        }
    };
}

keywords! {
    Attribute "attribute" ALWAYS;
    Varying "varying" ALWAYS;
    Const "const" ALWAYS;
    Uniform "uniform" ALWAYS;
    In "in" ALWAYS;
    Out "out" ALWAYS;
    InOut "inout" ALWAYS;
    Buffer "buffer" with(Feature::StorageBuffers);
    Shared "shared" with(Feature::Compute);
    Coherent "coherent" MEMORY;
    Volatile "volatile" MEMORY;
    Restrict "restrict" MEMORY;
    ReadOnly "readonly" MEMORY;
    WriteOnly "writeonly" MEMORY;
    Layout "layout" LAYOUT;
    Centroid "centroid" with(Feature::Centroid);
    Flat "flat" with(Feature::FlatInterpolation);
    Smooth "smooth" with(Feature::FlatInterpolation);
    NoPerspective "noperspective" with(Feature::NoPerspective);
    Patch "patch" with(Feature::Tessellation);
    Sample "sample" with(Feature::SampleInterpolation);
    Invariant "invariant" since(120, 100);
    Precise "precise" with(Feature::Precise);
    Subroutine "subroutine" with(Feature::Subroutines);
    LowP "lowp" PRECISION;
    MediumP "mediump" PRECISION;
    HighP "highp" PRECISION;
    Precision "precision" PRECISION;
    Struct "struct" ALWAYS;
    True "true" ALWAYS;
    False "false" ALWAYS;
    If "if" ALWAYS;
    Else "else" ALWAYS;
    For "for" ALWAYS;
    While "while" ALWAYS;
    Do "do" ALWAYS;
    Switch "switch" with(Feature::Switch);
    Case "case" with(Feature::Switch);
    Default "default" with(Feature::Switch);
    Break "break" ALWAYS;
    Continue "continue" ALWAYS;
    Return "return" ALWAYS;
    Discard "discard" ALWAYS;
}

/// The first desktop and ES versions that reserve `text` without giving it a meaning.
fn reserved_since(text: &str) -> Option<(u16, u16)> {
    Some(match text {
        "asm"
        | "class"
        | "union"
        | "enum"
        | "typedef"
        | "template"
        | "this"
        | "goto"
        | "switch"
        | "default"
        | "inline"
        | "noinline"
        | "volatile"
        | "public"
        | "static"
        | "extern"
        | "external"
        | "interface"
        | "long"
        | "short"
        | "double"
        | "half"
        | "fixed"
        | "unsigned"
        | "input"
        | "output"
        | "hvec2"
        | "hvec3"
        | "hvec4"
        | "dvec2"
        | "dvec3"
        | "dvec4"
        | "fvec2"
        | "fvec3"
        | "fvec4"
        | "sampler2DRect"
        | "sampler3DRect"
        | "sampler2DRectShadow"
        | "sizeof"
        | "cast"
        | "namespace"
        | "using"
        | "packed"
        | "sampler1D"
        | "sampler1DShadow"
        | "sampler3D"
        | "sampler2DShadow" => (110, 100),
        "lowp" | "mediump" | "highp" | "precision" => (120, 100),
        "flat" | "superp" => (130, 100),
        "common" | "partition" | "active" | "filter" | "noperspective" | "samplerBuffer"
        | "isamplerBuffer" | "usamplerBuffer" => (130, 300),
        "resource" | "patch" | "sample" | "subroutine" | "coherent" | "restrict" | "readonly"
        | "writeonly" | "atomic_uint" => (420, 300),
        "image1DShadow" | "image2DShadow" | "image1DArrayShadow" | "image2DArrayShadow" => (130, 300),
        "precise" => (400, 310),
        "devicecoherent"
        | "queuefamilycoherent"
        | "workgroupcoherent"
        | "subgroupcoherent"
        | "shadercallcoherent"
        | "nonprivate"
        | "pervertexNV"
        | "pervertexEXT" => (NEVER, NEVER),
        _ => return None,
    })
}

/// A name that is more than an identifier in at least one dialect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Keyword(Keyword),
    Type(Type),
    /// A type by a name that states its width, such as `f32vec2`.
    SizedType(Type),
    Reserved,
}

impl Word {
    pub fn classify(text: &str) -> Option<Self> {
        if text.len() < 2 || !text.as_bytes()[0].is_ascii_lowercase() {
            return None;
        }
        Keyword::from_text(text)
            .map(Self::Keyword)
            .or_else(|| Type::from_keyword(text))
            .or_else(|| reserved_since(text).map(|_| Self::Reserved))
    }

    /// The availability that `dialect` lacks for the word, spelled `text`, to have its meaning.
    pub fn missing(self, text: &str, dialect: &Dialect) -> Option<Availability> {
        const SIZED: Availability =
            Availability::new(NEVER, NEVER, &[Extension::ExtShaderExplicitArithmeticTypes]);
        let lacking = |availability: &Availability| (!dialect.has(availability)).then_some(*availability);
        match self {
            Self::Keyword(keyword) => lacking(keyword.availability()),
            // Every version has these in practice, through an extension that is on by default.
            Self::Type(_) if !dialect.es() && text.starts_with("sampler2DRect") => None,
            Self::Type(_) if text.starts_with("mat") && text.len() > 4 => {
                lacking(Feature::NonSquareMatrices.availability())
            }
            Self::Type(ty) => ty.features().find_map(|feature| lacking(feature.availability())),
            Self::SizedType(_) => lacking(&SIZED),
            Self::Reserved => Some(since(NEVER, NEVER)),
        }
    }

    /// Whether some compiler of `dialect` refuses it as an identifier. The reference compiler
    /// keeps a few words in more versions than the specifications do.
    pub fn is_kept_by_compilers(self, text: &str, dialect: &Dialect) -> bool {
        self.missing(text, dialect).is_none()
            || self.is_reserved(text, dialect)
            || matches!(self, Self::Type(ty) if !ty.is_scalar())
            || matches!(text, "active" | "partition" | "filter" | "common" | "case")
            || reserved_since(text) == Some((NEVER, NEVER))
            || (text == "shared" && dialect.at_least(140, 300))
    }

    /// Whether `dialect`, in which the word has no meaning, still forbids it as an identifier.
    pub fn is_reserved(self, text: &str, dialect: &Dialect) -> bool {
        let (desktop, es) = match (self, reserved_since(text)) {
            (Self::Reserved, _) if text == "packed" && dialect.at_least(140, 300) => return false,
            (_, Some(versions)) => versions,
            (Self::Type(Type::Image(_)), _) => (130, 300),
            (Self::Type(Type::Sampler(sampler)), _) if sampler.dim != super::Dim::External => (NEVER, 300),
            _ => return false,
        };
        dialect.at_least(desktop, es)
    }
}
