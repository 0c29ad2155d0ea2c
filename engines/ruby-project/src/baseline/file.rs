//! A project's baseline on disk.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::Baseline;
use super::format::parse;
use crate::destination::Output;
use crate::yaml::{self, Comment, Problem};
use crate::{Finding, Project, ProjectError, Result, files};

impl Project {
    /// Reads the baseline at the absolute path `file`.
    pub fn read_baseline(&mut self, file: &Path) -> Result<Baseline> {
        self.bounds.check(file)?;
        let name = self.shown(file);
        let bytes = files::read(file).map_err(|cause| {
            let path = PathBuf::from(&name);
            match cause.kind() {
                ErrorKind::NotFound => ProjectError::BaselineNotFound { path },
                _ => ProjectError::Unreadable { path, cause },
            }
        })?;
        let mut warnings = Vec::new();
        let baseline = parse(&bytes, &mut warnings).map_err(|problem| invalid(problem, &name))?;
        let warnings = warnings.into_iter().map(|it| it.into_warning(&name));
        self.warnings.extend(warnings);
        Ok(baseline)
    }

    /// The baseline that one for `findings` would replace at the absolute path `file`. Of one that
    /// is damaged, only the comments are left. It fails if the file is of another kind.
    pub fn baseline_to_replace(&self, file: &Path, findings: &[Finding<'_>]) -> Result<Baseline> {
        let bytes =
            Output::Baseline.may_replace(file, &self.nearby(file), &self.root, &self.bounds)?;
        parse(&bytes, &mut Vec::new()).or_else(|mut problem| {
            let text = String::from_utf8_lossy(&bytes);
            let mut broken = findings.iter().filter(|it| it.rule.is_none()).map(|it| it.file);
            if let Some(broken) = broken.find(|it| text.contains(&it.key)) {
                let path = &broken.path;
                problem.message += &format!("; mend this or {path}, or its buckets would be lost");
                return Err(invalid(problem, &self.shown(file)));
            }
            let comments = yaml::comments(&text).into_iter().filter(|it| !it.text.is_empty());
            let mut baseline = Baseline::default();
            baseline.notes.prepend("version", comments.map(Comment::on_its_own_line));
            Ok(baseline)
        })
    }
}

fn invalid(problem: Problem, file: &str) -> ProjectError {
    ProjectError::BaselineInvalid { at: problem.position(file), problem: problem.message }
}
