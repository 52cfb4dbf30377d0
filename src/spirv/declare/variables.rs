//! Global variables.

use super::{Constant, Declared, Shape};
use crate::Stage;
use crate::glsl::*;
use crate::spirv::module::Target;
use crate::spirv::reader::{Item, Pointer, Reader, Root};
use crate::spirv::{Id, Read};
use crate::vulkan::slots::Descriptor;
use spirv::{Decoration, StorageClass};
use std::rc::Rc;

/// Above any target's locations, and any offset in a feedback buffer.
const MOST_PLACES: u32 = 1 << 16;

impl<'m> Reader<'_, 'm, '_> {
    /// Declares the inputs and outputs that an entry point lists. Other stages and the app see them even if no code does.
    pub fn declare_interface(&mut self, listed: &[Id]) -> Read<()> {
        for id in listed {
            if let Some(&Item::Undeclared(at, _)) = self.items.get(id)
                && let Some(&class) = self.module.words.at(at).operands.get(2)
                && [StorageClass::Input as u32, StorageClass::Output as u32].contains(&class)
            {
                self.item(*id)?;
            }
        }
        Ok(())
    }

    /// Declares the variable whose instruction is at `at`, and returns the pointer to it.
    pub fn declare_global(&mut self, at: usize, span: Span) -> Read<Item<'m>> {
        let user = (std::mem::replace(&mut self.current, self.module.words.at(at)), self.b.span);
        if span != self.lines.whole {
            self.b.span = span;
        }
        let &[pointer, id, _, ref init @ ..] = self.current.operands else { return self.malformed() };
        let Shape::Pointer(class, pointee) = self.declared(pointer)?.shape else { return self.mistyped() };
        let variable = |id: VarId| Root::Variable(id);
        let root = match class {
            StorageClass::Input => self.declare_port(id, pointee, Storage::In)?,
            StorageClass::Output => self.declare_port(id, pointee, Storage::Out)?,
            StorageClass::Private => variable(self.declare_memory(id, pointee, Storage::Private)?),
            StorageClass::Workgroup if self.b.stage == Stage::Compute => {
                variable(self.declare_memory(id, pointee, Storage::Shared)?)
            }
            StorageClass::UniformConstant => variable(self.declare_opaque(id, pointee)?),
            StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant => {
                variable(self.declare_block(id, pointee, class)?)
            }
            StorageClass::AtomicCounter => return self.opengl_flavour(),
            _ => {
                return self
                    .unsupported(&format!("the storage class `{class:?}` in a {} shader", self.b.stage));
            }
        };
        let is_fixed = matches!(class, StorageClass::Input | StorageClass::UniformConstant)
            || matches!(root, Root::Variable(id) if self.b[id].storage == Storage::Uniform);
        let pointer = Rc::new(Pointer { root, path: Default::default(), pointee, is_fixed });
        self.initialise(&pointer, class, init.first().copied())?;
        self.items.insert(id, Item::Pointer(pointer.clone()));
        (self.current, self.b.span) = user;
        Ok(Item::Pointer(pointer))
    }

    fn initialise(&mut self, pointer: &Pointer, class: StorageClass, init: Option<Id>) -> Read<()> {
        let constant =
            init.map(|init| self.constant(init).map(|(ty, constant)| (ty, constant.clone()))).transpose()?;
        match (class, pointer.root, constant) {
            (.., Some((ty, _))) if ty != self.ty(pointer.pointee)? => return self.mistyped(),
            (StorageClass::Workgroup, Root::Variable(id), constant)
                if constant.is_some() || self.options.zero_initialise =>
            {
                self.declarations.zeroed.push(id);
            }
            (_, _, None) => {}
            (StorageClass::Private, _, Some((_, Constant::Zero))) if self.options.zero_initialise => {}
            (StorageClass::Private, Root::Variable(id), Some((ty, constant))) => {
                self.b[id].init = Some(self.write_out(ty, &constant)?.0)
            }
            // Storing all of a block of built-ins would switch on the clip distances. A control shader's
            // invocations would overwrite each other's outputs.
            (StorageClass::Output, Root::Builtin(_), Some((Type::Struct(_), _))) => {}
            (StorageClass::Output, ..) if self.b.stage == Stage::TessControl => {}
            (StorageClass::Output, _, Some((ty, constant))) => {
                let (value, mut stores) =
                    (self.constant_value(init.unwrap_or_default(), ty, &constant)?, Block::new());
                self.assignments(pointer, value, &mut stores)?;
                self.globals.prologue.extend(stores);
            }
            _ => return self.invalid("has an initialiser, which its storage class forbids"),
        }
        Ok(())
    }

    fn add_global(&mut self, id: Id, ty: Type, storage: Storage) -> VarId {
        let variable = Variable::new(self.identifier(id, "v"), ty, storage, self.b.span);
        self.b.add_global(variable)
    }

    /// Counts `count` more inputs, outputs or resources, with so many scalars.
    pub(super) fn connect(&mut self, count: u64, scalars: u64) -> Read<()> {
        let (all, all_scalars) = &mut self.globals.connections;
        (*all, *all_scalars) = (*all + count, *all_scalars + scalars);
        match self.globals.connections {
            (all, _) if all > limits::ALIKE as u64 => {
                self.over_limit("the number of inputs, outputs and resources", limits::ALIKE)
            }
            (_, all) if all > limits::CONNECTED_SCALARS => {
                self.over_limit("the total size of the inputs and outputs", limits::CONNECTED_SCALARS)
            }
            _ => Ok(()),
        }
    }

    fn declare_memory(&mut self, id: Id, pointee: Id, storage: Storage) -> Read<VarId> {
        if self.module.has(pointee, Decoration::Block) && storage == Storage::Shared {
            return self.unsupported("work-group memory with an explicit layout");
        }
        let ty = self.value_type(pointee)?;
        Ok(self.add_global(id, ty, storage))
    }

    /// The qualifiers that the decorations of `target` stand for.
    pub(super) fn qualifiers(&self, target: Target) -> Read<Qualifiers> {
        let mut qualifiers = Qualifiers::default();
        let is_captured = self.module.has(target, Decoration::Offset);
        for &(decoration, value) in self.module.decorations(target) {
            let (key, most) = match decoration {
                Decoration::Location => (Key::Location, MOST_PLACES),
                Decoration::Component if value > 0 => (Key::Component, 3),
                Decoration::Index if value > 0 && self.b.stage == Stage::Fragment => (Key::Index, 1),
                Decoration::Stream if value > 0 && self.b.stage == Stage::Geometry => (Key::Stream, 3),
                Decoration::Offset => (Key::XfbOffset, MOST_PLACES),
                Decoration::XfbBuffer if is_captured || target.1.is_none() => (Key::XfbBuffer, MOST_PLACES),
                Decoration::XfbStride if target.1.is_none() => (Key::XfbStride, MOST_PLACES),
                Decoration::PerVertexKHR
                | Decoration::PerPrimitiveEXT
                | Decoration::PerViewNV
                | Decoration::ExplicitInterpAMD => {
                    return self.unsupported(&format!("the decoration `{decoration:?}`"));
                }
                _ => {
                    qualifiers.flags |= match decoration {
                        Decoration::Flat => Flags::FLAT,
                        Decoration::NoPerspective => Flags::NOPERSPECTIVE,
                        Decoration::Centroid => Flags::CENTROID,
                        Decoration::Sample => Flags::SAMPLE,
                        Decoration::Patch
                            if matches!(self.b.stage, Stage::TessControl | Stage::TessEvaluation) =>
                        {
                            Flags::PATCH
                        }
                        Decoration::Invariant => Flags::INVARIANT,
                        _ => continue,
                    };
                    continue;
                }
            };
            if value > most {
                return self.invalid(&format!("has a `{decoration:?}` of {value}"));
            }
            qualifiers.layout.set(key, value);
        }
        if qualifiers.flags.contains(Flags::FLAT) {
            qualifiers.flags -= Flags::NOPERSPECTIVE | Flags::CENTROID | Flags::SAMPLE;
        }
        Ok(qualifiers)
    }

    /// An input or an output.
    fn declare_port(&mut self, id: Id, pointee: Id, storage: Storage) -> Read<Root> {
        let (base, ty) = (self.base_type(pointee)?, self.value_type(pointee)?);
        self.connect(1, self.b.types.contents(ty).components)?;
        let first = Target(base, Some(0));
        if self.module.has(id, Decoration::BuiltIn) || self.module.has(first, Decoration::BuiltIn) {
            self.globals.builtin_roots.insert(id, (storage, pointee));
            return Ok(Root::Builtin(id));
        }
        let mut variable = Variable::new(self.identifier(id, "v"), ty, storage, self.b.span);
        variable.qualifiers = self.qualifiers(id.into())?;
        let has_location = variable.qualifiers.layout.has(Key::Location);
        let is_block =
            self.module.has(base, Decoration::Block) || self.module.has(first, Decoration::Location);
        if let (Type::Struct(plain), true) = (self.ty(base)?, is_block) {
            let mut block = Struct { kind: StructKind::Block, ..self.b.types[plain].clone() };
            let shared = variable.qualifiers.flags - Flags::PATCH;
            variable.qualifiers.flags &= Flags::PATCH;
            for (position, member) in (0..).zip(&mut block.members) {
                member.qualifiers = self.qualifiers(Target(base, Some(position)))?;
                variable.qualifiers.flags |= member.qualifiers.flags & Flags::PATCH;
                member.qualifiers.flags = (member.qualifiers.flags | shared) - Flags::PATCH;
                // A block's layout for buffers is sometimes left on it.
                member
                    .qualifiers
                    .layout
                    .retain(|key| key != Key::XfbOffset || variable.qualifiers.layout.has(Key::XfbBuffer));
            }
            let block = self.b.types.add_struct(block);
            variable.ty = self.b.types.with_base(ty, Type::Struct(block));
        }
        if !has_location && !self.module.has(first, Decoration::Location) {
            return self.invalid("declares an input or an output with no `Location`");
        }
        let is_misplaced =
            self.b.stage == Stage::Compute || (variable.is_per_vertex(self.b.stage) && !ty.is_array());
        if is_misplaced || self.b.types.contents(ty).boolean {
            return self.mistyped();
        }
        if !variable.is_varying(self.b.stage) {
            variable.qualifiers.flags = Flags::empty();
        }
        let is_colour = self.b.stage == Stage::Fragment && storage == Storage::Out;
        let is_emitted = self.b.stage != Stage::Fragment && storage == Storage::Out;
        variable.qualifiers.layout.retain(|key| match key {
            Key::Location | Key::Component => true,
            Key::Index => is_colour,
            _ => is_emitted,
        });
        if is_colour && self.b.types.base(ty).is_matrix() {
            return self.mistyped();
        }
        let variable = self.b.add_global(variable);
        self.declarations
            .names
            .extend(self.module.name_of(if is_block { base } else { id }).map(|name| (variable, name)));
        Ok(Root::Variable(variable))
    }

    /// Notes the set and the binding of `variable`.
    fn describe(&mut self, variable: VarId, id: Id, base: Id) -> Read<()> {
        let length = match self.b.types.as_array(self.b[variable].ty) {
            Some(Array { element: Type::Array(_), .. }) => {
                return self.unsupported("an array of arrays of resources");
            }
            Some(Array { length: None, .. }) => {
                return self.unsupported("an array of resources with a run-time length");
            }
            array => array.and_then(|array| array.length),
        };
        self.connect(length.unwrap_or(1).into(), 0)?;
        let [group, binding] =
            [Decoration::DescriptorSet, Decoration::Binding].map(|it| self.module.decoration(id, it));
        let Some(binding) = binding else { return self.invalid("declares a resource with no `Binding`") };
        let name = self.module.name_of(id).or_else(|| self.module.name_of(base));
        let name = name.unwrap_or_else(|| self.b.names[self.b[variable].name].to_owned());
        self.declarations
            .descriptors
            .insert(variable, Descriptor { group: group.unwrap_or(0), binding, name, length });
        Ok(())
    }

    fn memory_flags(&self, target: impl Into<Target>) -> Flags {
        let flag = |&(decoration, _): &(Decoration, u32)| match decoration {
            Decoration::Coherent => Flags::COHERENT,
            Decoration::Volatile => Flags::COHERENT | Flags::VOLATILE,
            _ => Flags::empty(),
        };
        self.module.decorations(target).iter().map(flag).collect()
    }

    fn declare_opaque(&mut self, id: Id, pointee: Id) -> Read<VarId> {
        let (ty, base) = (self.ty(pointee)?, self.base_type(pointee)?);
        let Declared { ty: element, shape } = self.declared(base)?;
        if let Type::Separate(Separate::SubpassInput(scalar)) = element {
            let attachment = self.module.decoration(id, Decoration::InputAttachmentIndex);
            let contents = self.b.types.contents(ty);
            let is_proper = self.b.stage == Stage::Fragment && contents.depth <= 1 && !contents.unsized_array;
            let Some(attachment) = attachment.filter(|_| is_proper) else {
                return self.invalid("declares an improper subpass input");
            };
            self.connect(contents.components, 0)?;
            let ty = self.b.types.with_base(ty, Type::vector(scalar, 4));
            let variable = self.add_global(id, ty, Storage::Private);
            self.declarations.subpass_inputs.push((variable, attachment));
            return Ok(variable);
        }
        if !element.is_opaque() {
            return self.opengl_flavour();
        }
        let variable = self.add_global(id, ty, Storage::Uniform);
        if let Shape::Image(format) = shape {
            self.b[variable].qualifiers.flags = self.memory_flags(id);
            format.inspect(|format| self.b[variable].qualifiers.layout.set(*format, 0));
        }
        self.describe(variable, id, base)?;
        Ok(variable)
    }

    fn declare_block(&mut self, id: Id, pointee: Id, class: StorageClass) -> Read<VarId> {
        let (ty, base) = (self.ty(pointee)?, self.base_type(pointee)?);
        let Type::Struct(plain) = self.ty(base)? else { return self.mistyped() };
        let is_storage = class == StorageClass::StorageBuffer
            || class == StorageClass::Uniform && self.module.has(base, Decoration::BufferBlock);
        if !is_storage {
            self.value_type(base)?;
        }
        let block =
            self.b.types.add_struct(Struct { kind: StructKind::Block, ..self.b.types[plain].clone() });
        let ty = self.b.types.with_base(ty, Type::Struct(block));
        let variable = self.add_global(id, ty, if is_storage { Storage::Buffer } else { Storage::Uniform });
        if is_storage {
            let members = (0..self.b.types[block].members.len() as u32)
                .map(|at| self.memory_flags(Target(base, Some(at))));
            self.b[variable].qualifiers.flags = members.chain([self.memory_flags(id)]).collect();
        }
        match class {
            StorageClass::PushConstant if ty.is_array() => return self.mistyped(),
            StorageClass::PushConstant => self.connect(1, 0)?,
            _ => self.describe(variable, id, base)?,
        }
        self.instances.spend(self.b.types.contents(ty).members * 4, self.b.span)?;
        self.declarations.layouts.push((variable, self.placement(base, base.into())?));
        Ok(variable)
    }
}
