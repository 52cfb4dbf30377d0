//! Rewrites a compute shader's accesses to storage blocks.
//!
//! A load reads a texture that has the buffer's words, and then the invocation's own record or log if it may have stored
//! there. A store goes to the record or the log. Beyond an array, a store is dropped and a load gives zero.

use super::invoke::Ids;
use super::log::{Entries, has_parts};
use super::survey::{Access, InBlock, Kind};
use super::targets::{may_see, offset_in_record, overlap};
use super::{Analysis, function, is_below, set_element, with_number};
use crate::Feature;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::buffers::buffer_places::{Place, decode, length, locate};
use crate::lower::buffers::emulate_storage_buffers::{read, size_of_block, texel};
use crate::plan::{Records, Target, WORD_ENTRY};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Where an invocation keeps its stores to one target.
enum Holder<'t> {
    Record {
        records: &'t Records,
        words: VarId,
        /// The block's word at which the record starts.
        first: VarId,
        /// Takes a word's address and its value.
        store: FunctionId,
    },
    Log {
        entries: Entries,
        has_parts: bool,
    },
}

struct Kept<'t> {
    block: u32,
    ranges: &'t [Range<u32>],
    holder: Holder<'t>,
    is_captured: bool,
}

pub struct Memory<'t> {
    kept: Vec<Kept<'t>>,
    /// For a block, the function that gives a word as the invocation sees it.
    loaders: FxHashMap<u32, FunctionId>,
}

/// The word of a block at `address`, as it was before the dispatch.
fn old_word(b: &mut Builder, cx: &mut Lowering, block: u32, address: ExprId) -> ExprId {
    let again = b.copy(address);
    let position = with_number(b, address, BinaryOp::ShiftRight, 2);
    let (four, component) = (texel(b, cx, block, position), with_number(b, again, BinaryOp::BitAnd, 3));
    b.index(four, component)
}

/// `address - first`, and whether that is within a record of so many words.
fn within_record(b: &mut Builder, address: VarId, first: VarId, words: u32) -> [ExprId; 2] {
    let (address, first, end) = (b.var(address), b.var(first), b.int(words));
    let offset = b.binary(address, BinaryOp::Subtract, first);
    let again = b.copy(offset);
    [offset, is_below(b, again, end)]
}

pub fn to_bits(b: &mut Builder, value: ExprId) -> ExprId {
    match b[value].ty.scalar() {
        Some(Scalar::F32) => b.builtin(Builtin::FloatBitsToUint, &[value]),
        _ => b.cast(value, Scalar::U32),
    }
}

/// Where one access goes.
#[derive(Clone, Copy)]
enum Site {
    /// A constant place in a record, whose offset is from the record's start.
    Own(VarId, Place),
    /// With the test of its indices, if they need one.
    Anywhere(Place, Option<ExprId>),
}

impl<'t> Memory<'t> {
    /// Keeps the stores to the `current` one of `targets`, and those that a load may see.
    pub fn new(
        b: &mut Builder,
        cx: &mut Lowering,
        analysis: &Analysis,
        targets: &'t [Target],
        current: &Target,
    ) -> Result<Self, Problem> {
        if let Some(access) = analysis.accesses.iter().find(|it| it.place.is_some()) {
            cx.choose(Feature::ReadOnlyStorage, access.span)?;
        }
        let mut kept = Vec::new();
        for target in targets {
            let is_captured = target == current;
            let (block, ranges, holder) = match target {
                Target::Records(records) => {
                    (records.block, std::slice::from_ref(&records.words), record(b, records))
                }
                Target::Words { block, ranges, log } | Target::Sums { block, ranges, log }
                    if is_captured || analysis.accesses.iter().any(|it| may_see(it, *block, ranges)) =>
                {
                    let entries = Entries::new(b, log.slots, WORD_ENTRY);
                    (*block, &ranges[..], Holder::Log { entries, has_parts: has_parts(log) })
                }
                _ => continue,
            };
            kept.push(Kept { block, ranges, holder, is_captured });
        }
        Ok(Self { kept, loaders: FxHashMap::default() })
    }

    /// The array that the pass captures, if that is a block's.
    pub fn captured(&self) -> Option<VarId> {
        self.kept.iter().find(|it| it.is_captured).map(|it| match &it.holder {
            Holder::Record { words, .. } => *words,
            Holder::Log { entries, .. } => entries.words,
        })
    }

    /// What each invocation begins with. A record starts with the buffer's words, so those that it doesn't write stay.
    pub fn start(&self, b: &mut Builder, cx: &mut Lowering, analysis: &Analysis, ids: &Ids) -> Block {
        let mut statements = Block::new();
        for kept in &self.kept {
            let (records, words, first) = match &kept.holder {
                Holder::Log { entries, has_parts } => {
                    statements.extend(entries.start(b, cx, *has_parts));
                    continue;
                }
                Holder::Record { records, words, first, .. } => (records, *words, *first),
            };
            let address =
                records.index.times(&records.element_words.into()).plus(&records.words.start.into());
            let is_aligned = address.terms().all(|term| term.1.is_multiple_of(4));
            let address = ids.evaluate(b, &address, &analysis.uniforms);
            statements.push(Stmt::Expr(b.store(first, address)));
            for word in 0..records.record_words() {
                let start = b.var(first);
                let (address, position) = (with_number(b, start, BinaryOp::Add, word), b.int(word));
                let value = if is_aligned {
                    let start = b.var(first);
                    let start = with_number(b, start, BinaryOp::ShiftRight, 2);
                    let position = with_number(b, start, BinaryOp::Add, word / 4);
                    let four = texel(b, cx, kept.block, position);
                    b.part(four, word % 4)
                } else {
                    old_word(b, cx, kept.block, address)
                };
                statements.push(set_element(b, words, position, value));
            }
        }
        statements
    }

    fn loader(&mut self, b: &mut Builder, cx: &mut Lowering, block: u32) -> FunctionId {
        let make = |b: &mut Builder, [address]: [VarId; 1]| {
            let (word, at) = (b.new_local("glfit_word", Type::UINT), b.var(address));
            let mut body = vec![Stmt::Declare(word, Some(old_word(b, cx, block, at)))];
            for kept in self.kept.iter().filter(|it| it.block == block) {
                match &kept.holder {
                    Holder::Log { entries, .. } => body.extend(entries.search(b, address, word)),
                    Holder::Record { records, words, first, .. } => {
                        // A record that is beyond its array has no claim to what is there.
                        let [offset, is_own] = within_record(b, address, *first, records.record_words());
                        let (at, array) = (b.var(address), b.var(*words));
                        let at = with_number(b, at, BinaryOp::Subtract, records.words.start);
                        let end = b.int((records.words.len() as u32).min(1 << 30));
                        let (is_inside, own) = (is_below(b, at, end), b.index(array, offset));
                        let (test, store) =
                            (b.binary(is_own, BinaryOp::LogicalAnd, is_inside), b.store(word, own));
                        body.push(Stmt::If(vec![(test, vec![Stmt::Expr(store)])], Block::new()));
                    }
                }
            }
            body.push(Stmt::Return(Some(b.var(word))));
            body
        };
        let known = self.loaders.get(&block).copied();
        let loader =
            known.unwrap_or_else(|| function(b, "glfit_load", [("address", Type::INT)], Type::UINT, make));
        *self.loaders.entry(block).or_insert(loader)
    }

    /// Where `access` goes, once `steps` have evaluated its indices.
    fn site(
        &self,
        b: &mut Builder,
        cx: &mut Lowering,
        access: &Access,
        steps: &mut Vec<ExprId>,
    ) -> Result<Site, Problem> {
        let InBlock { block, path, ref words, element_words, in_first_element, .. } =
            *access.place.as_ref().expect("it is of a block");
        b.pin(path, steps);
        for kept in &self.kept {
            if let Holder::Record { records, words: own, .. } = kept.holder
                && let Some((start, mut place)) = offset_in_record(access, records).zip(in_first_element)
            {
                place.offset = place.offset + 4 * start - 4 * words.start;
                return Ok(Site::Own(own, place));
            }
        }
        let mut tests = Vec::new();
        for node in Vec::from_iter(b.path(path)) {
            let ExprKind::Index(base, index) = b[node].kind else { continue };
            let end = match b.part_count(b[base].ty) {
                0 => {
                    let (size, zero) = (size_of_block(b, cx, block), b.int(0));
                    let rest = with_number(b, size, BinaryOp::Subtract, 4 * words.start);
                    let rest = b.builtin(Builtin::Max, &[rest, zero]);
                    with_number(b, rest, BinaryOp::Divide, 4 * element_words.unwrap_or(1))
                }
                _ if b.as_integer(index).is_some() => continue,
                length => b.int(length),
            };
            let index = b.copy(index);
            tests.push(is_below(b, index, end));
        }
        let is_inside =
            (!tests.is_empty()).then(|| b.chain(BinaryOp::LogicalAnd, tests)).map(|it| b.share(it, steps));
        let id = b.types.block(b[access.variable].ty).expect("a buffer variable is a block");
        let members = BlockLayout::of(id, &b[access.variable].qualifiers.layout, b.types)?;
        Ok(Site::Anywhere(locate(b, access.variable, &members, path, steps)?, is_inside))
    }

    fn load(
        &mut self,
        b: &mut Builder,
        cx: &mut Lowering,
        access: &Access,
        block: u32,
        site: Site,
    ) -> ExprId {
        let (place, is_inside) = match site {
            Site::Own(words, place) => {
                return place
                    .load(b, &mut |b, place| decode(b, place, &mut |b, it| b.part_of(words, it.offset / 4)));
            }
            Site::Anywhere(place, is_inside) => (place, is_inside),
        };
        let loader = self
            .kept
            .iter()
            .any(|it| may_see(access, it.block, it.ranges))
            .then(|| self.loader(b, cx, block));
        place.load(b, &mut |b, place| {
            let value = match loader {
                None => read(b, cx, block, place),
                Some(loader) => decode(b, place, &mut |b, place| {
                    let address = place.position(b, 4, None);
                    b.call(loader, &[address])
                }),
            };
            is_inside.map_or(value, |test| {
                let (test, zero) = (b.copy(test), b.zero(place.ty));
                b.select(test, value, zero)
            })
        })
    }

    /// Adds the `steps` that store `value`, which may be copied.
    fn store(&self, b: &mut Builder, own: &InBlock, site: Site, value: ExprId, steps: &mut Vec<ExprId>) {
        let is_there =
            |it: &&Kept| it.block == own.block && it.ranges.iter().any(|it| overlap(it, &own.words));
        let function = match self.kept.iter().find(is_there).map(|it| &it.holder) {
            Some(Holder::Record { store, .. }) => *store,
            Some(Holder::Log { entries, .. }) => entries.append,
            // Another pass sees to it.
            None => return,
        };
        let mut write = |b: &mut Builder, place: Place, scalar: ExprId| {
            let bits = to_bits(b, scalar);
            steps.push(match site {
                Site::Own(words, _) => {
                    let word = b.part_of(words, place.offset / 4);
                    b.assign(word, bits)
                }
                Site::Anywhere(_, is_inside) => {
                    let (address, nowhere) = (place.position(b, 4, None), b.int(-1));
                    let test = is_inside.map(|it| b.copy(it));
                    let address = test.map_or(address, |test| b.select(test, address, nowhere));
                    b.call(function, &[address, bits])
                }
            });
        };
        let (Site::Own(_, place) | Site::Anywhere(place, _)) = site;
        let Some(swizzle) = own.swizzle else { return place.store(b, value, &mut write) };
        for (component, position) in swizzle.components().iter().zip(0..) {
            let whole = b.copy(value);
            let scalar = b.part(whole, position);
            place.part(b, (*component).into()).store(b, scalar, &mut write);
        }
    }

    /// What takes the place of `access`.
    pub fn rewrite(
        &mut self,
        b: &mut Builder,
        cx: &mut Lowering,
        access: &Access,
    ) -> Result<ExprId, Problem> {
        let (own, mut steps) = (access.place.as_ref().expect("it is of a block"), Vec::new());
        let site = self.site(b, cx, access, &mut steps)?;
        let (op, operand, gives_old) = match (access.kind, b[access.expression].kind) {
            (Kind::Size, _) => {
                let (Site::Own(_, place) | Site::Anywhere(place, _)) = site;
                let size = size_of_block(b, cx, own.block);
                return Ok(length(b, place, size));
            }
            (Kind::Load, _) => {
                let value = self.load(b, cx, access, own.block, site);
                return Ok(b.after(steps, value));
            }
            (_, ExprKind::Assign(op, _, operand)) => (op, operand, false),
            (_, ExprKind::Builtin(_, args)) => (None, b[args][1], false),
            (_, ExprKind::Unary(op, target)) => {
                let one = b.number(1, b[target].ty.scalar().expect("it is a number"));
                let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
                (Some(if rises { BinaryOp::Add } else { BinaryOp::Subtract }), one, op.is_postfix())
            }
            _ => unreachable!("nothing else writes"),
        };
        let mut value = b.share(operand, &mut steps);
        let mut result = value;
        if let Some(op) = op {
            let whole = self.load(b, cx, access, own.block, site);
            let old = own.swizzle.map_or(whole, |picked| b.pick(whole, picked));
            let old = b.share(old, &mut steps);
            let again = b.copy(old);
            let new = b.binary(again, op, value);
            value = b.share(new, &mut steps);
            result = if gives_old { old } else { value };
        }
        self.store(b, own, site, value, &mut steps);
        Ok(b.after(steps, result))
    }
}

fn record<'t>(b: &mut Builder, records: &'t Records) -> Holder<'t> {
    let ty = b.types.array(Type::UINT, records.record_words());
    let words = b.new_global("glfit_record", ty, Storage::Private);
    let first = b.new_global("glfit_record_start", Type::INT, Storage::Private);
    let parameters = [("address", Type::INT), ("value", Type::UINT)];
    let store = function(b, "glfit_store", parameters, Type::Void, |b, [address, value]| {
        let ([offset, is_own], value) =
            (within_record(b, address, first, records.record_words()), b.var(value));
        let (at, zero) = (b.var(address), b.int(0));
        let is_kept = b.binary(at, BinaryOp::GreaterEqual, zero);
        let test = b.binary(is_kept, BinaryOp::LogicalAnd, is_own);
        vec![Stmt::If(vec![(test, vec![set_element(b, words, offset, value)])], Block::new())]
    });
    Holder::Record { records, words, first, store }
}
