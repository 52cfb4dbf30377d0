//! Built-in variables, each declared when it is first used.

use super::Shape;
use crate::Stage;
use crate::glsl::*;
use crate::spirv::module::Target;
use crate::spirv::reader::{Reader, Step};
use crate::spirv::{Id, Read};
use smallvec::SmallVec;
use spirv::{BuiltIn, Decoration};

type Steps<'p> = SmallVec<[&'p Step; 3]>;

/// GLSL's name, where that isn't `gl_` and SPIR-V's with `ID` for `Id`.
fn glsl_name(builtin: BuiltIn, stage: Stage, storage: Storage) -> String {
    use BuiltIn::*;
    match builtin {
        VertexIndex => "gl_VertexID",
        DrawIndex => "gl_DrawID",
        PrimitiveId if (stage, storage) == (Stage::Geometry, Storage::In) => "gl_PrimitiveIDIn",
        PatchVertices => "gl_PatchVerticesIn",
        SampleMask if storage == Storage::In => "gl_SampleMaskIn",
        NumWorkgroups => "gl_NumWorkGroups",
        WorkgroupId => "gl_WorkGroupID",
        SubgroupLocalInvocationId => "gl_SubgroupInvocationID",
        FragStencilRefEXT => "gl_FragStencilRefARB",
        BaryCoordKHR => "gl_BaryCoordEXT",
        BaryCoordNoPerspKHR => "gl_BaryCoordNoPerspEXT",
        _ => return format!("gl_{builtin:?}").replace("Id", "ID"),
    }
    .to_owned()
}

impl Reader<'_, '_, '_> {
    /// The built-in that `path` leads to from the variable `id`, and the steps that are left to take from it.
    /// `None` if the path stops at a block of them.
    pub fn builtin_at<'p>(&mut self, id: Id, path: &'p [Step]) -> Read<Option<(VarId, Steps<'p>)>> {
        let (storage, whole) = self.globals.builtin_roots[&id];
        if self.module.has(id, Decoration::BuiltIn) {
            let ty = self.ty(whole)?;
            return Ok(Some((self.builtin(id.into(), id, storage, ty)?, path.iter().collect())));
        }
        let vertices = self.b.types.as_array(self.ty(whole)?);
        let (block, depth) = if vertices.is_some() { (self.part_type(whole, None)?, 1) } else { (whole, 0) };
        let (Shape::Struct(_), step) = (self.declared(block)?.shape, path.get(depth)) else {
            return self.mistyped();
        };
        let Some(&Step::Fixed(position)) = step else { return Ok(None) };
        let ty = self.ty(self.part_type(block, Some(position))?)?;
        let ty = vertices.map_or(ty, |array| self.b.types.array(ty, array.length));
        let variable = self.builtin(Target(block, Some(position)), id, storage, ty)?;
        Ok(Some((variable, path[..depth].iter().chain(&path[depth + 1..]).collect())))
    }

    /// The variable for the built-in that `target` of the variable `id` is. The module gives it the type
    /// `declared`, with any array of vertices.
    fn builtin(&mut self, target: Target, id: Id, storage: Storage, declared: Type) -> Read<VarId> {
        let Some(builtin) = self.module.decoration(target, Decoration::BuiltIn).and_then(BuiltIn::from_u32)
        else {
            return self.invalid("uses a built-in that has no proper `BuiltIn`");
        };
        if let Some(known) = self.globals.builtins.get(&(builtin, storage)) {
            return Ok(*known);
        }
        let variable = match (builtin, self.b.stage, storage) {
            (BuiltIn::InstanceIndex, Stage::Vertex, Storage::In) | (BuiltIn::DeviceIndex, _, Storage::In) => {
                let value = match builtin {
                    BuiltIn::InstanceIndex => self.b.instance_index(self.caps),
                    _ => self.b.int(0),
                };
                let variable = self.b.new_global(&format!("glfit_{builtin:?}"), Type::INT, Storage::Private);
                self.globals.prologue.push(Stmt::Expr(self.b.store(variable, value)));
                variable
            }
            (BuiltIn::VertexId | BuiltIn::InstanceId, Stage::Vertex, _) => return self.opengl_flavour(),
            _ => self.glsl_builtin(builtin, storage, declared)?,
        };
        if storage == Storage::Out && self.b.stage != Stage::Fragment {
            let (mut own, outer) = (self.qualifiers(target)?, self.qualifiers(id.into())?);
            self.b[variable].qualifiers.flags |= own.flags & Flags::INVARIANT;
            if let Some(buffer) = outer.layout.get(Key::XfbBuffer).filter(|_| own.layout.has(Key::XfbOffset))
            {
                if buffer > 0 || !self.b[variable].builtin().is_some_and(BuiltinVar::is_per_vertex) {
                    return self.unsupported("capturing this built-in by its decorations");
                }
                own.layout.retain(|key| key == Key::XfbOffset);
                self.b[variable].qualifiers.layout = own.layout;
                outer
                    .layout
                    .get(Key::XfbStride)
                    .inspect(|stride| self.b.output_layout.set(Key::XfbStride, *stride));
            }
        }
        self.globals.builtins.insert((builtin, storage), variable);
        Ok(variable)
    }

    fn glsl_builtin(&mut self, builtin: BuiltIn, storage: Storage, declared: Type) -> Read<VarId> {
        let (stage, name) = (self.b.stage, glsl_name(builtin, self.b.stage, storage));
        let has_vertices =
            Variable::new(self.b.names.intern(&name), declared, storage, Span::NONE).is_per_vertex(stage);
        let is_arrayed = |row: &VariableRow| has_vertices && row.meaning.is_per_vertex();
        let fits = |row: &&VariableRow| {
            row.name == name
                && (is_arrayed(row) && row.storage == Storage::Out
                    || row.storage == storage && row.gate.includes(stage))
        };
        let Some(row) = VariableRow::all().find(fits) else {
            return self.unsupported(&format!("the built-in `{builtin:?}` in a {stage} shader"));
        };
        let id = if is_arrayed(row) {
            let variable = row.variable(&mut self.b, self.caps);
            self.b.add_global(Variable { storage, origin: Origin::PerVertex(row.meaning), ..variable })
        } else {
            self.b.variable_for(row, self.caps)
        };
        let vertices = self.b.types.as_array(declared).filter(|_| is_arrayed(row));
        let own = self.b.types.as_array(vertices.map_or(declared, |array| array.element));
        let mut ty = self.b[id].ty;
        if let Some(most) = row.most_elements(self.caps) {
            match own.and_then(|array| array.length) {
                Some(length) if length <= most => ty = self.b.types.array(Type::FLOAT, length),
                Some(_) => return self.over_limit(&format!("the length of `{name}`"), most),
                None => return self.mistyped(),
            }
        }
        self.b[id].ty = match vertices {
            Some(array) => self.b.types.array(ty, array.length),
            None if is_arrayed(row) => return self.mistyped(),
            None => ty,
        };
        Ok(id)
    }
}
