//! Sets of table rows, small enough to copy and quick enough to ask once per expression.

use std::fmt;
use std::marker::PhantomData;

/// An enum that names the rows of a table.
pub trait Row: Copy + 'static {
    /// Every row, in the table's order.
    const ROWS: &'static [Self];
    /// The row's position in [`Row::ROWS`].
    fn index(self) -> usize;
}

/// A set of up to 256 rows of one table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct EnumSet<T>([u64; 4], PhantomData<T>);

impl<T> Default for EnumSet<T> {
    fn default() -> Self {
        Self([0; 4], PhantomData)
    }
}

impl<T: Row> EnumSet<T> {
    /// Adds a row.
    pub fn insert(&mut self, row: T) {
        const { assert!(T::ROWS.len() <= 256) };
        self.0[row.index() / 64] |= 1 << (row.index() % 64);
    }

    /// Takes a row out.
    pub fn remove(&mut self, row: T) {
        self.0[row.index() / 64] &= !(1 << (row.index() % 64));
    }

    /// Whether the row is in the set.
    pub fn contains(&self, row: T) -> bool {
        self.0[row.index() / 64] & (1 << (row.index() % 64)) != 0
    }

    /// Whether the set has no rows.
    pub fn is_empty(&self) -> bool {
        self.0 == [0; 4]
    }

    /// The rows, in the table's order.
    pub fn iter(&self) -> impl Iterator<Item = T> + use<T> {
        let words = self.0;
        (0..words.len()).flat_map(move |word| {
            let mut bits = words[word];
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(T::ROWS[word * 64 + bit])
            })
        })
    }
}

impl<T: Row> Extend<T> for EnumSet<T> {
    fn extend<I: IntoIterator<Item = T>>(&mut self, rows: I) {
        rows.into_iter().for_each(|row| self.insert(row));
    }
}

impl<T: Row> FromIterator<T> for EnumSet<T> {
    fn from_iter<I: IntoIterator<Item = T>>(rows: I) -> Self {
        let mut set = Self::default();
        set.extend(rows);
        set
    }
}

impl<T: Row + fmt::Debug> fmt::Debug for EnumSet<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// Gives a table's enum `ALL`, `name`, `from_name`, [`Row`], `Display`, and serde by name.
macro_rules! named_rows {
    ($table:ident, $what:literal: $($row:ident $name:literal)*) => {
        impl $table {
            #[doc = concat!("Every ", $what, ", in the table's order.")]
            pub const ALL: &'static [Self] = &[$(Self::$row),*];

            #[doc = concat!("The ", $what, "'s name, as users write it.")]
            pub const fn name(self) -> &'static str {
                const NAMES: &[&str] = &[$($name),*];
                NAMES[self as usize]
            }

            #[doc = concat!("The ", $what, " with exactly this name.")]
            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$row),)*
                    _ => None,
                }
            }
        }

        impl $crate::enum_set::Row for $table {
            const ROWS: &'static [Self] = Self::ALL;
            fn index(self) -> usize {
                self as usize
            }
        }

        impl std::fmt::Display for $table {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl serde::Serialize for $table {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $table {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let name = String::deserialize(from)?;
                Self::from_name(&name)
                    .ok_or_else(|| serde::de::Error::custom(format!("unknown {} `{name}`", $what)))
            }
        }
    };
}
pub(crate) use named_rows;
