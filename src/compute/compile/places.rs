//! What an expression names: a value, some variables, or memory.

use super::number::Number;
use super::pointers::Pointer;
use super::{Compiled, Compiler, MOST_PRIVATE, Numbers, too_much_private};
use crate::compute::code::{Coherence, Op, Space};
use crate::glsl::*;

/// The most scalars in a variable that is kept in registers.
pub const MOST_IN_REGISTERS: u64 = 256;

#[derive(Clone)]
pub struct Place<'a> {
    pub ty: Type,
    pub home: Home<'a>,
}

#[derive(Clone)]
pub enum Home<'a> {
    Values(Numbers<'a>),
    /// Numbers whose words are variables. After an index that isn't constant there are several, each with the condition
    /// under which it is meant.
    Variables(Vec<(Number<'a>, Numbers<'a>)>),
    Memory(Pointer<'a>),
}

impl<'a> Compiler<'a> {
    /// A new `ty` in registers, with no value.
    pub(super) fn variables(&self, ty: Type) -> Place<'a> {
        let numbers = self.zeros(ty).into_iter().map(|zero| zero.map_words(|_| self.e.variable()));
        Place { ty, home: Home::Variables(vec![(self.e.boolean(true), numbers.collect())]) }
    }

    /// Makes room for a local, a parameter or a private global. It starts at `value`, or at zero.
    pub(super) fn declare(&mut self, id: VarId, value: Option<Numbers<'a>>) -> Compiled<Place<'a>> {
        let (Variable { name, ty, span, .. }, words) =
            (&self.shader[id], self.tight_words(self.shader[id].ty));
        let place = if self.is_indexed[id.index()] || self.types.contents(*ty).components > MOST_IN_REGISTERS
        {
            let pointer = Pointer::new(Space::Private, self.private_words, &self.names[*name]);
            self.private_words += words;
            self.code.private_words = self.code.private_words.max(self.private_words);
            if 4 * u64::from(self.private_words) > MOST_PRIVATE {
                return Err(too_much_private(*span));
            }
            Place { ty: *ty, home: Home::Memory(pointer) }
        } else {
            self.variables(*ty)
        };
        let first = if let Home::Memory(pointer) = place.home { pointer.private_word() } else { None };
        let is_zero = |it: &Number| [it.low, it.high].iter().all(|word| self.e.as_constant(*word) == Some(0));
        match (value.filter(|value| !value.iter().all(is_zero)), first) {
            (None, Some(first)) => drop(self.e.run(Op::Clear { first, count: words }, &[], 0)),
            (value, _) => self.store(&place, &value.unwrap_or_else(|| self.zeros(*ty)))?,
        }
        self.places.insert(id, place.clone());
        self.frame.locals.push(id);
        Ok(place)
    }

    fn variable(&mut self, id: VarId) -> Compiled<Place<'a>> {
        match self.places.get(&id) {
            Some(place) => Ok(place.clone()),
            None if self.shader[id].value.is_some() => Ok(self.declare_constant(id)),
            // Its declaration is in a case of a `switch` that is never taken.
            None => self.declare(id, None),
        }
    }

    /// Evaluates the indices in `id`, and whatever it is a part of that is no variable.
    pub(super) fn place(&mut self, id: ExprId) -> Compiled<Place<'a>> {
        let mut path = Vec::from_iter(self.shader.path(id));
        let root = path.pop().expect("a path has its own start");
        let mut place = match self.shader[root].kind {
            ExprKind::Variable(variable) => self.variable(variable)?,
            _ => Place { ty: self.shader[root].ty, home: Home::Values(self.value(root)?) },
        };
        for part in path.into_iter().rev() {
            self.spend(if let Home::Values(numbers) = &place.home { numbers.len() } else { 1 })?;
            let Expr { kind, ty, .. } = self.shader[part];
            let size = |ty| self.types.contents(ty).components as usize;
            let home = match (kind, place.home) {
                (ExprKind::Index(_, index), home) => {
                    let (size, index) = (size(ty), self.value(index)?[0].convert(Scalar::U32));
                    let count = self.types.indexed(place.ty).and_then(|array| array.length).unwrap_or(0);
                    if !matches!(home, Home::Memory(_))
                        && self.e.as_constant(index.low).is_none_or(|at| at >= count)
                    {
                        let site = self.site(self.root_name(root), Coherence::None);
                        self.e.run(Op::Index { count, site }, &[index.low], 0);
                    }
                    self.index(home, place.ty, size, index)
                }
                (ExprKind::Member(_, position), Home::Memory(pointer)) => {
                    Home::Memory(self.members(pointer, place.ty)?[position as usize])
                }
                (ExprKind::Member(_, position), home) => {
                    let before = &self.types.members(place.ty)[..position as usize];
                    let first = before.iter().map(|member| size(member.ty)).sum();
                    home.pick(|all| all[first..first + size(ty)].to_vec())
                }
                (ExprKind::Swizzle(_, swizzle), Home::Memory(pointer)) => {
                    Home::Memory(pointer.swizzled(swizzle))
                }
                (ExprKind::Swizzle(_, swizzle), home) => {
                    home.pick(|all| swizzle.components().iter().map(|at| all[usize::from(*at)]).collect())
                }
                _ => unreachable!("a path has only indices, members and swizzles"),
            };
            place = Place { ty, home };
        }
        Ok(place)
    }

    /// The element, of `size` scalars, at `index` in a `whole`.
    fn index(&self, home: Home<'a>, whole: Type, size: usize, index: Number<'a>) -> Home<'a> {
        let e = self.e;
        let candidates = |all: &[Number<'a>]| -> Vec<(Number<'a>, Numbers<'a>)> {
            match e.as_constant(index.low) {
                Some(at) => {
                    Vec::from_iter(all.chunks(size).nth(at as usize).map(|it| (e.boolean(true), it.to_vec())))
                }
                None => (0..)
                    .zip(all.chunks(size))
                    .map(|(at, it)| (index.equal(e.uint(at)), it.to_vec()))
                    .collect(),
            }
        };
        match home {
            Home::Memory(pointer) => Home::Memory(self.element(pointer, whole, index)),
            Home::Values(all) => {
                // Out of range, a number is zero, and an opaque value is no resource's index.
                let is_opaque = self.types.base(whole).is_opaque();
                let outside =
                    all[..size].iter().map(|it| if is_opaque { !it.like(0.0) } else { it.like(0.0) });
                Home::Values(choose(candidates(&all), outside.collect()))
            }
            Home::Variables(choices) => {
                let narrow = |(outer, all): &(Number<'a>, Numbers<'a>)| {
                    Vec::from_iter(candidates(all).into_iter().map(|(inner, part)| (*outer & inner, part)))
                };
                Home::Variables(choices.iter().flat_map(narrow).collect())
            }
        }
    }

    pub(super) fn load(&mut self, place: &Place<'a>) -> Compiled<Numbers<'a>> {
        match &place.home {
            Home::Values(numbers) => Ok(numbers.clone()),
            Home::Variables(choices) => {
                let get =
                    |all: &Numbers<'a>| all.iter().map(|it| it.map_words(|word| self.e.get(word))).collect();
                Ok(choose(
                    choices.iter().map(|(condition, all)| (*condition, get(all))),
                    self.zeros(place.ty),
                ))
            }
            Home::Memory(pointer) => self.read(*pointer, place.ty),
        }
    }

    pub(super) fn store(&mut self, place: &Place<'a>, numbers: &[Number<'a>]) -> Compiled<()> {
        let choices = match &place.home {
            Home::Values(_) => return self.unsupported("an assignment to this"),
            Home::Variables(choices) => choices,
            Home::Memory(pointer) => return self.write(*pointer, place.ty, numbers),
        };
        for (condition, variables) in choices {
            for (variable, &number) in variables.iter().zip(numbers) {
                let number = match self.e.as_constant(condition.low) {
                    Some(1..) => number,
                    _ => condition.select(number, variable.map_words(|word| self.e.get(word))),
                };
                variable.zip_words(number, |variable, word| {
                    self.e.set(variable, word);
                    variable
                });
            }
        }
        Ok(())
    }

    /// Gives up what is known of the value of `variable`.
    pub(super) fn forget(&self, variable: VarId) {
        if let Some(Place { home: Home::Variables(choices), .. }) = self.places.get(&variable) {
            for number in &choices[0].1 {
                number.map_words(|word| {
                    self.e.forget(word);
                    word
                });
            }
        }
    }
}

/// The last value whose condition holds, or else `otherwise`.
pub fn choose<'a>(
    choices: impl IntoIterator<Item = (Number<'a>, Numbers<'a>)>,
    otherwise: Numbers<'a>,
) -> Numbers<'a> {
    choices.into_iter().fold(otherwise, |rest, (condition, value)| {
        value.into_iter().zip(rest).map(|(yes, no)| condition.select(yes, no)).collect()
    })
}

impl<'a> Home<'a> {
    /// Some of the scalars of what isn't in memory.
    fn pick(self, pick: impl Fn(&[Number<'a>]) -> Numbers<'a>) -> Self {
        match self {
            Self::Values(all) => Self::Values(pick(&all)),
            Self::Variables(choices) => {
                Self::Variables(choices.iter().map(|(it, all)| (*it, pick(all))).collect())
            }
            Self::Memory(_) => self,
        }
    }
}
