//! Qualifiers other than storage: interpolation, memory, precision and `layout(...)`.

use crate::caps::{Availability, Extension, Feature, NEVER};
use smallvec::SmallVec;

bitflags::bitflags! {
    /// The qualifiers that are single keywords, in the order in which old versions want them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u16 {
        const PRECISE = 1;
        const INVARIANT = 1 << 1;
        const SMOOTH = 1 << 2;
        const FLAT = 1 << 3;
        const NOPERSPECTIVE = 1 << 4;
        const CENTROID = 1 << 5;
        const SAMPLE = 1 << 6;
        const PATCH = 1 << 7;
        const COHERENT = 1 << 8;
        const VOLATILE = 1 << 9;
        const RESTRICT = 1 << 10;
        const READONLY = 1 << 11;
        const WRITEONLY = 1 << 12;
    }
}

impl Flags {
    pub const INTERPOLATION: Self = Self::SMOOTH.union(Self::FLAT).union(Self::NOPERSPECTIVE);
    pub const AUXILIARY: Self = Self::CENTROID.union(Self::SAMPLE).union(Self::PATCH);
    pub const MEMORY: Self = Self::COHERENT
        .union(Self::VOLATILE)
        .union(Self::RESTRICT)
        .union(Self::READONLY)
        .union(Self::WRITEONLY);

    pub fn keywords(self) -> impl Iterator<Item = String> {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase())
    }

    /// The features that a target needs for these qualifiers.
    pub fn features(self) -> impl Iterator<Item = Feature> {
        self.iter().filter_map(|flag| match flag {
            Self::PRECISE => Some(Feature::Precise),
            Self::FLAT => Some(Feature::FlatInterpolation),
            Self::NOPERSPECTIVE => Some(Feature::NoPerspective),
            Self::CENTROID => Some(Feature::Centroid),
            Self::SAMPLE => Some(Feature::SampleInterpolation),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precision {
    Low,
    Medium,
    High,
}

impl Precision {
    pub fn keyword(self) -> &'static str {
        ["lowp", "mediump", "highp"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Qualifiers {
    pub flags: Flags,
    /// In a GLSL ES source, the declaration's own precision or the default in force. `None` is
    /// the highest precision, which is what everything in a desktop source has.
    pub precision: Option<Precision>,
    pub layout: Layout,
}

/// What kind of layout identifier a [`Key`] is. Of any kind but the first two, a declaration has one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyKind {
    /// It takes a value.
    Number,
    Switch,
    Packing,
    MatrixOrder,
    Depth,
    Primitive,
    Spacing,
    Winding,
    /// An image format with components of this type.
    Format(super::Scalar),
}

const fn of(feature: Feature) -> (Availability, Option<Feature>) {
    (*feature.availability(), Some(feature))
}

/// For identifiers whose availability depends on what they qualify.
const IN_CONTEXT: (Availability, Option<Feature>) = (Availability::ALWAYS, None);
const INDEX: (Availability, Option<Feature>) = (
    Availability::new(
        330,
        NEVER,
        &[
            Extension::ArbExplicitAttribLocation,
            Extension::ArbBlendFuncExtended,
            Extension::ExtBlendFuncExtended,
        ],
    ),
    None,
);

macro_rules! keys {
    ($($kind:expr, $gate:expr => $($row:ident $text:literal)*;)*) => {
        /// An identifier in `layout(...)`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key { $($($row,)*)* }

        impl Key {
            pub fn from_text(text: &str) -> Option<Self> {
                match text { $($($text => Some(Self::$row),)*)* _ => None }
            }

            pub fn text(self) -> &'static str {
                match self { $($(Self::$row => $text,)*)* }
            }

            pub fn kind(self) -> KeyKind {
                use {KeyKind::*, super::Scalar::*};
                match self { $($(Self::$row)|* => $kind,)* }
            }

            /// The sources that may use it, and what it asks of a target.
            pub fn gate(self) -> (Availability, Option<Feature>) {
                use Feature::*;
                match self { $($(Self::$row)|* => $gate,)* }
            }
        }
    };
}

keys! {
    Number, IN_CONTEXT => Location "location" Binding "binding" Offset "offset" MaxVertices "max_vertices"
        Vertices "vertices" LocalSizeX "local_size_x" LocalSizeY "local_size_y" LocalSizeZ "local_size_z";
    Number, INDEX => Index "index";
    Number, of(BlockOffsets) => Align "align";
    Number, of(EnhancedLayouts) => Component "component" XfbBuffer "xfb_buffer"
        XfbOffset "xfb_offset" XfbStride "xfb_stride";
    Number, of(GeometryInvocations) => Invocations "invocations";
    Number, of(GeometryStreams) => Stream "stream";
    Number, of(Multiview) => NumViews "num_views";
    Packing, IN_CONTEXT => Shared "shared" Packed "packed" Std140 "std140" Std430 "std430";
    MatrixOrder, IN_CONTEXT => RowMajor "row_major" ColumnMajor "column_major";
    Switch, of(FragCoordConventions) => OriginUpperLeft "origin_upper_left" PixelCenterInteger "pixel_center_integer";
    Switch, of(Images) => EarlyFragmentTests "early_fragment_tests";
    Switch, of(FramebufferFetchNonCoherent) => NonCoherent "noncoherent";
    Switch, IN_CONTEXT => PointMode "point_mode";
    Switch, of(AdvancedBlending) => BlendMultiply "blend_support_multiply" BlendScreen "blend_support_screen"
        BlendOverlay "blend_support_overlay" BlendDarken "blend_support_darken"
        BlendLighten "blend_support_lighten" BlendColorDodge "blend_support_colordodge"
        BlendColorBurn "blend_support_colorburn" BlendHardLight "blend_support_hardlight"
        BlendSoftLight "blend_support_softlight" BlendDifference "blend_support_difference"
        BlendExclusion "blend_support_exclusion" BlendHue "blend_support_hsl_hue"
        BlendSaturation "blend_support_hsl_saturation" BlendColor "blend_support_hsl_color"
        BlendLuminosity "blend_support_hsl_luminosity" BlendAll "blend_support_all_equations";
    Depth, of(ConservativeDepth) => DepthAny "depth_any" DepthGreater "depth_greater" DepthLess "depth_less"
        DepthUnchanged "depth_unchanged";
    Primitive, IN_CONTEXT => Points "points" Lines "lines" LinesAdjacency "lines_adjacency" Triangles "triangles"
        TrianglesAdjacency "triangles_adjacency" LineStrip "line_strip" TriangleStrip "triangle_strip"
        Quads "quads" Isolines "isolines";
    Spacing, IN_CONTEXT => EqualSpacing "equal_spacing" FractionalEven "fractional_even_spacing"
        FractionalOdd "fractional_odd_spacing";
    Winding, IN_CONTEXT => Cw "cw" Ccw "ccw";
    Format(F32), of(Images) => Rgba32f "rgba32f" Rgba16f "rgba16f" R32f "r32f" Rgba8 "rgba8" Rgba8Snorm "rgba8_snorm";
    Format(I32), of(Images) => Rgba32i "rgba32i" Rgba16i "rgba16i" Rgba8i "rgba8i" R32i "r32i";
    Format(U32), of(Images) => Rgba32ui "rgba32ui" Rgba16ui "rgba16ui" Rgba8ui "rgba8ui" R32ui "r32ui";
    Format(F32), of(ImageFormats) => Rg32f "rg32f" Rg16f "rg16f" R11fG11fB10f "r11f_g11f_b10f" R16f "r16f"
        Rgba16 "rgba16" Rgb10A2 "rgb10_a2" Rg16 "rg16" Rg8 "rg8" R16 "r16" R8 "r8" Rgba16Snorm "rgba16_snorm"
        Rg16Snorm "rg16_snorm" Rg8Snorm "rg8_snorm" R16Snorm "r16_snorm" R8Snorm "r8_snorm";
    Format(I32), of(ImageFormats) => Rg32i "rg32i" Rg16i "rg16i" Rg8i "rg8i" R16i "r16i" R8i "r8i";
    Format(U32), of(ImageFormats) => Rgb10A2ui "rgb10_a2ui" Rg32ui "rg32ui" Rg16ui "rg16ui" Rg8ui "rg8ui"
        R16ui "r16ui" R8ui "r8ui";
    // Vulkan's, which are gone once the program is linked.
    Number, IN_CONTEXT => Set "set" ConstantId "constant_id" InputAttachmentIndex "input_attachment_index"
        LocalSizeXId "local_size_x_id" LocalSizeYId "local_size_y_id" LocalSizeZId "local_size_z_id";
    Switch, IN_CONTEXT => PushConstant "push_constant";
    Packing, IN_CONTEXT => ScalarLayout "scalar";
}

impl Key {
    pub fn is_vulkans(self) -> bool {
        self >= Self::Set
    }

    /// Whether one declaration can't have both.
    pub fn excludes(self, other: Self) -> bool {
        match (self.kind(), other.kind()) {
            (KeyKind::Number | KeyKind::Switch, _) => self == other,
            (KeyKind::Format(_), KeyKind::Format(_)) => true,
            (a, b) => a == b,
        }
    }

    /// The number of vertices in a geometry shader's input primitive.
    pub fn input_vertices(self) -> Option<u32> {
        match self {
            Self::Points => Some(1),
            Self::Lines => Some(2),
            Self::Triangles => Some(3),
            Self::LinesAdjacency => Some(4),
            Self::TrianglesAdjacency => Some(6),
            _ => None,
        }
    }
}

/// The contents of `layout(...)`, sorted by key. An identifier without a value has 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout(SmallVec<[(Key, u32); 2]>);

impl Layout {
    pub fn get(&self, key: Key) -> Option<u32> {
        self.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    pub fn has(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    /// The identifier of this kind.
    pub fn choice(&self, kind: KeyKind) -> Option<Key> {
        self.iter().map(|entry| entry.0).find(|key| key.kind() == kind)
    }

    /// Sets `key`, in the place of any identifier that it excludes.
    pub fn set(&mut self, key: Key, value: u32) {
        self.retain(|other| !key.excludes(other));
        let at = self.0.partition_point(|entry| entry.0 < key);
        self.0.insert(at, (key, value));
    }

    /// Sets everything that `later` has.
    pub fn overlay(&mut self, later: &Self) {
        later.iter().for_each(|(key, value)| self.set(key, value));
    }

    pub fn take(&mut self, key: Key) -> Option<u32> {
        let value = self.get(key);
        self.retain(|other| other != key);
        value
    }

    pub fn retain(&mut self, keep: impl Fn(Key) -> bool) {
        self.0.retain(|entry| keep(entry.0));
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, u32)> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
