use rigor_core::{Context, OneLine, Report, Result, Text, Tool, Verb};
use rigor_ruby_analysis::queries::{Feature, Kind, NameError};
use rigor_ruby_project::{ProjectError, Workspace};
use schemars::JsonSchema;
use serde::Serialize;

use crate::fitted::Fitted;
use crate::names::{self, NameArgs, Place};
use crate::words::HEADING;

/// Show where a Ruby class, method or constant is defined, its ancestors, and its methods' types.
///
/// For a Rails model it adds the columns, associations, scopes and callbacks.
#[derive(clap::Args, Tool)]
#[tool(read_only, errors(ProjectError, NameError), example = "rigor describe Shop::Cart")]
pub(crate) struct Describe {
    #[command(flatten)]
    name: NameArgs,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Described {
    name: String,
    kind: &'static str,
    /// The type of a constant or a variable, or the signature of a method.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<String>,
    definitions: Vec<Place>,
    ancestors: Vec<String>,
    /// A class's, or a method's overrides.
    methods: Vec<Member>,
    columns: Vec<Member>,
    associations: Vec<Member>,
    scopes: Vec<Member>,
    callbacks: Vec<Member>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Member {
    name: String,
    /// A visibility other than public, or the macro of an association or a callback.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    r#type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
}

impl Verb for Describe {
    type Output = Fitted<Described>;

    fn run(self, cx: &Context) -> Result<Self::Output> {
        let (found, workspace) = self.name.ask(cx, |navigator, it| Ok(navigator.describe(it)))?;
        let members = |all: Vec<_>| all.into_iter().map(|it| Member::new(it, &workspace)).collect();
        let described = Described {
            name: found.name,
            kind: match found.kind {
                Kind::Class => "class",
                Kind::Module => "module",
                Kind::Constant => "constant",
                Kind::Method | Kind::Attribute => "method",
                Kind::LocalVariable | Kind::InstanceVariable => "variable",
            },
            r#type: found.type_text,
            definitions: Place::all(found.definitions, &workspace),
            ancestors: found.ancestors,
            methods: members(found.methods),
            columns: members(found.columns),
            associations: members(found.associations),
            scopes: members(found.scopes),
            callbacks: members(found.callbacks),
            warnings: names::warnings(&workspace, cx),
        };
        Ok(Fitted::new(described, "`rigor describe` prints it all.", cx))
    }
}

impl Member {
    fn new(
        Feature { name, kind, type_text, location, .. }: Feature,
        workspace: &Workspace,
    ) -> Self {
        let (path, line) =
            location.map(|it| (workspace.shown(&it.path), it.range.start.line)).unzip();
        Self { name, kind, r#type: type_text, path, line }
    }

    fn render(&self, out: &mut Text) {
        let kind = self.kind.map(|kind| format!("{kind} ")).unwrap_or_default();
        let ty = self.r#type.as_ref().map(|ty| format!(": {ty}")).unwrap_or_default();
        write!(out, "  {kind}{}{}", OneLine(&self.name), OneLine(&ty));
        if let Some((path, line)) = self.path.as_ref().zip(self.line) {
            write!(out, "  ({}:{line})", OneLine(path));
        }
        writeln!(out);
    }
}

impl Report for Described {
    fn render(&self, out: &mut Text) {
        let ty = self.r#type.as_ref().map(|ty| format!(": {ty}")).unwrap_or_default();
        writeln!(out, "{} {}{}", self.kind, OneLine(&self.name), OneLine(&ty));
        Place::render("Definitions", &self.definitions, out);
        if !self.ancestors.is_empty() {
            out.styled(HEADING, "Ancestors");
            writeln!(out, "\n  {}", OneLine(&self.ancestors.join(", ")));
        }
        let lists = [
            ("Columns", &self.columns),
            ("Associations", &self.associations),
            ("Scopes", &self.scopes),
            ("Callbacks", &self.callbacks),
            ("Methods", &self.methods),
        ];
        for (title, members) in lists.into_iter().filter(|(_, members)| !members.is_empty()) {
            out.styled(HEADING, title);
            writeln!(out);
            members.iter().for_each(|member| member.render(out));
        }
    }
}
