//! A program's interface: what the author called each thing, and where it went.

mod subroutines;

pub use subroutines::{Subroutine, SubroutineUniform, Subroutines};

use crate::Stage;
use crate::caps::Limit;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Scalar {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValueType {
    /// The type of its components.
    pub scalar: Scalar,
    /// 1, unless it is a matrix.
    pub columns: u8,
    /// The components in a vector or in one column.
    pub rows: u8,
}

impl ValueType {
    /// The type and the number of the vectors that hold its words, where its 64-bit components are polyfilled.
    pub(crate) fn as_words(self) -> (Self, u32) {
        let halves = self.rows.div_ceil(2);
        (
            Self { scalar: Scalar::U32, columns: 1, rows: 2 * self.rows / halves },
            (self.columns * halves).into(),
        )
    }
}

/// Everything through which an app feeds a program or gets its results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The vertex inputs that the shaders declare.
    pub attributes: Vec<Attribute>,
    /// The colour outputs that the shaders declare.
    pub outputs: Vec<Output>,
    /// The uniforms outside blocks, taken apart as `glGetActiveUniform` does, without glfit's helpers.
    pub uniforms: Vec<Uniform>,
    /// The uniform and storage blocks.
    pub blocks: Vec<Block>,
    /// The subroutines of each stage that has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subroutines: Vec<Subroutines>,
    /// Where each `@group` and `@binding` of a WGSL or SPIR-V module went.
    pub resources: Vec<Resource>,
    /// Where each part of a module's immediate data went.
    pub immediates: Vec<Immediate>,
    /// A compute shader's work-group size.
    pub work_group_size: Option<[u32; 3]>,
    /// How much of the target's limits the translated shaders take.
    pub demands: Vec<Demand>,
    /// The author's identifiers that the target forbids, each with its replacement. The
    /// fixed-function names are here when they became ordinary variables, and so are the parts,
    /// such as `weights[1]`, of an input or output that had to be taken apart.
    pub renames: BTreeMap<String, String>,
    /// The uniforms, blocks and block members inside what the target lacks (arrays of arrays, and blocks
    /// with instance names), each with its path in what stands for that. [`renames`](Self::renames) apply
    /// to the path.
    pub reshaped: BTreeMap<String, String>,
    /// The identifiers that have been replaced only in the outputs that transform feedback may capture, as an attribute
    /// or a uniform has them too. [`renames`](Self::renames) apply to the result.
    #[serde(default)]
    pub(crate) renamed_outputs: BTreeMap<String, String>,
    /// What a separable stage passes on or is passed, where the target has no pipelines and so can't tell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) varyings: Vec<Attribute>,
    /// The captured outputs of 64-bit numbers, which the driver knows as words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) split_outputs: Vec<Attribute>,
    /// The blocks that the driver knows as one array of words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) word_blocks: Vec<WordBlock>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WordBlock {
    pub kind: BlockKind,
    pub block: String,
    /// The array's name.
    pub member: String,
}

impl Reflection {
    /// The driver's name for what the author calls `name`, such as `patch[2].sample`.
    pub fn driver_name<'a>(&self, name: &'a str) -> Cow<'a, str> {
        self.reshaped_name(name)
            .map_or_else(|| self.renamed(name), |path| self.renamed(&path).into_owned().into())
    }

    /// The name to give [`driver_name`](Self::driver_name) for the output that the author calls `name`.
    pub(crate) fn output_name(&self, name: &str) -> String {
        Self { renames: self.renamed_outputs.clone(), ..Self::default() }.renamed(name).into_owned()
    }

    /// The inverse of [`driver_name`](Self::driver_name), for the names that the driver lists. Where an array
    /// of blocks has become several blocks, each one's members have the same names.
    pub fn author_names(&self) -> impl Fn(&str) -> String + use<> {
        let pair = |(authors, drivers): (&String, &String)| (drivers.clone(), authors.clone());
        let without_element = |(drivers, authors): (String, String)| {
            let parts = authors
                .split_once("].")
                .and_then(|(element, member)| Some((element.split_once('[')?.0, member)));
            let is_array = |name| self.blocks.iter().any(|it| it.name == name && it.array_len.is_some());
            let short = parts
                .filter(|(block, _)| is_array(*block))
                .map(|(block, member)| format!("{block}.{member}"));
            (drivers, short.unwrap_or(authors))
        };
        let renames = Self { renames: self.renames.iter().map(pair).collect(), ..Self::default() };
        let reshaped = Self {
            reshaped: self.reshaped.iter().map(pair).map(without_element).collect(),
            ..Self::default()
        };
        let outputs = Self { renames: self.renamed_outputs.iter().map(pair).collect(), ..Self::default() };
        move |name| outputs.driver_name(&reshaped.driver_name(&renames.driver_name(name))).into_owned()
    }

    /// The uniform that the author's `name` is, or is an element of, and that element's index.
    pub fn uniform(&self, name: &str) -> Option<(&Uniform, u32)> {
        self.uniforms.iter().find_map(|uniform| {
            let index = match name.strip_prefix(&uniform.name)? {
                "" => return Some((uniform, 0)),
                rest => rest.strip_prefix('[')?.strip_suffix(']')?.parse().ok()?,
            };
            (index < uniform.array_len?).then_some((uniform, index))
        })
    }

    /// A name may lack the index of the innermost array, or of its first element.
    fn reshaped_name(&self, name: &str) -> Option<String> {
        if self.reshaped.is_empty() {
            return None;
        }
        let whole = self.reshaped.get(name).or_else(|| self.reshaped.get(&format!("{name}[0]")));
        whole.cloned().or_else(|| {
            let (array, index) = name.split_at(name.rfind('[')?);
            Some(format!("{}{index}", self.reshaped.get(array)?))
        })
    }

    fn renamed<'a>(&self, name: &'a str) -> Cow<'a, str> {
        if self.renames.is_empty() {
            return name.into();
        }
        if let Some(whole) = self.renames.get(name) {
            return whole.clone().into();
        }
        let separator = |c: char| matches!(c, '.' | '[' | ']');
        let parts = name.split_inclusive(separator).flat_map(|part| {
            let (word, rest) = part.split_at(part.trim_end_matches(separator).len());
            [self.renames.get(word).map_or(word, String::as_str), rest]
        });
        parts.collect::<String>().into()
    }
}

/// How much of one limit a stage or a program takes, with glfit's helpers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Demand {
    /// The limit.
    pub limit: Limit,
    /// The stage, unless the limit is on the whole program.
    pub stage: Option<Stage>,
    /// The least value of the limit with which the specification says that the program fits.
    pub amount: u64,
    /// The variable or block with the largest share: its stage, and its name there.
    pub largest: Option<(Stage, String)>,
}

/// A vertex input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attribute {
    /// The author's name: `gl_Vertex` too, where that became an ordinary attribute.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: ValueType,
    /// Its length, if it is an array.
    pub array_len: Option<u32>,
    /// Its location, unless that is left to the driver.
    pub location: Option<u32>,
}

/// A colour output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Output {
    /// The author's name.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: ValueType,
    /// Its length, if it is an array.
    pub array_len: Option<u32>,
    /// Its draw buffer.
    pub location: u32,
    /// 1 for the second source of dual-source blending, otherwise 0.
    pub index: u32,
}

/// The type of a uniform outside a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum UniformType {
    /// Numbers.
    Value(ValueType),
    /// A sampler, an image or an atomic counter, by the author's GLSL type name.
    Opaque(String),
}

/// A uniform of a basic type, or an array of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Uniform {
    /// The author's name, such as `lights[1].colour` or `gl_ModelViewMatrix`, with no last index.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: UniformType,
    /// Its length, if it is an array.
    pub array_len: Option<u32>,
    /// The location that the author gave it. Where the target has no syntax for that, the
    /// driver's own location differs.
    pub location: Option<u32>,
    /// The unit that the author gave it.
    pub binding: Option<u32>,
    /// An atomic counter's offset in its buffer, in bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub offset: Option<u32>,
}

/// What a block's buffer is bound as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BlockKind {
    /// A uniform buffer.
    Uniform,
    /// A shader storage buffer.
    Storage,
}

/// A uniform or storage block.
///
/// `shared` and `packed` blocks are laid out as `std140`, which is one valid choice for them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// The author's name for the block, not for its instance.
    pub name: String,
    /// What its buffer is bound as.
    pub kind: BlockKind,
    /// The binding point that the author gave it.
    pub binding: Option<u32>,
    /// The number of its elements, if it is an array of blocks.
    pub array_len: Option<u32>,
    /// The length at each level of that array, outermost first.
    pub dimensions: Vec<u32>,
    /// Its size in bytes, with one element in an array of run-time length.
    pub size: u32,
    /// Its members, taken apart down to basic types and arrays of them.
    pub members: Vec<BlockMember>,
}

impl Block {
    /// GL's name for each element, such as `Lights[1]`, in the order of their binding points.
    pub fn element_names(&self) -> impl Iterator<Item = String> {
        (0..self.array_len.unwrap_or(1)).map(|element| {
            let mut stride = self.array_len.unwrap_or(1);
            self.dimensions.iter().fold(self.name.clone(), |name, length| {
                stride /= length;
                format!("{name}[{}]", element / stride % length)
            })
        })
    }
}

/// A member of a block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BlockMember {
    /// The author's name as GL spells it, such as `Block.lights[1].colour`, with no last index.
    pub name: String,
    /// Its type, or that of its elements.
    pub ty: ValueType,
    /// Its length if it is an array, and 0 if that is known only at run time.
    pub array_len: Option<u32>,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// Bytes between elements, or 0.
    pub array_stride: u32,
    /// Bytes between a matrix's columns, or its rows if it is row-major; otherwise 0.
    pub matrix_stride: u32,
    /// Whether it is a matrix stored by rows.
    pub row_major: bool,
    /// The length and the stride of the array of structs or arrays that it is in, if that is a storage block's own member.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) top_level_array: Option<(u32, u32)>,
}

/// A `@group` and `@binding` that the entry points use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resource {
    /// The author's name.
    pub name: String,
    /// Its `@group`.
    pub group: u32,
    /// Its `@binding`.
    pub binding: u32,
    /// Which element it is of an array at that binding, and otherwise 0. Its name then ends in the index.
    #[serde(default)]
    pub element: u32,
    /// Where to bind it. GL pairs textures with samplers, so either may have several slots.
    pub slots: Vec<Slot>,
}

/// A GL binding point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Slot {
    /// A `GL_UNIFORM_BUFFER` binding.
    UniformBuffer(u32),
    /// A `GL_SHADER_STORAGE_BUFFER` binding.
    StorageBuffer(u32),
    /// A texture unit's texture.
    Texture(u32),
    /// A texture unit's sampler.
    Sampler(u32),
    /// An image unit.
    Image(u32),
}

/// A scalar, vector or matrix in a module's immediate data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Immediate {
    /// The uniform that holds it, by the driver's name.
    pub uniform: String,
    /// Its type.
    pub ty: ValueType,
    /// Bytes from the start of the immediate data. A matrix's columns are aligned as WGSL does it.
    pub offset: u32,
}
