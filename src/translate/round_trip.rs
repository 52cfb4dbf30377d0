//! What is printed must read back as the tree that it was printed from.

#[path = "../../tests/glsl/generator.rs"]
mod generator;

use crate::glsl::*;
use crate::lower::{Lowering, lower};
use crate::plan::Conventions;
use crate::{Caps, Diagnostics, Options, Source};
use std::collections::BTreeMap;

/// The tree of `sources`, lowered for `caps` or as it is read.
fn tree(sources: &[Source], caps: &Caps, lowered: bool) -> Program {
    let options = Options { strict: !lowered, separable: !lowered, ..Options::default() };
    let mut job = Job::new(caps, &options);
    let mut program = compile(sources, &mut job);
    if let (Some(program), true) = (&mut program, lowered) {
        lower(program, &mut Lowering::new(caps, &options, Conventions::Gl, &mut job.report), |_| Ok(()));
    }
    assert!(job.report.errors() == 0, "{}", Diagnostics(job.report.finish(&job.files)));
    program.unwrap()
}

/// Every node with its type, in prefix form. A constant stands as its value, since reading folds some.
fn expression(b: &Builder, id: ExprId) -> String {
    let ty = b.types.describe(b[id].ty, b.names);
    let mut operands = String::new();
    b.for_each_operand(b[id].kind, |operand| operands += &expression(b, operand));
    let head = match (b.fold(id), b[id].kind) {
        (Some(value), _) => return format!("({ty} {:?})", &*value),
        (_, ExprKind::Variable(variable)) => b.names[b[variable].name].to_owned(),
        (_, ExprKind::Call(function, _)) => b.names[b[function].name].to_owned(),
        (_, ExprKind::Builtin(builtin, _)) => builtin.name().to_owned(),
        (_, ExprKind::Unary(op, _)) => format!("{op:?}"),
        (_, ExprKind::Binary(op, ..)) => format!("{op:?}"),
        (_, ExprKind::Assign(op, ..)) => format!("{op:?}="),
        (_, ExprKind::Member(_, position)) => format!(".{position}"),
        (_, ExprKind::Swizzle(_, swizzle)) => format!(".{:?}", swizzle.components()),
        (_, kind) => format!("{:?}", std::mem::discriminant(&kind)),
    };
    format!("({ty} {head} {operands})")
}

fn variable(b: &Builder, id: VarId) -> String {
    format!("{:?} {} {}", b[id].storage, b.types.describe(b[id].ty, b.names), &b.names[b[id].name])
}

/// A line for each statement. Bare braces are left out: they matter only to names, which are unique.
fn block(b: &Builder, statements: &Block, lines: &mut Vec<String>) {
    for statement in statements {
        let mut line = match statement {
            Stmt::Block(inner) => {
                block(b, inner, lines);
                continue;
            }
            Stmt::Declare(id, _) => variable(b, *id),
            Stmt::Switch(_, cases) => {
                format!("switch {:?}", Vec::from_iter(cases.iter().map(|case| case.label)))
            }
            Stmt::Loop(repeat) => format!("loop {} {}", repeat.body_first, repeat.condition.is_some()),
            _ => format!("{:?}", std::mem::discriminant(statement)),
        };
        statement.for_each_expression(&mut |id| line += &expression(b, id));
        if let Stmt::Loop(repeat) = statement {
            block(b, &repeat.init, lines);
            lines.push(line);
            block(b, &repeat.body, lines);
            lines.push("end".into());
            continue;
        }
        lines.push(line);
        statement.for_each_block(|inner| {
            block(b, inner, lines);
            lines.push("end".into());
        });
    }
}

/// The lines of each function, by its signature.
fn functions(b: &Builder) -> BTreeMap<String, Vec<String>> {
    let described = b.function_ids().filter_map(|id| {
        let parameters = Vec::from_iter(b[id].parameters.iter().map(|id| variable(b, *id)));
        let mut lines = vec![b.types.describe(b[id].result, b.names)];
        block(b, b[id].body.as_ref()?, &mut lines);
        Some((format!("{} {parameters:?}", &b.names[b[id].name]), lines))
    });
    described.collect()
}

#[test]
fn printing_and_parsing_again_gives_the_same_tree() {
    for name in ["gl4.5", "gles3.0", "gl2.1", "webgl1"] {
        let caps = Caps::named(name.parse().unwrap());
        let fits = |seed: &u64| caps.has(crate::Feature::Integers) || !generator::needs_integers(*seed);
        for seed in generator::seeds().filter(fits) {
            let [vertex, fragment] = generator::program(seed);
            let mut printed = tree(&[Source::vertex(vertex), Source::fragment(fragment)], &caps, true);
            for index in 0..printed.shaders.len() {
                let shader = &printed.shaders[index];
                let text = print(shader, &printed, &caps).text;
                let mut read = tree(&[Source::glsl(shader.stage, &*text)], &caps, false);
                let [before, after] = [printed.builder(index), read.builder(0)].map(|b| functions(&b));
                assert!(before.keys().eq(after.keys()), "seed {seed} on {name}:\n{text}");
                for (before, after) in before.values().zip(after.values()) {
                    let differing = before.iter().zip(after).find(|(before, after)| before != after);
                    assert_eq!(
                        (differing, before.len()),
                        (None, after.len()),
                        "seed {seed} on {name}:\n{text}"
                    );
                }
            }
        }
    }
}
