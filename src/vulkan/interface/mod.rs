//! Inputs and outputs, which Vulkan knows by location and component alone.

pub mod conventions;
pub mod packed;
pub mod subpass;
pub mod varyings;

use crate::glsl::*;
use smallvec::SmallVec;

/// One scalar of an input or an output.
struct Cell {
    location: u32,
    component: u32,
    scalar: Scalar,
    /// The positions that lead to it from one vertex's value.
    path: SmallVec<[u32; 4]>,
    /// The variable's flags, with those of the block's member.
    flags: Flags,
}

/// Where each scalar of `variable` is (Vulkan 1.3, section 15.1.4).
fn cells(b: &Builder, variable: VarId) -> Vec<Cell> {
    let (mut cells, variable) = (Vec::new(), &b[variable]);
    let mut next =
        Cell { location: 0, component: 0, scalar: Scalar::F32, path: SmallVec::new(), flags: Flags::empty() };
    next.qualify(&variable.qualifiers);
    next.spread(b, variable.vertex_type(b.stage, b.types), &mut cells);
    cells
}

impl Cell {
    fn qualify(&mut self, qualifiers: &Qualifiers) {
        self.location = qualifiers.layout.get(Key::Location).unwrap_or(self.location);
        self.component = qualifiers.layout.get(Key::Component).unwrap_or(0);
        self.flags |= qualifiers.flags;
    }

    /// Adds the cells of a `ty` that starts here, and moves past it.
    fn spread(&mut self, b: &Builder, ty: Type, cells: &mut Vec<Self>) {
        if let Some(ValueType { scalar, columns: 1, rows }) = ty.value() {
            let width = scalar.bits().div_ceil(32);
            for row in 0..u32::from(rows) {
                let at = self.component + row * width;
                let path = self.path.iter().copied().chain((rows > 1).then_some(row)).collect();
                cells.push(Self {
                    location: self.location + at / 4,
                    component: at % 4,
                    scalar,
                    path,
                    flags: self.flags,
                });
            }
            self.location += (self.component + u32::from(rows) * width).div_ceil(4);
            return;
        }
        for position in 0..b.part_count(ty) {
            let flags = self.flags;
            let member = b.types.members(ty).get(position as usize);
            member.inspect(|member| self.qualify(&member.qualifiers));
            let part = member.map(|it| it.ty).or(b.types.indexed(ty).map(|it| it.element));
            self.path.push(position);
            self.spread(b, part.expect("it has parts"), cells);
            self.path.pop();
            self.flags = flags;
        }
    }

    /// This cell of `variable`, at the `vertex` that a variable holds if there is one value for each.
    fn of(&self, b: &mut Builder, variable: VarId, vertex: Option<VarId>) -> ExprId {
        let mut whole = b.var(variable);
        if let Some(vertex) = vertex {
            let index = b.var(vertex);
            whole = b.index(whole, index);
        }
        self.path.iter().fold(whole, |base, position| b.part(base, *position))
    }
}

/// The stage's own inputs or outputs, without the built-in ones.
fn declared(shader: &Shader, storage: Storage) -> Vec<VarId> {
    shader.globals_where(|variable| variable.storage == storage && variable.builtin().is_none())
}
