//! Tessellation on a target that lacks it: what the runtime must know of the two shaders.

use super::Replay;
use serde::{Deserialize, Serialize};

/// A coordinate in the domain is a multiple of `2^-COORDINATE_BITS`. So a `float` holds it, and one less it, exactly, as
/// the rules of invariance ask (OpenGL 4.6, appendix A.4).
pub(crate) const COORDINATE_BITS: u32 = 23;

/// The words with which every patch's record starts: four outer levels, two inner ones, and `gl_PrimitiveID`.
pub(crate) const PATCH_HEADER: usize = 7;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tessellation {
    pub layout: DomainLayout,
    /// The records of the vertex shader's outputs.
    pub records: Replay,
    /// The vertices that the control shader puts out, if there is one.
    pub control_vertices: Option<u32>,
    /// The size of a patch's own record: the header, and the `patch` variables.
    pub patch_texels: u32,
    /// The size of what the evaluation shader reads of each vertex. Those records follow the patch's.
    pub vertex_texels: u32,
    /// The author's names for the uniforms and blocks of the vertex, control and evaluation shaders.
    pub resources: [Vec<String>; 3],
}

/// The evaluation shader's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct DomainLayout {
    pub domain: Domain,
    pub spacing: Spacing,
    pub is_clockwise: bool,
    pub has_point_mode: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Domain {
    Triangles,
    Quads,
    Isolines,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Spacing {
    Equal,
    FractionalEven,
    FractionalOdd,
}

impl DomainLayout {
    /// The vertices of a point, a line or a triangle that is generated.
    pub fn output_size(self) -> u32 {
        match self.domain {
            _ if self.has_point_mode => 1,
            Domain::Isolines => 2,
            Domain::Triangles | Domain::Quads => 3,
        }
    }
}

/// What a pass of the control shader puts out a record for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ControlPart {
    /// Each patch, with its vertices.
    Whole,
    Patch,
    /// Each vertex of each patch.
    Vertex,
}

impl Tessellation {
    /// The parts in which the control shader's outputs are captured. Each has the texels of a record, and the records
    /// of a patch.
    pub fn control_parts(&self) -> Vec<(ControlPart, u32, u32)> {
        let Some(vertices) = self.control_vertices else { return Vec::new() };
        match self.patch_texels + vertices * self.vertex_texels {
            texels @ ..=super::TEXELS_PER_PASS => vec![(ControlPart::Whole, texels, 1)],
            _ => vec![
                (ControlPart::Patch, self.patch_texels, 1),
                (ControlPart::Vertex, self.vertex_texels, vertices),
            ],
        }
    }

    /// The passes that come before the evaluation shader's.
    pub fn passes(&self) -> impl Iterator<Item = super::Pass> {
        use super::{Pass, planes};
        let planes = |texels| 0..planes(texels).count() as u32;
        let of_part = move |(part, texels, _)| planes(texels).map(move |plane| Pass::Control(part, plane));
        planes(self.records.record_texels)
            .map(Pass::PatchVertices)
            .chain(self.control_parts().into_iter().flat_map(of_part))
    }
}
