//! The homes of global variables, and the interface that they make.

use super::number::{Number, words};
use super::places::{Home, MOST_IN_REGISTERS, Place};
use super::pointers::{Pointer, coherence};
use super::{Compiled, Compiler, MOST_SHARED, Numbers};
use crate::compute::code::{Coherence, Input, LANES, Op, Space};
use crate::compute::{BufferKind, BufferUse, Shape, TexelFormat, TextureUse, UniformUse};
use crate::glsl::*;

pub fn shape(texture: Texture) -> Shape {
    match (texture.dim, texture.arrayed) {
        (Dim::D1, false) => Shape::D1,
        (Dim::D1, true) => Shape::D1Array,
        (Dim::D2, false) => Shape::D2,
        (Dim::D2, true) => Shape::D2Array,
        (Dim::Cube, false) => Shape::Cube,
        (Dim::Cube, true) => Shape::CubeArray,
        (Dim::Multisample, false) => Shape::Multisample,
        (Dim::Multisample, true) => Shape::MultisampleArray,
        (Dim::D3, _) => Shape::D3,
        (Dim::Rect, _) => Shape::Rectangle,
        (Dim::Buffer, _) => Shape::Buffer,
        (Dim::External, _) => Shape::External,
    }
}

impl<'a> Compiler<'a> {
    pub(super) fn declare_globals(&mut self) -> Compiled<()> {
        let (shader, usage) = (self.shader, self.shader.usage());
        for &id in shader.globals.iter().filter(|id| usage.is_used(**id) && shader[**id].value.is_none()) {
            let variable = &shader[id];
            self.span = variable.span;
            let init = variable.init.map(|init| self.value(init)).transpose()?;
            let home = match (variable.storage, self.types.block(variable.ty)) {
                (Storage::Uniform | Storage::Buffer, Some(block)) => {
                    Home::Memory(self.declare_block(id, block)?)
                }
                (Storage::Uniform, None) => self.declare_uniform(variable, init)?,
                (Storage::In, _) => Home::Values(self.input(&self.names[variable.name])?),
                (Storage::Shared, _) => {
                    let first = self.interface.shared_size / 4;
                    let end = 4 * (u64::from(first) + u64::from(self.tight_words(variable.ty)));
                    if end > MOST_SHARED {
                        return Err(Problem::limit(
                            variable.span,
                            "the size in bytes of the shared variables",
                            MOST_SHARED,
                        ));
                    }
                    self.interface.shared_size = end as u32;
                    let pointer = Pointer::new(Space::Shared, first, &self.names[variable.name]);
                    Home::Memory(pointer.with_coherence(self.coherence(id)))
                }
                _ => {
                    self.changing_globals.extend(usage.is_written(id).then_some(id));
                    self.declare(id, init)?;
                    continue;
                }
            };
            self.places.insert(id, Place { ty: variable.ty, home });
        }
        Ok(())
    }

    fn coherence(&self, id: VarId) -> Coherence {
        let holds_atomics = self.shader.atomic_variables.contains(&id);
        if holds_atomics { Coherence::Atomic } else { coherence(self.shader[id].qualifiers.flags) }
    }

    /// A constant's home lasts for the whole kernel, wherever it is declared.
    pub(super) fn declare_constant(&mut self, id: VarId) -> Place<'a> {
        let Variable { name, ty, ref value, .. } = self.shader[id];
        let values = value.iter().flat_map(|values| values.iter().copied()).zip(self.scalars(ty));
        let home = if self.is_indexed[id.index()] || self.types.contents(ty).components > MOST_IN_REGISTERS {
            let pointer = Pointer::new(Space::Constant, self.code.constants.len() as u32, &self.names[name]);
            let stored = |(value, scalar): (_, Scalar)| {
                words(value, scalar).into_iter().take(scalar.bits().div_ceil(32) as usize)
            };
            self.code.constants.extend(values.flat_map(stored));
            Home::Memory(pointer)
        } else {
            Home::Values(values.map(|(value, scalar)| self.e.literal(value, scalar)).collect())
        };
        self.places.insert(id, Place { ty, home: home.clone() });
        Place { ty, home }
    }

    fn add_buffer(&mut self, kind: BufferKind, name: String, binding: u32, flags: Flags) -> usize {
        self.interface.buffers.push(BufferUse {
            kind,
            name,
            binding,
            size: 0,
            is_read: false,
            is_written: false,
        });
        self.buffer_flags.push(flags);
        self.buffer_flags.len() - 1
    }

    fn declare_block(&mut self, id: VarId, block: StructId) -> Compiled<Pointer<'a>> {
        let variable = &self.shader[id];
        let Qualifiers { layout, flags, .. } = &variable.qualifiers;
        let kind =
            if variable.storage == Storage::Uniform { BufferKind::Uniform } else { BufferKind::Storage };
        let (first, size) =
            (self.buffer_flags.len() as u32, BlockLayout::of(block, layout, self.types)?.size);
        let mut names = vec![self.names[self.types[block].name].to_owned()];
        for level in
            std::iter::successors(self.types.as_array(variable.ty), |it| self.types.as_array(it.element))
        {
            let length = level.length.unwrap_or(1);
            self.spend(names.len().saturating_mul(length as usize).saturating_mul(256))?;
            names =
                names.iter().flat_map(|name| (0..length).map(move |at| format!("{name}[{at}]"))).collect();
        }
        for (element, name) in (0..).zip(names) {
            let binding = layout.get(Key::Binding).map_or(0, |first| first.saturating_add(element));
            let index = self.add_buffer(kind, name, binding, *flags);
            self.interface.buffers[index].size = size;
        }
        // The members of a block with no instance name go by their own.
        let name = if variable.origin == Origin::AnonymousBlock { "" } else { &self.names[variable.name] };
        Ok(Pointer::block(kind, self.e.constant(first), layout, name).with_coherence(self.coherence(id)))
    }

    fn declare_uniform(&mut self, variable: &'a Variable, init: Option<Numbers<'a>>) -> Compiled<Home<'a>> {
        let (name, first) = (&self.names[variable.name], self.interface.initial_uniforms.len());
        let mut numbers = Vec::new();
        self.add_uniforms(variable, name.to_owned(), variable.ty, &mut numbers)?;
        let words = init
            .iter()
            .flatten()
            .flat_map(|it| [it.low, it.high].into_iter().take(1 + usize::from(it.is_wide())));
        for (into, word) in self.interface.initial_uniforms[first..].iter_mut().zip(words) {
            *into = self.e.as_constant(word).expect("a uniform's initialiser is constant");
        }
        Ok(match self.types.contents(variable.ty).opaque {
            true => Home::Values(numbers),
            false => Home::Memory(Pointer::new(Space::Uniform, first as u32, name)),
        })
    }

    /// Takes apart the part of `variable` at `path`, as GL does. If it holds anything opaque, that adds to its `numbers`.
    fn add_uniforms(
        &mut self,
        variable: &'a Variable,
        path: String,
        ty: Type,
        numbers: &mut Numbers<'a>,
    ) -> Compiled<()> {
        self.spend(path.len())?;
        let array = self.types.as_array(ty);
        let (element, array_len) =
            array.map_or((ty, None), |array| (array.element, Some(array.length.unwrap_or(1))));
        match (element, array_len) {
            (Type::Struct(_) | Type::Array(_), Some(length)) => {
                (0..length).try_for_each(|at| {
                    self.add_uniforms(variable, format!("{path}[{at}]"), element, numbers)
                })?;
            }
            (Type::Struct(id), None) => {
                for member in &self.types[id].members {
                    self.add_uniforms(
                        variable,
                        format!("{path}.{}", &self.names[member.name]),
                        member.ty,
                        numbers,
                    )?;
                }
            }
            (Type::Value(value), _) => {
                let offset = self.interface.initial_uniforms.len() as u32;
                self.spend(self.tight_words(ty) as usize)?;
                self.interface.initial_uniforms.resize((offset + self.tight_words(ty)) as usize, 0);
                self.interface.uniforms.push(UniformUse { name: path, ty: value, array_len, offset });
                if self.types.contents(variable.ty).opaque {
                    numbers.extend(
                        self.read(Pointer::new(Space::Uniform, offset, &self.names[variable.name]), ty)?,
                    );
                }
            }
            _ => {
                for at in 0..array_len.unwrap_or(1) {
                    let before = numbers.len() as u32;
                    numbers.push(self.add_opaque(variable, &path, element, array_len.map(|_| at), before));
                }
            }
        }
        Ok(())
    }

    /// `before` of the same variable's opaque values come first.
    fn add_opaque(
        &mut self,
        variable: &Variable,
        name: &str,
        ty: Type,
        element: Option<u32>,
        before: u32,
    ) -> Number<'a> {
        let Qualifiers { layout, flags, .. } = &variable.qualifiers;
        let (e, binding) = (self.e, layout.get(Key::Binding));
        let (Type::Sampler(texture) | Type::Image(texture)) = ty else {
            let (kind, binding) = (BufferKind::AtomicCounter, binding.unwrap_or(0));
            let known = self.interface.buffers.iter().position(|it| (it.kind, it.binding) == (kind, binding));
            let index =
                known.unwrap_or_else(|| self.add_buffer(kind, name.to_owned(), binding, Flags::empty()));
            let (word, size) =
                (layout.get(Key::Offset).unwrap_or(0) / 4 + before, &mut self.interface.buffers[index].size);
            *size = (word + 1).saturating_mul(4).max(*size);
            return e.uint(word).joined(e.uint(index as u32), Scalar::U64);
        };
        let list = match ty {
            Type::Sampler(_) => &mut self.interface.samplers,
            _ => {
                self.image_flags.push(*flags);
                &mut self.interface.images
            }
        };
        list.push(TextureUse {
            name: name.to_owned(),
            element,
            binding: binding.map_or(0, |first| first.saturating_add(before)),
            shape: shape(texture),
            scalar: texture.scalar,
            is_shadow: texture.shadow,
            format: layout.iter().find_map(|(key, _)| TexelFormat::of_key(key)),
            is_read: false,
            is_written: false,
        });
        e.uint(list.len() as u32 - 1)
    }

    pub(super) fn input(&self, name: &str) -> Compiled<Numbers<'a>> {
        let (e, size) = (self.e, self.interface.work_group_size);
        let input = |input| e.number(Scalar::U32, e.pure(Op::Input(input), &[], 1)[0]);
        let local =
            |axis: u8| if size[usize::from(axis)] == 1 { e.uint(0) } else { input(Input::LocalId(axis)) };
        let (index, lanes) = (input(Input::LocalIndex), e.uint(LANES as u32));
        let own = || e.uint(1) << (index % lanes);
        let mask = |bits| vec![bits, e.uint(0), e.uint(0), e.uint(0)];
        Ok(match name {
            "gl_NumWorkGroups" => (0..3).map(|axis| input(Input::GroupCount(axis))).collect(),
            "gl_WorkGroupID" => (0..3).map(|axis| input(Input::GroupId(axis))).collect(),
            "gl_LocalInvocationID" => (0..3).map(local).collect(),
            "gl_GlobalInvocationID" => (0..3)
                .zip(size)
                .map(|(axis, side)| input(Input::GroupId(axis)) * e.uint(side) + local(axis))
                .collect(),
            "gl_LocalInvocationIndex" => vec![index],
            "gl_SubgroupSize" => vec![lanes],
            "gl_NumSubgroups" => vec![e.uint(size.iter().product::<u32>().div_ceil(LANES as u32))],
            "gl_SubgroupID" => vec![index / lanes],
            "gl_SubgroupInvocationID" => vec![index % lanes],
            "gl_SubgroupEqMask" => mask(own()),
            "gl_SubgroupLtMask" => mask(own() - e.uint(1)),
            "gl_SubgroupLeMask" => mask((own() - e.uint(1)) | own()),
            "gl_SubgroupGeMask" => mask(-own()),
            "gl_SubgroupGtMask" => mask(-own() ^ own()),
            _ => return self.unsupported(&format!("`{name}`")),
        })
    }
}
