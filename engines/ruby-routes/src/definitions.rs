//! The modules and constants that the given files define.

use std::collections::{HashMap, HashSet};

use rigor_ruby_syntax::{Body, BodyId, Call, Expr, ExprId, Name};

use crate::File;
use crate::syntax::{constant_path, mutates};

/// A body in one of the files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    pub(crate) file: usize,
    pub(crate) body: BodyId,
}

#[derive(Default)]
pub(crate) struct Definitions {
    /// Each opening of a class or module, by its full name.
    modules: Vec<(String, Code)>,
    /// The full name of the class or module that a body is written in.
    owners: HashMap<Code, String>,
    /// Each assignment to a constant: its full name, and its value.
    constants: Vec<(String, Code, ExprId)>,
    /// The last names of the constants that something changes in place.
    mutated: HashSet<Name>,
}

impl Definitions {
    pub(crate) fn of(files: &[File<'_>]) -> Self {
        let mut definitions = Self::default();
        for (file, File { source, .. }) in files.iter().enumerate() {
            // A body comes before those nested in it, so its owner is known in time.
            for (id, body) in (0..).zip(&source.bodies) {
                definitions.add(Code { file, body: BodyId(id) }, body);
            }
        }
        definitions
    }

    /// Empty at the top level.
    pub(crate) fn owner(&self, code: Code) -> &str {
        self.owners.get(&code).map_or("", String::as_str)
    }

    /// The bodies of the classes or modules that a constant may mean.
    pub(crate) fn module(&self, written: &str) -> Vec<Code> {
        let named = self.modules.iter().filter(|(name, _)| may_mean(written, name));
        named.map(|&(_, code)| code).collect()
    }

    /// The value of a constant that is assigned once and never changed.
    pub(crate) fn constant(&self, written: &str, last: Name) -> Option<(Code, ExprId)> {
        let mut named = self.constants.iter().filter(|(name, ..)| may_mean(written, name));
        let &(_, code, value) = named.next()?;
        (named.next().is_none() && !self.mutated.contains(&last)).then_some((code, value))
    }

    fn add(&mut self, code: Code, body: &Body) {
        let owner = self.owner(code).to_owned();
        let full_name = |path| Some(format!("{owner}::{}", constant_path(body, path)?));
        for (_, expr) in body.exprs() {
            match *expr {
                Expr::Class { path, body, .. } | Expr::Module { path, body } => {
                    let name = full_name(path).unwrap_or_default();
                    self.owners.insert(Code { body, ..code }, name.trim_start_matches(':').into());
                    self.modules.push((name, Code { body, ..code }));
                }
                Expr::Def { body, .. } | Expr::SingletonClass { body, .. } => {
                    self.owners.insert(Code { body, ..code }, owner.clone());
                }
                Expr::Assign { target, value } => {
                    self.constants.extend(full_name(target).map(|name| (name, code, value)));
                }
                Expr::Call(Call { receiver: Some(receiver), name, .. }) if mutates(name) => {
                    if let Expr::Constant { name, .. } = body[receiver] {
                        self.mutated.insert(name);
                    }
                }
                _ => {}
            }
        }
    }
}

fn may_mean(written: &str, full_name: &str) -> bool {
    full_name.strip_suffix(written).is_some_and(|rest| rest.is_empty() || rest.ends_with("::"))
}
