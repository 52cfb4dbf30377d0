//! Arrays and structs, interned so that types compare by value.

use super::layout::{Extent, Packing};
use super::{Name, Names, Qualifiers, Scalar, Span, Type, ValueType};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StructId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    pub element: Type,
    /// `None` while it is undecided, and for a storage buffer's run-time length.
    pub length: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StructKind {
    Plain,
    /// Declared without a name, and given one.
    Anonymous,
    Block,
    /// The type of a built-in uniform, which the driver declares.
    Builtin,
}

#[derive(Clone, Debug)]
pub struct Struct {
    pub name: Name,
    pub kind: StructKind,
    pub members: Vec<Member>,
    pub span: Span,
}

/// What a struct holds at any depth, worked out once so that no question walks a type.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    /// The number of scalars and opaque values.
    pub components: u64,
    /// The levels of structs and arrays.
    pub depth: usize,
    /// The members, with theirs.
    pub members: usize,
    pub array: bool,
    pub unsized_array: bool,
    pub opaque: bool,
    pub boolean: bool,
    /// Whether it holds something that can't be interpolated: an integer or a double.
    pub flat: bool,
}

/// The arrays and structs of one program, shared by its stages.
#[derive(Default)]
pub struct Types {
    arrays: Vec<Array>,
    array_ids: FxHashMap<Array, ArrayId>,
    structs: Vec<(Struct, Contents)>,
    /// The structs that have been laid out, since one may stand many times inside another.
    pub(super) extents: RefCell<FxHashMap<(StructId, Packing), Extent>>,
}

impl Types {
    pub fn array(&mut self, element: Type, length: impl Into<Option<u32>>) -> Type {
        if element == Type::Error {
            return element;
        }
        let array = Array { element, length: length.into() };
        Type::Array(*self.array_ids.entry(array).or_insert_with(|| {
            self.arrays.push(array);
            ArrayId(self.arrays.len() as u32 - 1)
        }))
    }

    /// Whether any type so far is an array of arrays.
    pub fn has_nested_arrays(&self) -> bool {
        self.arrays.iter().any(|array| array.element.is_array())
    }

    /// Adds a struct. Its members' types must not change afterwards: make another struct.
    pub fn add_struct(&mut self, declaration: Struct) -> StructId {
        let contents = declaration.members.iter().map(|member| self.contents(member.ty)).fold(
            Contents::default(),
            |a, b| Contents {
                components: a.components.saturating_add(b.components),
                depth: a.depth.max(b.depth + 1),
                members: a.members + b.members + 1,
                array: a.array || b.array,
                unsized_array: a.unsized_array || b.unsized_array,
                opaque: a.opaque || b.opaque,
                boolean: a.boolean || b.boolean,
                flat: a.flat || b.flat,
            },
        );
        self.structs.push((declaration, contents));
        StructId(self.structs.len() as u32 - 1)
    }

    pub fn struct_ids(&self) -> impl Iterator<Item = StructId> + use<> {
        (0..self.structs.len() as u32).map(StructId)
    }

    pub fn as_array(&self, ty: Type) -> Option<Array> {
        if let Type::Array(id) = ty { Some(self[id]) } else { None }
    }

    /// The members of a struct or block; none for any other type.
    pub fn members(&self, ty: Type) -> &[Member] {
        if let Type::Struct(id) = ty { &self[id].members } else { &[] }
    }

    /// The type with every level of array taken off.
    pub fn base(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self[id].element;
        }
        ty
    }

    /// `ty` with `base` in the place of its own [`base`](Self::base).
    pub fn with_base(&mut self, ty: Type, base: Type) -> Type {
        self.as_array(ty).map_or(base, |array| {
            let element = self.with_base(array.element, base);
            self.array(element, array.length)
        })
    }

    /// The block that `ty` is, or is an array of.
    pub fn block(&self, ty: Type) -> Option<StructId> {
        match self.base(ty) {
            Type::Struct(id) if self[id].kind == StructKind::Block => Some(id),
            _ => None,
        }
    }

    /// What indexing gives, and how many of those there are, for an array, matrix or vector.
    pub fn indexed(&self, ty: Type) -> Option<Array> {
        let (element, length) = match ty {
            Type::Array(id) => return Some(self[id]),
            Type::Value(ValueType { scalar, columns: columns @ 2.., rows }) => {
                (Type::vector(scalar, rows), columns)
            }
            Type::Value(ValueType { scalar, rows: rows @ 2.., .. }) => (Type::vector(scalar, 1), rows),
            _ => return None,
        };
        Some(Array { element, length: Some(length.into()) })
    }

    #[inline]
    pub fn contents(&self, ty: Type) -> Contents {
        match ty {
            Type::Struct(id) => self.structs[id.0 as usize].1,
            Type::Array(id) => self.array_contents(id),
            Type::Value(ValueType { scalar, columns, rows }) => Contents {
                components: (columns * rows).into(),
                boolean: scalar == Scalar::Bool,
                flat: scalar.is_integer() || scalar == Scalar::F64,
                ..Contents::default()
            },
            _ => Contents { components: 1, opaque: ty.is_opaque(), ..Contents::default() },
        }
    }

    #[inline(never)]
    fn array_contents(&self, id: ArrayId) -> Contents {
        let (inner, length) = (self.contents(self[id].element), self[id].length);
        Contents {
            components: inner.components.saturating_mul(length.unwrap_or(1).into()),
            depth: inner.depth + 1,
            array: true,
            unsized_array: inner.unsized_array || length.is_none(),
            ..inner
        }
    }

    /// Whether `test` holds for `ty` or for a type anywhere inside it.
    #[inline(always)]
    pub fn holds(&self, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        test(ty) || (matches!(ty, Type::Array(_) | Type::Struct(_)) && self.has_part(ty, test))
    }

    fn has_part(&self, ty: Type, test: &impl Fn(Type) -> bool) -> bool {
        self.as_array(ty).is_some_and(|array| self.holds(array.element, test))
            || self.members(ty).iter().any(|member| self.holds(member.ty, test))
    }

    /// The type as a message names it.
    pub fn describe(&self, ty: Type, names: &Names) -> String {
        let mut text = match self.base(ty) {
            Type::Struct(id) => names[self[id].name].to_owned(),
            base => base.keyword(),
        };
        for array in std::iter::successors(self.as_array(ty), |array| self.as_array(array.element)) {
            text += &array.length.map_or("[]".to_owned(), |length| format!("[{length}]"));
        }
        text
    }
}

impl Index<ArrayId> for Types {
    type Output = Array;
    fn index(&self, id: ArrayId) -> &Array {
        &self.arrays[id.0 as usize]
    }
}

impl Index<StructId> for Types {
    type Output = Struct;
    fn index(&self, id: StructId) -> &Struct {
        &self.structs[id.0 as usize].0
    }
}

impl IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id.0 as usize].0
    }
}
