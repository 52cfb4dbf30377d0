//! The built-ins that shaders must redeclare alike, within a stage and from one stage to the next.

use super::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    PerVertex(Storage),
    Variable(BuiltinVar),
}

/// What a shader that uses or redeclares a [`Subject`] says of it.
#[derive(PartialEq)]
enum Form {
    /// The members that `gl_PerVertex` keeps.
    Members(Vec<Name>),
    Layout(Layout),
    Predeclared,
}

/// What the shaders of a stage have said, with the place of the first.
#[derive(Default)]
pub struct Redeclarations(Vec<(Subject, Form, Span)>);

impl Redeclarations {
    fn get(&self, subject: Subject) -> Option<(&Form, Span)> {
        self.0.iter().find(|known| known.0 == subject).map(|(_, form, span)| (form, *span))
    }

    /// Holds this stage's `gl_in` against the outputs of the stage before.
    pub fn follow(&self, before: &Self, report: &mut Report) {
        let ends = (before.get(Subject::PerVertex(Storage::Out)), self.get(Subject::PerVertex(Storage::In)));
        // Those three are all that the predeclared block has in GLSL 1.50.
        let is_whole = |form: &Form| !matches!(form, Form::Members(members) if members.len() < 3);
        if let (Some((output, _)), Some((input, span))) = ends
            && output != input
            && !([output, input].contains(&&Form::Predeclared) && is_whole(output) && is_whole(input))
        {
            report.sloppy(DiagnosticKind::Link, span, "`gl_PerVertex` has other members in the stage before");
        }
    }
}

impl Parser<'_, '_> {
    /// Holds what this shader says against the earlier shaders of its stage.
    pub(super) fn share_redeclarations(&mut self) {
        for id in std::mem::take(&mut self.used_builtins).into_iter().chain(self.redeclared.clone()) {
            let Variable { storage, span, .. } = self.b[id];
            let (subject, form) = match self.b[id].builtin() {
                Some(meaning @ (BuiltinVar::FragCoord | BuiltinVar::FragDepth)) => {
                    let layout = self.redeclared.contains(&id).then(|| self.b[id].qualifiers.layout.clone());
                    (Subject::Variable(meaning), layout.map_or(Form::Predeclared, Form::Layout))
                }
                Some(meaning) if meaning.is_per_vertex() && self.b.stage != Stage::Fragment => {
                    if self.per_vertex_members.iter().any(|kept| kept.0 == storage) {
                        continue;
                    }
                    (Subject::PerVertex(storage), Form::Predeclared)
                }
                _ => continue,
            };
            self.share_form(subject, form, span);
        }
        for (storage, members, span) in std::mem::take(&mut self.per_vertex_members) {
            self.share_form(Subject::PerVertex(storage), Form::Members(members), span);
        }
    }

    fn share_form(&mut self, subject: Subject, form: Form, span: Span) {
        let Some((known, _)) = self.linkage.redeclarations.get(subject) else {
            return self.linkage.redeclarations.0.push((subject, form, span));
        };
        let name = match subject {
            Subject::PerVertex(_) => "gl_PerVertex",
            Subject::Variable(BuiltinVar::FragCoord) => "gl_FragCoord",
            Subject::Variable(_) => "gl_FragDepth",
        };
        let message = || format!("the {} shaders don't all redeclare `{name}` alike", self.b.stage);
        match (known, &form) {
            _ if *known == form => {}
            // No one layout gives both shaders what they asked for.
            (Form::Layout(_), Form::Layout(_)) => self.report.error(DiagnosticKind::Link, span, message()),
            _ => self.report.sloppy(DiagnosticKind::Link, span, message()),
        }
    }
}
