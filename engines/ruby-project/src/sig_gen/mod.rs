//! Signatures for a project's methods, and the RBS files that would hold them.

mod layout;
mod proposal;
mod signature_file;

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use layout::Layout;
pub use proposal::{Candidate, Classification, Edit, Proposal};
use rigor_rbs::Overload;
use rigor_ruby_analysis::{FileSignatures, MethodSignature, ParameterTypes, Standing};
use signature_file::SignatureFile;

use crate::destination::Output;
use crate::{ReportedFile, Result, Workspace, files};

impl Workspace {
    /// Proposes signatures for the reported files. With `observed`, parameters have the types
    /// that the files in those paths pass, and without it they are untyped.
    pub fn propose_signatures(&self, observed: Option<&[PathBuf]>) -> Result<Proposal> {
        let project = self.project();
        let mut warnings = Vec::new();
        let sources = self.sources(&mut warnings);
        let keys: Vec<_> = sources.iter().map(|file| file.key.as_str()).collect();
        let observed = observed.map(|paths| self.keys_of(paths));
        let is_observed = |key: &str| observed.iter().flatten().any(|it| is_within(key, it));
        let params = match observed {
            Some(_) => ParameterTypes::Observed(&is_observed),
            None => ParameterTypes::Untyped,
        };
        let generated = self.analysis().signatures(&keys, params);

        let folder = self.signature_folder();
        let targets: Vec<_> = keys.iter().map(|key| folder.join(signature_name(key))).collect();
        let known = self.analysis().signature_files().map(|key| self.path_of(key));
        let paths = known.chain(targets.iter().cloned());
        let read = paths.map(|path| Ok((path.clone(), SignatureFile::read(&path, project)?)));
        let mut layout = Layout::new(self.analysis(), &folder, read.collect::<Result<_>>()?);

        let (mut candidates, mut seen) = (Vec::new(), HashSet::new());
        for ((source, target), generated) in sources.iter().zip(&targets).zip(generated) {
            let FileSignatures { classes, methods, .. } = generated;
            classes.iter().for_each(|class| layout.offer_class(class, target));
            for method in methods {
                if seen.insert((method.class.clone(), method.singleton, method.name.clone())) {
                    candidates.push(propose(source, method, target, &mut layout));
                }
            }
        }
        let edits = layout.edits();
        for Edit { path, .. } in &edits {
            Output::Signatures.may_replace(
                path,
                &project.nearby(path),
                &project.root,
                &project.bounds,
            )?;
        }
        Ok(Proposal { candidates, edits, warnings })
    }

    /// The reported Ruby files that can be read and parsed. Tests and scripts count only when they are named.
    fn sources(&self, warnings: &mut Vec<String>) -> Vec<&ReportedFile> {
        let project = self.project();
        let named: Vec<_> = project.named.iter().map(|it| project.key(&it.found.path)).collect();
        let mut tests = self.keys_of(&self.test_paths());
        tests.retain(|tests| !named.iter().any(|named| is_within(named, tests)));
        let is_ruby = |file: &&ReportedFile| {
            let is_named = named.contains(&file.key) && !file.key.ends_with(".rbs");
            (is_named || file.key.ends_with(".rb"))
                && !tests.iter().any(|tests| is_within(&file.key, tests))
        };
        let is_sound = |file: &&ReportedFile| {
            let diagnostics = self.view(file).map(|view| view.diagnostics());
            let error = diagnostics.into_iter().flatten().find(|it| it.rule.is_none());
            let error = error.map(|it| format!("{}:{}: {}", it.line, it.column, it.message));
            let fault = file.fault.as_ref().map(|fault| format!(" {fault}")).or(error);
            warnings.extend(fault.iter().map(|fault| format!("left out {}:{fault}", file.path)));
            fault.is_none()
        };
        self.checked().filter(is_ruby).filter(is_sound).collect()
    }

    fn keys_of(&self, paths: &[PathBuf]) -> Vec<String> {
        let project = self.project();
        paths.iter().map(|path| project.key(&files::normalize(&project.cwd.join(path)))).collect()
    }

    /// Where new files go.
    fn signature_folder(&self) -> PathBuf {
        let is_folder = |path: &PathBuf| !path.is_file() && !path.to_string_lossy().contains('*');
        let first = self.project().signature_paths().into_iter().find(is_folder);
        first.unwrap_or_else(|| self.project().root.join("sig"))
    }
}

fn propose(
    source: &ReportedFile,
    mut method: MethodSignature,
    target: &Path,
    layout: &mut Layout<'_>,
) -> Candidate {
    let declared = layout.declared(&method);
    let classification = match (method.standing, declared) {
        (Standing::Skipped(reason), _) => Classification::Skipped(reason),
        (Standing::New, Some(_)) => Classification::Skipped("its signature is not one to compare"),
        (Standing::New, None) => layout.add_method(&method, target),
        (Standing::Tighter, Some([overload])) => tighten(&mut method, overload),
        (Standing::Tighter, _) => Classification::TighterReturn,
        _ => Classification::Equivalent,
    };
    Candidate {
        path: source.path.clone(),
        rbs: (!matches!(classification, Classification::Skipped(_))).then(|| layout::line(&method)),
        class: method.class,
        method: method.name,
        singleton: method.singleton,
        classification,
    }
}

/// Keeps the parameters that people wrote. `void` says that the value is not for use.
fn tighten(method: &mut MethodSignature, declared: &Overload) -> Classification {
    let inferred = std::mem::replace(&mut method.overloads, vec![declared.clone()]);
    match (&declared.function.returns, inferred.into_iter().next()) {
        (rigor_rbs::Type::Void, _) | (_, None) => Classification::Equivalent,
        (_, Some(inferred)) => {
            method.overloads[0].function.returns = inferred.function.returns;
            Classification::TighterReturn
        }
    }
}

/// `lib/shop/cart.rb` has `shop/cart.rbs`. The name never leads out of the signature folder.
fn signature_name(key: &str) -> PathBuf {
    let path = files::unslashed(key.strip_prefix("lib/").unwrap_or(key));
    let inside = path.components().filter(|part| matches!(part, Component::Normal(_)));
    inside.collect::<PathBuf>().with_extension("rbs")
}

fn is_within(key: &str, folder: &str) -> bool {
    folder == "." || Path::new(key).starts_with(folder)
}
