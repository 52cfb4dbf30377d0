//! Calls, and the choice among overloads.

use super::constructor::Operands;
use super::convert::Conversion;
use super::subroutine::SubroutineType;
use super::*;
use crate::caps::{Extension, NEVER, Profile};
use smallvec::SmallVec;

#[derive(Clone)]
enum Callee {
    Function(FunctionId),
    Builtin(Builtin, Signature),
}

/// A callee that the arguments can be converted for, with each argument's conversion.
struct Match {
    callee: Callee,
    conversions: SmallVec<[Conversion; 4]>,
}

impl Match {
    fn is_sloppy(&self) -> bool {
        self.conversions.iter().any(|conversion| conversion.sloppy)
    }

    /// The rule of GLSL 4.00: no argument fits worse. The earlier of two equals is the better.
    fn is_as_good_as(&self, other: &Self) -> bool {
        self.conversions.iter().zip(&other.conversions).all(|(own, other)| own.cost <= other.cost)
    }
}

impl Parser<'_, '_> {
    pub(super) fn call(&mut self, name: Name) -> Parsed<ExprId> {
        let token = self.advance();
        if self.b.names.word(name).is_some() && self.explain_word(token) {
            return Err(Stop);
        }
        let operands = self.arguments()?;
        let span = token.span.to(self.previous());
        Ok(match operands {
            Some(mut operands) => self
                .vulkan_call(name, &mut operands, span)
                .unwrap_or_else(|| self.make_call(name, operands, span)),
            None => self.poison(span),
        })
    }

    fn make_call(&mut self, name: Name, operands: Operands, span: Span) -> ExprId {
        let builtin = self.b.names.builtin(name);
        let key = self.function_key(name);
        let functions = match self.scopes.get(key) {
            Some(Symbol::Functions(index)) => self.scopes.overloads[index].clone(),
            None => Vec::new(),
            Some(Symbol::Variable(variable)) if self.b[variable].ty == Type::Error => {
                return self.poison(span);
            }
            Some(_) if builtin.is_some() => {
                self.sloppy(span, format!("a variable hides the built-in function `{}`", self.name(name)));
                Vec::new()
            }
            Some(_) => return self.wrong(span, format!("`{}` is not a function", self.name(name))),
        };
        let mut chosen = self.choose(&functions, builtin, &operands, span, Borrowing::Nothing);
        if matches!(chosen, Ok(None)) && self.borrowing > Borrowing::Nothing {
            chosen = self.choose(&functions, builtin, &operands, span, Borrowing::Missing);
        }
        match chosen {
            Ok(Some(Callee::Function(function))) => self.call_function(function, operands, span),
            Ok(Some(Callee::Builtin(builtin, signature))) => {
                if !functions.is_empty() && !self.dialect.at_least(130, 100) {
                    self.sloppy(
                        span,
                        format!("the shader's own `{}` hides the built-in one", builtin.name()),
                    );
                }
                self.call_builtin(builtin, &signature, operands, span)
            }
            Ok(None) => self.no_overload(name, &functions, builtin, &operands, span),
            Err(Stop) => self.poison(span),
        }
    }

    /// Whether the source may call this overload with these arguments. One that later versions
    /// took away may be, with a warning.
    fn may_call(&self, signature: &Signature, operands: &[ExprId], borrowing: Borrowing) -> bool {
        // No argument is widened for an overload that is only borrowed.
        let is_natural = || {
            let is_wide = |ty: Type| ty.scalar().is_some_and(|scalar| scalar.bits() > 32);
            !signature.parameters.iter().any(|ty| is_wide(*ty))
                || operands.iter().any(|id| is_wide(self.ty(*id)))
        };
        (self.dialect.has(&signature.overload.gate.since) || borrowing > Borrowing::Nothing && is_natural())
            && self.b.may_call(signature, operands)
    }

    fn choose(
        &mut self,
        functions: &[FunctionId],
        builtin: Option<Builtin>,
        operands: &[ExprId],
        span: Span,
        borrowing: Borrowing,
    ) -> Parsed<Option<Callee>> {
        let types = self.b.types_of(operands);
        let takes_exactly = |id: &&FunctionId| {
            self.b[**id].parameters.iter().map(|p| self.b[*p].ty).eq(types.iter().copied())
        };
        if let Some(function) = functions.iter().find(takes_exactly) {
            return Ok(Some(Callee::Function(*function)));
        }
        let exact =
            |borrowing| builtin?.exact(&types, self.b.types).find(|s| self.may_call(s, operands, borrowing));
        let borrowed = || (self.borrowing == Borrowing::Overloads).then(|| exact(self.borrowing))?;
        if let Some((builtin, signature)) = builtin.zip(exact(borrowing).or_else(borrowed)) {
            return Ok(Some(Callee::Builtin(builtin, signature)));
        }
        let signatures = builtin.into_iter().flat_map(|builtin| {
            let callable =
                builtin.candidates(&types, self.b.types).filter(|s| self.may_call(s, operands, borrowing));
            callable.map(move |signature| Callee::Builtin(builtin, signature))
        });
        let callees = functions.iter().copied().map(Callee::Function).chain(signatures);
        let mut matches: Vec<Match> = callees.filter_map(|callee| self.try_match(callee, &types)).collect();
        if matches.iter().any(|found| !found.is_sloppy()) {
            matches.retain(|found| !found.is_sloppy());
        }
        let Some(best) = matches.iter().find(|a| matches.iter().all(|b| a.is_as_good_as(b))) else {
            if matches.is_empty() {
                return Ok(None);
            }
            self.error(span, "this call fits several overloads, and none best");
            return Err(Stop);
        };
        let mut rivals = matches
            .iter()
            .filter(|other| matches!(other.callee, Callee::Function(_)) && !std::ptr::eq(*other, best));
        if matches!(best.callee, Callee::Function(_)) && rivals.clone().next().is_some() {
            if rivals.any(|rival| rival.is_as_good_as(best)) {
                self.error(span, "this call fits several overloads equally well");
            }
            const RANKING: Availability = Availability::new(
                400,
                NEVER,
                &[
                    Extension::ArbGpuShader5,
                    Extension::MesaShaderIntegerFunctions,
                    Extension::ExtShaderImplicitConversions,
                ],
            );
            self.tolerate(span, "a rule to choose among the overloads that this call fits", &RANKING);
        }
        Ok(Some(best.callee.clone()))
    }

    fn parameters_of(&self, callee: &Callee) -> SmallVec<[(Type, Direction); 4]> {
        match callee {
            Callee::Function(function) => self.b[*function]
                .parameters
                .iter()
                .map(|id| match self.b[*id].storage {
                    Storage::Parameter(direction) => (self.b[*id].ty, direction),
                    _ => unreachable!("a parameter has a direction"),
                })
                .collect(),
            Callee::Builtin(_, signature) => {
                std::iter::zip(&signature.parameters, signature.overload.parameters)
                    .map(|(ty, parameter)| match parameter.passing {
                        Passing::Out => (*ty, Direction::Out),
                        Passing::Memory => (*ty, Direction::InOut),
                        _ => (*ty, Direction::In),
                    })
                    .collect()
            }
        }
    }

    fn try_match(&self, callee: Callee, arguments: &[Type]) -> Option<Match> {
        let parameters = self.parameters_of(&callee);
        let convert = |(&(parameter, direction), &argument): (&(Type, Direction), &Type)| match direction {
            Direction::In => self.conversion(argument, parameter),
            Direction::Out => self.conversion(parameter, argument),
            Direction::InOut => {
                self.conversion(argument, parameter).filter(|conversion| conversion.cost == 0)
            }
        };
        let conversions =
            (parameters.len() == arguments.len()).then(|| parameters.iter().zip(arguments).map(convert))?;
        Some(Match { conversions: conversions.collect::<Option<_>>()?, callee })
    }

    #[cold]
    fn no_overload(
        &mut self,
        name: Name,
        functions: &[FunctionId],
        builtin: Option<Builtin>,
        operands: &[ExprId],
        span: Span,
    ) -> ExprId {
        let (text, types) = (self.name(name), self.b.types_of(operands));
        let fitting = builtin.and_then(|builtin| {
            let fits = |s: &Signature| self.try_match(Callee::Builtin(builtin, s.clone()), &types).is_some();
            builtin
                .candidates(&types, self.b.types)
                .filter(fits)
                .min_by_key(|s| !self.b.may_call(s, operands))
        });
        let list = |this: &Self, types: &[Type]| {
            types.iter().map(|ty| this.describe(*ty)).collect::<Vec<_>>().join(", ")
        };
        let call = format!("`{text}({})`", list(self, &types));
        match fitting {
            Some(signature) if self.b.may_call(&signature, operands) => {
                self.refuse(span, &call, &signature.overload.gate.since);
            }
            Some(signature) => match self.b.variable_argument(&signature, operands) {
                Some(operand) => self.error(
                    self.span(operand),
                    format!("this argument of `{text}` must be a constant expression"),
                ),
                None => self.error(span, format!("a {} shader doesn't have {call}", self.b.stage)),
            },
            None if functions.is_empty() && builtin.is_none() => return self.undeclared(name, span),
            None => {
                let mut problem =
                    Problem::error(DiagnosticKind::Semantic, span, format!("no overload fits {call}"));
                for function in functions.iter().take(8) {
                    let parameters: Vec<_> =
                        self.b[*function].parameters.iter().map(|id| self.b[*id].ty).collect();
                    problem = problem.note(format!("there is `{text}({})`", list(self, &parameters)));
                }
                self.report.add(problem);
            }
        }
        self.poison(span)
    }

    /// Converts the arguments and builds the call through `make`. An `out` argument of another
    /// type gets its value by way of a temporary.
    fn pass_arguments(
        &mut self,
        callee: &Callee,
        mut operands: Operands,
        span: Span,
        make: impl FnOnce(&mut Builder, &[ExprId]) -> ExprId,
    ) -> ExprId {
        let (mut steps, mut copies) = (Vec::new(), Vec::new());
        for (operand, (ty, direction)) in operands.iter_mut().zip(self.parameters_of(callee)) {
            if direction == Direction::In {
                *operand = self.convert(*operand, ty);
                continue;
            }
            self.check_writable(*operand);
            if self.ty(*operand) != ty {
                self.b.pin(*operand, &mut steps);
                let temporary = self.b.temporary(ty);
                let value = self.b.var(temporary);
                let value = self.convert(value, self.ty(*operand));
                copies.push(self.b.assign(*operand, value));
                *operand = self.b.var(temporary);
            }
        }
        self.b.span = span;
        let call = make(self.b, &operands);
        if copies.is_empty() {
            return call;
        }
        if self.ty(call) == Type::Void {
            steps.push(call);
            return self.b.chain(BinaryOp::Comma, steps.into_iter().chain(copies));
        }
        let result = self.b.share(call, &mut steps);
        self.b.after(steps.into_iter().chain(copies), result)
    }

    fn call_function(&mut self, function: FunctionId, operands: Operands, span: Span) -> ExprId {
        self.linkage.called_ahead.extend(self.b[function].body.is_none().then_some(function));
        for (parameter, &operand) in self.b[function].parameters.clone().into_iter().zip(&operands) {
            let lost = self.memory_flags(operand) - self.b[parameter].qualifiers.flags - Flags::RESTRICT;
            if matches!(self.ty(operand), Type::Image(_)) && !lost.is_empty() {
                self.error(self.span(operand), "the parameter lacks a memory qualifier that this image has");
            }
        }
        self.pass_arguments(&Callee::Function(function), operands, span, |b, operands| {
            b.call(function, operands)
        })
    }

    /// A call through a subroutine uniform whose value is `selector`.
    pub(super) fn call_subroutine(
        &mut self,
        ty: usize,
        selector: ExprId,
        operands: Operands,
        span: Span,
    ) -> ExprId {
        let SubroutineType { prototype, dispatcher, .. } = self.linkage.subroutines.types[ty];
        let callee = Callee::Function(prototype);
        if self.try_match(callee.clone(), &self.b.types_of(&operands)).is_none() {
            return self.no_overload(self.b[prototype].name, &[prototype], None, &operands, span);
        }
        self.linkage.called_ahead.push(dispatcher);
        self.pass_arguments(&callee, operands, span, |b, operands| {
            b.call(dispatcher, &[&[selector], operands].concat())
        })
    }

    fn call_builtin(
        &mut self,
        builtin: Builtin,
        signature: &Signature,
        mut operands: Operands,
        span: Span,
    ) -> ExprId {
        let gate = &signature.overload.gate;
        self.check_gate(gate, builtin.name(), span);
        if gate.era == Era::Legacy
            && self.dialect.profile == Profile::Core
            && self.dialect.version.number >= 150
            && gate.admits(&self.dialect)
        {
            let message =
                format!("`{}` is deprecated, and a forward-compatible context refuses it", builtin.name());
            self.report.sloppy(DiagnosticKind::Dialect, span, message);
        }
        for (operand, parameter) in operands.iter_mut().zip(signature.overload.parameters) {
            let storage = self.b.root(*operand).map(|root| self.b[root].storage);
            match parameter.passing {
                Passing::Constant => *operand = self.b.folded(*operand).unwrap_or(*operand),
                Passing::Interpolant if storage != Some(Storage::In) => {
                    self.error(self.span(*operand), "only a shader input can be interpolated");
                }
                Passing::Memory if !matches!(storage, Some(Storage::Buffer | Storage::Shared)) => {
                    self.error(
                        self.span(*operand),
                        "an atomic operation needs a `buffer` or `shared` variable",
                    );
                }
                _ => {}
            }
        }
        // GLSL ES interpolates only whole inputs, so a swizzle is applied to the result.
        if signature.overload.parameters.first().is_some_and(|first| first.passing == Passing::Interpolant)
            && let ExprKind::Swizzle(input, swizzle) = self.b[operands[0]].kind
            && !matches!(self.b[input].kind, ExprKind::Swizzle(..))
        {
            operands[0] = input;
            let name = self.b.names.intern(builtin.name());
            let whole = self.make_call(name, operands, span);
            return if self.ty(whole).value().is_some() { self.b.pick(whole, swizzle) } else { whole };
        }
        self.check_builtin_use(builtin, &operands, span);
        // The old shadow functions spread their result over a `vec4`, so they aren't just spellings.
        let meaning = if signature.is_old_shadow() { builtin } else { builtin.meaning() };
        let callee = Callee::Builtin(builtin, signature.clone());
        self.pass_arguments(&callee, operands, span, |b, operands| {
            let args = b.args(operands);
            b.add(ExprKind::Builtin(meaning, args), signature.result)
        })
    }

    /// The rules about particular functions that their signatures don't express.
    fn check_builtin_use(&mut self, builtin: Builtin, operands: &[ExprId], span: Span) {
        use Builtin::*;
        if let Some(&image) = operands.first().filter(|first| matches!(self.ty(**first), Type::Image(_))) {
            let forbidden = match builtin {
                ImageSize | ImageSamples => Flags::empty(),
                ImageLoad | SparseImageLoad => Flags::WRITEONLY,
                ImageStore => Flags::READONLY,
                _ => Flags::READONLY | Flags::WRITEONLY,
            };
            for keyword in (self.memory_flags(image) & forbidden).keywords() {
                self.error(span, format!("`{}` can't be used on a `{keyword}` image", builtin.name()));
            }
        }
        let takes_component = match builtin {
            TextureGather => operands.len() == 3,
            TextureGatherOffset | TextureGatherOffsets | SparseTextureGather => operands.len() == 4,
            SparseTextureGatherOffset | SparseTextureGatherOffsets => operands.len() == 5,
            _ => false,
        };
        if takes_component
            && matches!(self.ty(operands[0]), Type::Sampler(texture) if !texture.shadow)
            && self
                .b
                .as_integer(operands[operands.len() - 1])
                .is_some_and(|component| !(0..4).contains(&component))
        {
            self.error(span, "the component to gather is 0, 1, 2 or 3");
        }
        let in_main = self.function.is_some() && self.function == self.b.main;
        if builtin == Barrier && self.b.stage == Stage::TessControl && (!in_main || self.breakables > 0) {
            self.error(span, "in this stage, `barrier` must be in `main` and outside all flow control");
        }
    }
}
