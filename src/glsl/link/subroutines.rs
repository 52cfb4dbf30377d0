//! Numbers a stage's subroutines and their uniforms (OpenGL 4.6, section 7.10), and writes the dispatchers.

use super::*;
use crate::glsl::parse::Linkage;
use crate::reflection::{Subroutine, SubroutineUniform, Subroutines};

pub fn link(b: &mut Builder, linkage: &Linkage, report: &mut Report) {
    let declared = &linkage.subroutines;
    let Some(first) = declared.types.first() else { return };
    let indices = number_functions(b, linkage, report);
    let compatible = |ty: usize| {
        let all = declared.functions.iter().zip(&indices);
        Vec::from_iter(
            all.filter(|it| it.0.types.contains(&ty)).map(|(function, index)| (function.id, *index)),
        )
    };
    for (position, ty) in declared.types.iter().enumerate() {
        b[ty.dispatcher].body = dispatch(b, ty.dispatcher, &compatible(position));
    }

    let mut uniforms = Vec::new();
    let mut is_taken = vec![false; limits::SUBROUTINE_LOCATIONS];
    let (placed, unplaced): (Vec<_>, Vec<_>) = declared.uniforms.iter().partition(|it| it.location.is_some());
    for uniform in placed.into_iter().chain(unplaced) {
        let (Variable { ty, span, .. }, name) = (&b[uniform.selector], &b.names[uniform.name]);
        let compatible = Vec::from_iter(compatible(uniform.ty).iter().map(|it| it.1));
        let len = b.types.contents(*ty).components as usize;
        let is_free =
            |start: &usize| is_taken.get(*start..start + len).is_some_and(|all| !all.contains(&true));
        let start =
            uniform.location.map_or_else(|| (0..is_taken.len()).find(is_free), |it| Some(it as usize));
        let Some(start) = start.filter(is_free) else {
            let most = limits::SUBROUTINE_LOCATIONS;
            return error(
                report,
                *span,
                format!("`{name}` needs a location that is taken, or isn't below {most}"),
            );
        };
        if compatible.is_empty() {
            return error(report, *span, format!("no subroutine has the type of `{name}`"));
        }
        is_taken[start..start + len].fill(true);
        // GL lists each innermost array by itself.
        let (mut paths, mut ty) = (vec![String::new()], *ty);
        while let Some(array) = b.types.as_array(ty).filter(|it| it.element.is_array()) {
            let each =
                |path: &String| Vec::from_iter((0..b.part_count(ty)).map(|at| format!("{path}[{at}]")));
            (paths, ty) = (paths.iter().flat_map(each).collect(), array.element);
        }
        let array_len = ty.is_array().then(|| b.part_count(ty));
        uniforms.extend(paths.iter().zip(0..).map(|(path, at)| SubroutineUniform {
            name: format!("{name}{path}"),
            array_len,
            location: start as u32 + at * array_len.unwrap_or(1),
            compatible: compatible.clone(),
            selector: format!("{}{path}", &b.names[b[uniform.selector].name]),
        }));
    }
    let functions = declared.functions.iter().zip(&indices);
    let functions =
        functions.map(|(it, index)| Subroutine { name: b.names[b[it.id].name].to_owned(), index: *index });
    let subroutines = Subroutines { stage: b.stage, functions: functions.collect(), uniforms };
    b.subroutines = Some((subroutines, b[first.prototype].span));
}

/// The index of each function: its own, or else the lowest that is free.
fn number_functions(b: &Builder, linkage: &Linkage, report: &mut Report) -> Vec<u32> {
    let (functions, mut given) = (&linkage.subroutines.functions, FxHashSet::default());
    for (position, function) in functions.iter().enumerate() {
        let Function { name, span, .. } = b[function.id];
        if linkage.functions(name).len() > 1 {
            error(report, span, format!("`{}` is a subroutine, so it can't be overloaded", &b.names[name]));
        } else if function.index.is_some_and(|index| !given.insert(index)) {
            error(report, span, "another subroutine has this index");
        } else if position == limits::SUBROUTINES {
            report.add(Problem::limit(span, "the number of subroutines", limits::SUBROUTINES));
        }
    }
    let mut free = (0..).filter(|index| !given.contains(index));
    functions.iter().filter_map(|function| function.index.or_else(|| free.next())).collect()
}

/// A body that calls the function whose index the first parameter holds. Any other value gets the first of `choices`, so
/// a selector that is still 0 names a function of the right type, as GL's default does.
fn dispatch(b: &mut Builder, dispatcher: FunctionId, choices: &[(FunctionId, u32)]) -> Option<Block> {
    let Function { parameters, result, span, .. } = b[dispatcher].clone();
    let call = |b: &mut Builder, function| {
        let operands = Vec::from_iter(parameters[1..].iter().map(|it| b.var(*it)));
        let call = b.call(function, &operands);
        match result {
            Type::Void => vec![Stmt::Expr(call), Stmt::Return(None)],
            _ => vec![Stmt::Return(Some(call))],
        }
    };
    let ((default, _), others) = choices.split_first()?;
    b.span = span;
    let mut body = Block::new();
    for &(function, index) in others {
        let (selector, index) = (b.var(parameters[0]), b.int(index));
        let is_chosen = b.binary(selector, BinaryOp::Equal, index);
        body.push(Stmt::If(vec![(is_chosen, call(b, function))], Block::new()));
    }
    body.extend(call(b, *default));
    Some(body)
}
