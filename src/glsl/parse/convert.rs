//! Implicit conversions, which the tree spells out, and what may be written to.

use super::*;
use crate::caps::{Extension::*, NEVER};

const TO_FLOAT: Availability = Availability::new(120, NEVER, &[ExtShaderImplicitConversions]);
const TO_UNSIGNED: Availability =
    Availability::new(400, NEVER, &[ArbGpuShader5, MesaShaderIntegerFunctions, ExtShaderImplicitConversions]);

/// One implicit conversion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Conversion {
    /// Overloading prefers the lower. 0 is no conversion at all.
    pub cost: u8,
    /// Whether the dialect lacks it, so that only leniency allows it.
    pub sloppy: bool,
}

impl Parser<'_, '_> {
    pub(super) fn conversion(&self, from: Type, to: Type) -> Option<Conversion> {
        if from == to {
            return Some(Conversion { cost: 0, sloppy: false });
        }
        let (a, b) = (from.scalar()?, to.scalar()?);
        let is_known = || to.features().all(|feature| self.dialect.has_feature(feature));
        if from.with_scalar(b) != to || (self.borrowing == Borrowing::Nothing && !is_known()) {
            return None;
        }
        let cost = match (a.is_integer(), b.is_integer()) {
            _ if a == Scalar::Bool || b == Scalar::Bool || a.bits() > b.bits() => return None,
            (false, true) => return None,
            (true, true) if a.bits() == b.bits() && a.is_unsigned() => return None,
            (true, true) if a.bits() == b.bits() => 2,
            (true, true) | (false, false) => 1,
            (true, false) => 2 + u8::from(b == Scalar::F64),
        };
        let sloppy = match b {
            Scalar::F32 if a.bits() == 32 => !self.dialect.has(&TO_FLOAT),
            Scalar::U32 if a.bits() == 32 => !self.dialect.has(&TO_UNSIGNED),
            _ => false,
        };
        Some(Conversion { cost, sloppy })
    }

    /// `value` as a `to`, if it converts implicitly.
    pub(super) fn try_convert(&mut self, value: ExprId, to: Type) -> Option<ExprId> {
        let from = self.ty(value);
        if from == to || from == Type::Error || to == Type::Error {
            return Some(value);
        }
        self.b.span = self.span(value);
        if self.conversion(from, to)?.sloppy {
            let message = format!(
                "{} doesn't convert `{}` to `{}`",
                self.dialect.version,
                from.keyword(),
                to.keyword()
            );
            self.report.sloppy(DiagnosticKind::Dialect, self.b.span, message);
        }
        Some(self.b.convert(value, to))
    }

    pub(super) fn convert(&mut self, value: ExprId, to: Type) -> ExprId {
        self.try_convert(value, to).unwrap_or_else(|| {
            let message =
                format!("expected `{}`, found `{}`", self.describe(to), self.describe(self.ty(value)));
            self.wrong(self.span(value), message)
        })
    }

    /// Converts one of two operands so that their components have one type, if that can be done.
    pub(super) fn unify(&mut self, left: ExprId, right: ExprId) -> (ExprId, ExprId) {
        let (a, b) = (self.ty(left), self.ty(right));
        match (a.scalar(), b.scalar()) {
            (Some(x), Some(y)) if x != y => match self.try_convert(right, b.with_scalar(x)) {
                Some(right) => (left, right),
                None => (self.try_convert(left, a.with_scalar(y)).unwrap_or(left), right),
            },
            _ => (left, right),
        }
    }

    /// Reports `target` unless it may be written to.
    pub(super) fn check_writable(&mut self, target: ExprId) {
        if self.ty(target) != Type::Error
            && let Some(reason) = self.why_read_only(target)
        {
            self.error(self.span(target), format!("this can't be written to: {reason}"));
        }
    }

    fn why_read_only(&self, target: ExprId) -> Option<String> {
        if self.b.path(target).any(|id| matches!(self.b[id].kind, ExprKind::Swizzle(_, s) if s.has_repeats()))
        {
            return Some("the swizzle repeats a component".into());
        }
        let Some(variable) = self.b.root(target).map(|root| &self.b[root]) else {
            return Some("it is not a variable".into());
        };
        let what = match variable.storage {
            Storage::In => "an input",
            Storage::Uniform => "a uniform",
            Storage::Const => "a constant",
            _ if variable.read_only => "`const`",
            _ if self.b.types.contents(self.ty(target)).opaque => "opaque",
            _ if self.memory_flags(target).contains(Flags::READONLY) => "`readonly`",
            Storage::Out if variable.is_per_vertex(self.b.stage) && !self.is_own_vertex(target) => {
                "written only at the index `gl_InvocationID`"
            }
            _ => return None,
        };
        Some(format!("`{}` is {what}", self.name(variable.name)))
    }

    fn is_own_vertex(&self, target: ExprId) -> bool {
        self.b.path(target).any(|id| match self.b[id].kind {
            ExprKind::Index(base, index) => match (self.b[base].kind, self.b[index].kind) {
                (ExprKind::Variable(_), ExprKind::Variable(index)) => {
                    self.b[index].builtin() == Some(BuiltinVar::InvocationId)
                }
                _ => false,
            },
            _ => false,
        })
    }

    /// The memory qualifiers of a variable and of the members on the way to `place`.
    pub(super) fn memory_flags(&self, place: ExprId) -> Flags {
        let flags = self.b.path(place).map(|id| match self.b[id].kind {
            ExprKind::Variable(variable) => self.b[variable].qualifiers.flags,
            ExprKind::Member(base, position) => {
                self.b.types.members(self.ty(base))[position as usize].qualifiers.flags
            }
            _ => Flags::empty(),
        });
        flags.collect::<Flags>() & Flags::MEMORY
    }

    /// Reports an array or struct that is used whole where the dialect, or its contents, forbid that.
    pub(super) fn check_whole_value(&mut self, value: ExprId, used: &str) {
        let (contents, span) = (self.b.types.contents(self.ty(value)), self.span(value));
        if contents.opaque || self.b.types.block(self.ty(value)).is_some() {
            self.error(span, format!("`{}` can't be {used}", self.describe(self.ty(value))));
        } else if contents.unsized_array {
            self.error(span, format!("an array with no size can't be {used}"));
        } else if contents.array && (self.dialect.es() || self.ty(value).is_array()) {
            self.require_feature(span, &format!("arrays that are {used}"), Feature::ArrayValues);
        }
    }
}
