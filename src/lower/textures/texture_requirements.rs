//! Ties a sampler in the code to what the runtime knows of the texture behind it.
//!
//! Samplers can't be computed, only picked out of uniforms and passed to functions, so the uniforms
//! that each may be are known. The plan asks the runtime for a fact about each of those, which it
//! puts in one array. A sampler's place there is a literal where it can be only one uniform.
//! Otherwise it is computed from the indices that picked the sampler, and a function that takes the
//! sampler takes its place as a further parameter.

use super::texture_call::TextureCall;
use crate::Feature;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{TextureFact, TextureUse, UnitKind};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// The most samplers in one uniform. No driver has as many units.
const MOST_SAMPLERS: u32 = 1024;
const TEXTURE_EXTERNAL_OES: u32 = 0x8D65;

/// A uniform, and a position among the samplers and images in it.
type Leaf = (VarId, u32);

/// The number of samplers and images in a `ty`.
fn count(types: &Types, ty: Type) -> u32 {
    match types.as_array(ty) {
        _ if !types.contents(ty).opaque => 0,
        Some(array) => count(types, array.element).saturating_mul(array.length.unwrap_or(1)),
        None if ty.is_opaque() => 1,
        None => types.members(ty).iter().fold(0, |sum, member| sum.saturating_add(count(types, member.ty))),
    }
}

/// As GL names it, such as `lights[1].map`.
fn name_of(b: &Builder, (uniform, mut position): Leaf) -> String {
    let (mut name, mut ty) = (b.names[b[uniform].name].to_owned(), b[uniform].ty);
    while !ty.is_opaque() {
        if let Some(array) = b.types.as_array(ty) {
            let stride = count(b.types, array.element);
            name += &format!("[{}]", position / stride);
            (ty, position) = (array.element, position % stride);
            continue;
        }
        for member in b.types.members(ty) {
            let Some(rest) = position.checked_sub(count(b.types, member.ty)) else {
                name.extend([".", &b.names[member.name]]);
                ty = member.ty;
                break;
            };
            position = rest;
        }
    }
    name
}

/// The way from a variable to a part of it that holds samplers, counted in samplers.
struct Path {
    root: VarId,
    fixed: u32,
    /// Each index that is no literal, with its stride and its array's length.
    indices: Vec<(ExprId, u32, u32)>,
}

impl Path {
    fn of(b: &Builder, id: ExprId) -> Result<Self, Problem> {
        let root = b.root(id).ok_or_else(|| {
            Problem::error(crate::DiagnosticKind::Unsupported, b[id].span, "name this sampler directly")
        })?;
        if count(b.types, b[root].ty) > MOST_SAMPLERS {
            return Err(Problem::limit(b[root].span, "the number of samplers in a uniform", MOST_SAMPLERS));
        }
        let mut path = Self { root, fixed: 0, indices: Vec::new() };
        for node in b.path(id) {
            match b[node].kind {
                ExprKind::Member(base, position) => {
                    let before = &b.types.members(b[base].ty)[..position as usize];
                    path.fixed += before.iter().map(|member| count(b.types, member.ty)).sum::<u32>();
                }
                ExprKind::Index(base, index) => {
                    let (stride, length) = (count(b.types, b[node].ty), b.part_count(b[base].ty).max(1));
                    match b.as_integer(index) {
                        Some(at) => path.fixed += stride * at.clamp(0, (length - 1).into()) as u32,
                        None => path.indices.push((index, stride, length)),
                    }
                }
                _ => {}
            }
        }
        Ok(path)
    }
}

/// How a stage's samplers pass through its functions.
pub struct Flow {
    /// What each parameter may be given: the first leaf of each argument.
    given: FxHashMap<VarId, BTreeSet<Leaf>>,
    /// Each parameter's function, and each call with the argument for it.
    sites: FxHashMap<VarId, (FunctionId, Vec<(ExprId, ExprId)>)>,
}

/// The array that holds one fact.
#[derive(Default)]
struct Table {
    /// Where each uniform's samplers start.
    starts: BTreeMap<VarId, u32>,
    /// Each parameter that needs its place, with the parameter that will have it.
    places: Vec<(VarId, VarId)>,
}

impl Flow {
    pub fn new(b: &Builder) -> Result<Self, Problem> {
        let mut flow = Self { given: FxHashMap::default(), sites: FxHashMap::default() };
        let callees_first = b.call_order(b.function_ids()).expect("a linked stage has no recursion");
        for body in callees_first.into_iter().rev().filter_map(|function| b[function].body.as_ref()) {
            for call in b.expressions_in(body) {
                let ExprKind::Call(callee, args) = b[call].kind else { continue };
                for (&parameter, &argument) in b[callee].parameters.iter().zip(&b[args]) {
                    if b.types.contents(b[parameter].ty).opaque {
                        let leaves = flow.leaves(b, &Path::of(b, argument)?);
                        flow.given.entry(parameter).or_default().extend(leaves);
                        flow.sites.entry(parameter).or_insert((callee, Vec::new())).1.push((call, argument));
                    }
                }
            }
        }
        Ok(flow)
    }

    /// The leaves at which `path` may start.
    fn leaves(&self, b: &Builder, path: &Path) -> BTreeSet<Leaf> {
        let mut leaves = match b[path.root].storage {
            Storage::Parameter(_) => self.given.get(&path.root).cloned().unwrap_or_default(),
            _ => BTreeSet::from([(path.root, 0)]),
        };
        for (stride, length) in path.indices.iter().map(|index| (index.1, index.2)) {
            let spread = |(uniform, at): Leaf| (0..length).map(move |index| (uniform, at + index * stride));
            leaves = leaves.into_iter().flat_map(spread).collect();
        }
        leaves.into_iter().map(|(uniform, at)| (uniform, at + path.fixed)).collect()
    }

    /// The author's names for the samplers that `call` may be given.
    pub fn names(&self, b: &Builder, call: &TextureCall) -> Result<Vec<String>, Problem> {
        Ok(self.leaves(b, &Path::of(b, call.operands[0])?).into_iter().map(|leaf| name_of(b, leaf)).collect())
    }

    /// Has the runtime refuse a draw unless `fact` holds of the texture that `call` samples.
    pub fn demand(&self, b: &Builder, cx: &mut Lowering, fact: TextureFact, call: &TextureCall) -> Lowered {
        for leaf in self.leaves(b, &Path::of(b, call.operands[0])?) {
            record(b, cx, call, leaf, fact, None);
        }
        Ok(())
    }

    /// For each of `calls`, a `vec4` that holds `fact` once the call's arguments have been evaluated.
    pub fn read(
        &self,
        b: &mut Builder,
        cx: &mut Lowering,
        fact: TextureFact,
        calls: &[&TextureCall],
    ) -> Result<Vec<ExprId>, Problem> {
        let Some(first) = calls.first() else { return Ok(Vec::new()) };
        let stem = format!("glfit_{}_{fact:?}", b.stage.extension()).to_lowercase();
        let (name, mut table, mut length) = (b.names.fresh(&stem), Table::default(), 0);
        for call in calls {
            for leaf @ (uniform, position) in self.leaves(b, &Path::of(b, call.operands[0])?) {
                let start = *table.starts.entry(uniform).or_insert(length);
                length = length.max(start + count(b.types, b[uniform].ty));
                record(b, cx, call, leaf, fact, Some(format!("{}[{}]", &b.names[name], start + position)));
            }
        }
        let ty = b.types.array(Type::VEC4, length.max(1));
        let array = Variable::new(name, ty, Storage::Uniform, b[first.id].span);
        let array = b.add_global(Variable { origin: Origin::Helper, ..array });
        let mut values = Vec::new();
        for call in calls {
            let (place, array) = (self.place(b, &mut table, call.id, call.operands[0])?, b.var(array));
            values.push(b.index(array, place));
        }
        let mut next = 0;
        while let Some(&(parameter, place)) = table.places.get(next) {
            let (function, sites) = &self.sites[&parameter];
            b[*function].parameters.push(place);
            for &(call, argument) in sites {
                let place = self.place(b, &mut table, call, argument)?;
                let ExprKind::Call(_, args) = b[call].kind else { unreachable!("a site is a call") };
                let operands = [&b[args], &[place]].concat();
                b[call].kind = ExprKind::Call(*function, b.args(&operands));
            }
            next += 1;
        }
        Ok(values)
    }

    /// The place in `table` of `argument`, for use after all the arguments of `call`.
    fn place(
        &self,
        b: &mut Builder,
        table: &mut Table,
        call: ExprId,
        argument: ExprId,
    ) -> Result<ExprId, Problem> {
        b.span = b[argument].span;
        let path = Path::of(b, argument)?;
        let leaves = self.leaves(b, &path);
        if leaves.len() <= 1 {
            return Ok(b.int(leaves.first().map_or(0, |(uniform, at)| table.starts[uniform] + at)));
        }
        let mut terms = vec![b.int(table.starts.get(&path.root).unwrap_or(&0) + path.fixed)];
        if !table.starts.contains_key(&path.root) {
            let known = table.places.iter().find(|pair| pair.0 == path.root).map(|pair| pair.1);
            let place = known.unwrap_or_else(|| {
                let place = b.new_local("glfit_place", Type::INT);
                b[place].storage = Storage::Parameter(Direction::In);
                table.places.push((path.root, place));
                place
            });
            terms.push(b.var(place));
        }
        for (index, stride, _) in path.indices {
            // A copy of a call would escape the pass that is about to replace it.
            let has_calls = b.subtree(index).iter().any(|id| matches!(b[*id].kind, ExprKind::Builtin(..)));
            let value = if has_calls || b.has_effects(call) {
                let kept = b.temporary(b[index].ty);
                b.rewrite(index, |b, index| b.store(kept, index));
                b.var(kept)
            } else {
                b.copy(index)
            };
            let (value, stride) = (b.cast(value, Scalar::I32), b.int(stride));
            terms.push(b.binary(value, BinaryOp::Multiply, stride));
        }
        Ok(b.chain(BinaryOp::Add, terms))
    }
}

fn record(
    b: &Builder,
    cx: &mut Lowering,
    call: &TextureCall,
    leaf: Leaf,
    fact: TextureFact,
    uniform: Option<String>,
) {
    let is_image = matches!(b[call.operands[0]].ty, Type::Image(_));
    let entry = TextureUse {
        sampler: name_of(b, leaf),
        kind: if is_image { UnitKind::Image } else { UnitKind::Texture },
        target: target(call.texture, cx),
        fact,
        feature: call.feature,
        uniform,
    };
    if !cx.plan.textures.contains(&entry) {
        cx.plan.textures.push(entry);
        cx.plan.add_step(crate::plan::Step::TextureInfo);
    }
}

/// Where the app binds such a texture: as a 2D one, if the context lacks its own shape.
fn target(texture: Texture, cx: &Lowering) -> u32 {
    let [single, array] = match texture.dim {
        Dim::D1 if cx.caps.has(Feature::Texture1d) => [glow::TEXTURE_1D, glow::TEXTURE_1D_ARRAY],
        Dim::Rect if cx.caps.has(Feature::TextureRectangle) => [glow::TEXTURE_RECTANGLE; 2],
        Dim::D1 | Dim::D2 | Dim::Rect => [glow::TEXTURE_2D, glow::TEXTURE_2D_ARRAY],
        Dim::D3 => [glow::TEXTURE_3D; 2],
        Dim::Cube => [glow::TEXTURE_CUBE_MAP, glow::TEXTURE_CUBE_MAP_ARRAY],
        Dim::Buffer => [glow::TEXTURE_BUFFER; 2],
        Dim::Multisample => [glow::TEXTURE_2D_MULTISAMPLE, glow::TEXTURE_2D_MULTISAMPLE_ARRAY],
        Dim::External => [TEXTURE_EXTERNAL_OES; 2],
    };
    if texture.arrayed { array } else { single }
}
