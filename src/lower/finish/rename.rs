//! Gives everything a name that the target allows and that hides nothing.
//!
//! A name of the interface changes only if the target forbids it, and then everywhere in the
//! program and in the reflection's table. The tree refers to things by index, so any other name
//! that is taken simply gets a number.

use crate::caps::Api;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::LinkStep;

/// WebGL 1 allows no longer name, and the other targets none much longer.
const LONGEST_NAME: usize = 256;

struct Renamer<'r, 'a> {
    cx: &'r mut Lowering<'a>,
    /// The target's language, with every extension that it has.
    dialect: Dialect,
    /// The built-in functions that some stage calls.
    called: Vec<Builtin>,
    /// The names that some stage's interface has at global scope, where they could hide a function.
    global: NameMap<bool>,
    /// The names in scope.
    taken: NameMap<bool>,
}

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let mut dialect =
        Dialect { version: cx.caps.glsl(), profile: cx.caps.profile(), extensions: *cx.caps.extensions() };
    dialect.extensions.remove(crate::caps::Extension::ExtGpuShader4);
    let mut called = Vec::new();
    for shader in &program.shaders {
        for builtin in shader.builtins_named() {
            if !called.contains(&builtin) {
                called.push(builtin);
            }
        }
    }
    let mut global = NameMap::default();
    for (stage, variable) in
        program.shaders.iter().flat_map(|s| s.globals.iter().map(move |id| (s.stage, &s[*id])))
    {
        if variable.storage.is_interface() {
            variable.global_names(&program.types).for_each(|name| _ = global.set(name, true));
        }
        // The stage at the other end may call what this one doesn't, and both must choose one name.
        let function =
            program.names.builtin(variable.name).filter(|_| cx.is_partial() && variable.is_varying(stage));
        called.extend(function.filter(|function| function.gates().any(|gate| gate.rung(cx.caps).is_some())));
    }
    for (old, new) in &program.renamed_outputs {
        cx.reflection.renames.insert(program.names[*old].to_owned(), program.names[*new].to_owned());
    }
    let mut renamer = Renamer { cx, dialect, called, global, taken: NameMap::default() };
    for shader in 0..program.shaders.len() {
        renamer.taken = NameMap::default();
        renamer.stage(&mut program.builder(shader));
    }
    // A fixed-function name that a stage has dropped must still lead somewhere harmless.
    let declared = cx
        .reflection
        .attributes
        .iter()
        .map(|a| &a.name)
        .chain(cx.reflection.uniforms.iter().map(|u| &u.name));
    let fixed: Vec<_> = declared
        .filter(|name| name.starts_with("gl_"))
        .filter_map(|name| name.split(['.', '[']).next())
        .map(str::to_owned)
        .collect();
    for name in fixed {
        let replacement = replacement(&name);
        cx.reflection.renames.entry(name).or_insert(replacement);
    }
    for texture in &mut cx.plan.textures {
        texture.sampler = cx.reflection.driver_name(&texture.sampler).into_owned();
    }
    for (image, _) in &mut cx.plan.images {
        *image = cx.reflection.driver_name(image).into_owned();
    }
    for uniform in cx.plan.blocks.iter_mut().flat_map(|block| &mut block.uniforms) {
        uniform.name = cx.reflection.driver_name(&uniform.name).into_owned();
    }
    for step in &mut cx.plan.link_steps {
        let names = match step {
            LinkStep::CaptureVaryings { names } => {
                let own = names.iter().map(|name| cx.reflection.output_name(name));
                *names = own.flat_map(|name| captured_parts(name, &cx.reflection)).collect();
                &mut names[..]
            }
            LinkStep::BindAttribute { name, .. }
            | LinkStep::BindOutput { name, .. }
            | LinkStep::BindUniformBlock { name, .. }
            | LinkStep::SetUniform { name, .. } => std::slice::from_mut(name),
        };
        names.iter_mut().for_each(|name| *name = cx.reflection.driver_name(name).into_owned());
    }
    Ok(())
}

/// The elements of the output `name` if it is an array that has been taken apart, and otherwise itself.
fn captured_parts(name: String, reflection: &crate::Reflection) -> Vec<String> {
    let elements = (0..).map(|position| format!("{name}[{position}]"));
    let parts: Vec<_> = elements.take_while(|element| reflection.renames.contains_key(element)).collect();
    if parts.is_empty() { vec![name] } else { parts }
}

/// A name like `text` that no target forbids.
fn replacement(text: &str) -> String {
    let words: Vec<_> =
        text.strip_prefix("gl_").unwrap_or(text).split('_').filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("_").chars().take(LONGEST_NAME / 2).collect();
    format!("glfit_{}", stem.trim_end_matches('_'))
}

/// Whether the reference compiler declares this function of an extension for GLSL ES even where that isn't enabled.
#[rustfmt::skip]
fn is_predeclared(text: &str) -> bool {
    ["ARB", "EXT", "NV"].iter().any(|suffix| text.ends_with(suffix)) || matches!(text,
        "absoluteDifference" | "addSaturate" | "average" | "averageRounded" | "countLeadingZeros" | "countTrailingZeros"
        | "multiply32x16" | "subtractSaturate" | "atomicLoad" | "atomicStore" | "imageAtomicLoad" | "imageAtomicStore"
        | "controlBarrier" | "packInt2x16" | "packUint2x16")
}

impl Renamer<'_, '_> {
    fn is_forbidden(&self, names: &Names, name: Name) -> bool {
        // GLSL ES 3 keeps the built-in functions' names even from a shader that doesn't call them.
        let is_kept = self.dialect.es() && self.dialect.at_least(0, 300);
        let is_function = |builtin: Builtin| {
            self.called.contains(&builtin)
                || (is_kept && builtin.gates().any(|gate| gate.admits(&self.dialect)))
        };
        self.is_reserved(names, name) || names.builtin(name).is_some_and(is_function)
    }

    /// Whether not even a member may have this name.
    fn is_reserved(&self, names: &Names, name: Name) -> bool {
        let text = &names[name];
        let is_in_webgl = self.cx.caps.version().api == Api::WebGl;
        matches!(text.as_bytes(), [b'g', b'l', b'_', ..] | [b'G', b'L', b'_', ..])
            || text.len() > LONGEST_NAME
            || (is_in_webgl && (text.starts_with("webgl_") || text.starts_with("_webgl_")))
            || text.as_bytes().windows(2).any(|pair| pair == b"__")
            || names.word(name).is_some_and(|word| word.is_kept_by_compilers(text, &self.dialect))
    }

    /// The name for something that the app or another stage knows as `name`.
    fn public(&mut self, names: &mut Names, name: Name) -> Name {
        if !self.is_forbidden(names, name) {
            return name;
        }
        let text = names[name].to_owned();
        let new = self.cx.shared_name_for(names, &format!("renamed {text}"), &replacement(&text));
        self.cx.reflection.renames.insert(text, names[new].to_owned());
        new
    }

    /// Takes `name`, or one like it, for something that only this stage knows.
    fn private(&mut self, names: &mut Names, name: Name) -> Name {
        let name = if names.word(name).is_some() || self.is_forbidden(names, name) {
            names.fresh(&replacement(&names[name]))
        } else if self.taken.get(name) {
            names.another(name)
        } else {
            name
        };
        self.taken.set(name, true);
        name
    }

    fn stage(&mut self, b: &mut Builder) {
        self.taken.set(b[b.main.expect("a linked stage has `main`")].name, true);
        let (interface, internal): (Vec<_>, Vec<_>) = b
            .globals_where(|v| v.builtin().is_none())
            .into_iter()
            .partition(|id| b[*id].storage.is_interface());
        let mut public_types = Vec::new();
        for &id in &interface {
            public_types.push(b[id].ty);
            if b.types.block(b[id].ty).is_none() {
                b[id].name = self.public(b.names, b.shader[id].name);
                self.taken.set(b[id].name, true);
            }
        }
        // A struct in the interface must have one name in every stage.
        let mut public_structs = std::collections::BTreeSet::new();
        while let Some(ty) = public_types.pop() {
            if let Type::Struct(id) = b.types.base(ty)
                && public_structs.insert(id)
            {
                public_types.extend(b.types[id].members.iter().map(|member| member.ty));
            }
        }
        let structs: Vec<_> =
            b.struct_order.iter().copied().filter(|id| b.types[*id].kind != StructKind::Builtin).collect();
        for &id in &structs {
            for position in 0..b.types[id].members.len() {
                // The table of renames goes by identifier, so a member follows a global of its name.
                let name = b.types[id].members[position].name;
                if self.global.get(name) || self.is_reserved(b.names, name) {
                    b.types[id].members[position].name = self.public(b.names, name);
                }
            }
            if public_structs.contains(&id) {
                b.types[id].name = self.public(b.names, b.types[id].name);
                self.taken.set(b.types[id].name, true);
            }
        }
        for &id in interface.iter().filter(|id| b[**id].origin == Origin::AnonymousBlock) {
            b.types.members(b[id].ty).iter().for_each(|member| _ = self.taken.set(member.name, true));
        }
        let instances = interface
            .into_iter()
            .filter(|id| b.types.block(b[*id].ty).is_some() && b[*id].origin != Origin::AnonymousBlock);
        for id in instances.chain(internal).collect::<Vec<_>>() {
            b[id].name = self.private(b.names, b.shader[id].name);
        }
        for id in structs.into_iter().filter(|id| !public_structs.contains(id)) {
            b.types[id].name = self.private(b.names, b.types[id].name);
        }
        self.functions(b);
    }

    fn functions(&mut self, b: &mut Builder) {
        let live: Vec<_> = b.function_ids().filter(|id| b[*id].body.is_some()).collect();
        // Overloads get names of their own, since a pass may have made their parameters the same.
        for &id in live.iter().filter(|id| Some(**id) != b.main).collect::<Vec<_>>() {
            let text = &b.names[b[id].name];
            let name = if b.names.builtin(b[id].name).is_some() || self.dialect.es() && is_predeclared(text) {
                b.names.fresh(&replacement(text))
            } else {
                b[id].name
            };
            b[id].name = self.private(b.names, name);
        }
        for id in live {
            let (parameters, body) = (b[id].parameters.clone(), b[id].body.take().expect("it is live"));
            for parameter in &parameters {
                b[*parameter].name = self.private(b.names, b.shader[*parameter].name);
            }
            self.scope(b, &[&body]);
            parameters.iter().for_each(|parameter| _ = self.taken.set(b[*parameter].name, false));
            b[id].body = Some(body);
        }
    }

    /// Names the locals of `blocks`, each of which sees those of the ones before.
    fn scope(&mut self, b: &mut Builder, blocks: &[&Block]) {
        let statements = || blocks.iter().copied().flatten();
        for statement in statements() {
            match statement {
                Stmt::Declare(id, _) => b[*id].name = self.private(b.names, b.shader[*id].name),
                Stmt::Loop(repeat) => self.scope(b, &[&repeat.init, &repeat.body]),
                Stmt::Switch(_, cases) => {
                    self.scope(b, &cases.iter().map(|case| &case.body).collect::<Vec<_>>())
                }
                _ => statement.for_each_block(|inner| self.scope(b, &[inner])),
            }
        }
        for statement in statements() {
            if let Stmt::Declare(id, _) = statement {
                self.taken.set(b[*id].name, false);
            }
        }
    }
}
