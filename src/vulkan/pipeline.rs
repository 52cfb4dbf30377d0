//! Takes a program's stages from Vulkan's model to GL's, and remembers what the author called things.

use super::buffers::{MOST_BYTES, immediates, words};
use super::interface::conventions::{self, FixedState};
use super::interface::{packed, subpass, varyings};
use super::slots::{Kind, Slots, Use};
use super::{Declarations, textures, work_group};
use crate::glsl::*;
use crate::reflection::{BlockMember, Immediate};
use crate::{Caps, DiagnosticKind, Options, Plan, Reflection, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

struct Buffer {
    name: String,
    size: u32,
    members: Vec<BlockMember>,
}

#[derive(Default)]
pub struct Pipeline {
    /// The stages in which y points down.
    flipped: Vec<Stage>,
    any_vertex: FxHashSet<(Stage, VarId)>,
    /// The names of the interface. Vulkan matches nothing by name, so no two things may have one.
    taken: FxHashSet<Name>,
    bound: Vec<(VarId, Use)>,
    /// The author's names for inputs and outputs, by their names in the tree.
    names: FxHashMap<String, String>,
    /// By the block's name in the tree.
    buffers: FxHashMap<String, Buffer>,
    immediates: Vec<Immediate>,
    state: FixedState,
}

impl Pipeline {
    /// Makes plain GLSL of a stage, but for its binding points and its varyings.
    pub fn add_stage(
        &mut self,
        b: &mut Builder,
        mut declarations: Declarations,
        caps: &Caps,
        options: &Options,
    ) -> Result<(), Problem> {
        self.flipped.extend((!declarations.y_points_up).then_some(b.stage));
        self.any_vertex.extend(declarations.any_vertex.iter().map(|id| (b.stage, *id)));
        work_group::check_size(b, caps)?;
        packed::run(b, &mut declarations)?;
        self.bound.extend(textures::combine(b, &mut declarations)?);
        self.claim_names(b);
        for (id, name) in
            std::mem::take(&mut declarations.names).into_iter().filter(|it| b[it.0].storage.is_interface())
        {
            self.names.insert(
                b.names[b.types.block(b[id].ty).map_or(b[id].name, |it| b.types[it].name)].to_owned(),
                name,
            );
        }
        subpass::run(b, &declarations.subpass_inputs)?;
        work_group::zero(b, &declarations.zeroed, caps);

        let mut as_words = FxHashMap::default();
        for (id, placement) in &declarations.layouts {
            let Some(descriptor) = declarations.descriptors.get(id) else {
                self.immediates.extend(immediates::run(b, *id, placement)?);
                continue;
            };
            let block = b.types.block(b[*id].ty).expect("only a block has a layout");
            let stated = declarations.sizes.get(id).map(|size| u64::from(*size));
            let size = stated.unwrap_or_else(|| placement.size(Type::Struct(block), b.types));
            if size > u64::from(MOST_BYTES) {
                return Err(Problem::limit(b[*id].span, "the size in bytes of this block", MOST_BYTES));
            }
            let buffer = Buffer {
                name: descriptor.name.clone(),
                size: size.next_multiple_of(if b[*id].storage == Storage::Uniform { 16 } else { 4 }) as u32,
                members: placement.members(Type::Struct(block), &descriptor.name, b.types),
            };
            self.buffers.insert(b.names[b.types[block].name].to_owned(), buffer);
            as_words.extend((!placement.declare(b, *id)).then_some((*id, placement)));
        }
        words::run(b, &as_words, options)?;

        for &id in &b.globals {
            let Some(resource) = declarations.descriptors.remove(&id) else { continue };
            let kind = match b[id].storage {
                Storage::Buffer => Kind::StorageBuffer,
                _ if b.types.block(b[id].ty).is_some() => Kind::UniformBuffer,
                _ => Kind::Image,
            };
            self.bound.push((
                id,
                Use { stage: b.stage, kind, resource, sampler: None, compares: false, is_combined: false },
            ));
        }
        Ok(())
    }

    fn claim_names(&mut self, b: &mut Builder) {
        self.taken.insert(b.names.intern("main"));
        let mut claim = |names: &mut Names, name: Name| match self.taken.insert(name) {
            true => name,
            false => {
                let fresh = names.another(name);
                self.taken.insert(fresh);
                fresh
            }
        };
        let (mut pending, mut seen) = (Vec::new(), FxHashSet::default());
        for id in b.globals_where(|variable| variable.storage.is_interface() && variable.builtin().is_none())
        {
            b[id].name = claim(b.names, b.shader[id].name);
            pending.push(b[id].ty);
        }
        while let Some(ty) = pending.pop() {
            if let Type::Struct(id) = b.types.base(ty)
                && seen.insert(id)
            {
                b.types[id].name = claim(b.names, b.types[id].name);
                pending.extend(b.types[id].members.iter().map(|member| member.ty));
            }
        }
    }

    /// The tree's name for the output that the author would capture as `name`.
    pub fn captured(&self, program: &Program, name: &str) -> Result<String, Problem> {
        let (head, rest) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
        let last = conventions::last_before_rasteriser(program).map(|at| &program.shaders[at]);
        let outputs = last.into_iter().flat_map(|it| it.globals.iter().map(|id| &it[*id]));
        let mut outputs = outputs.filter(|output| output.storage == Storage::Out).map(|output| {
            let own = &program.names
                [program.types.block(output.ty).map_or(output.name, |it| program.types[it].name)];
            (own, self.names.get(own).map_or(own, String::as_str))
        });
        let found = outputs.find_map(|(own, author)| match author {
            _ if author == name => Some(own.to_owned()),
            _ => (author == head).then(|| format!("{own}{rest}")),
        });
        let message = || format!("there is no output `{name}` to capture");
        found.ok_or_else(|| {
            Problem::error(DiagnosticKind::Link, last.map_or(Span::NONE, |it| it.span), message())
        })
    }

    /// Links `program`, and numbers its binding points.
    pub fn link<'c>(
        &mut self,
        program: &mut Program,
        caps: &'c Caps,
        options: &Options,
        report: &mut Report,
    ) -> Result<Slots<'c>, Problem> {
        let mut slots = Slots::assign(self.bound.iter().map(|(_, wanted)| wanted), caps);
        let last = conventions::last_before_rasteriser(program);
        for at in 0..program.shaders.len() {
            let b = &mut program.builder(at);
            for (id, wanted) in
                self.bound.iter().filter(|(_, wanted)| wanted.stage == b.stage).collect::<Vec<_>>()
            {
                let slot = slots
                    .slot(wanted)
                    .map_err(|it| Problem::error(DiagnosticKind::Limit, b[*id].span, it))?;
                b[*id].qualifiers.layout.set(Key::Binding, slot);
            }
            conventions::adapt(b, last == Some(at) && self.flipped.contains(&b.stage), caps);
            if at > 0 {
                varyings::match_ends(program, at)?;
            }
        }
        link_stages(program, options, report);
        self.state = FixedState::of(program, &self.any_vertex, caps, options)?;
        Ok(slots)
    }

    /// Turns the reflection of the tree into that of the author's modules.
    pub fn reflect(mut self, reflection: &mut Reflection, plan: &mut Plan) {
        self.state.add_to(plan);
        for mut immediate in self.immediates {
            immediate.uniform = reflection.driver_name(&immediate.uniform).into_owned();
            reflection.immediates.push(immediate);
        }
        let mut restored = Vec::new();
        let attributes = reflection.attributes.iter_mut().map(|it| &mut it.name);
        for name in attributes.chain(reflection.outputs.iter_mut().map(|it| &mut it.name)) {
            restored.extend(
                self.names.remove(name).map(|author| (author.clone(), std::mem::replace(name, author))),
            );
        }
        for block in &mut reflection.blocks {
            if let Some(Buffer { name, size, members }) = self.buffers.remove(&block.name) {
                restored.push((name.clone(), std::mem::replace(&mut block.name, name)));
                (block.size, block.members) = (size, members);
            }
        }
        // One name may be several things. A lookup by name finds the first.
        let renames = Vec::from_iter(
            restored
                .into_iter()
                .rev()
                .map(|(author, own)| (author, reflection.driver_name(&own).into_owned())),
        );
        for (author, driver) in renames {
            if author == driver {
                reflection.renames.remove(&author)
            } else {
                reflection.renames.insert(author, driver)
            };
        }
        // Each stage has its own block for a buffer that several use.
        reflection.blocks.sort_by_key(|block| (block.kind as u8, block.binding));
        reflection.blocks.dedup();
    }
}
