//! What an agent has changed, by its own word and by git's, and in which worktree.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use crate::agents::Agent;
use crate::project::Project;
use crate::worktree::{self, Worktree};
use crate::{Result, git};

/// The files that a checkpoint is about. Each list is sorted, and counts from `top`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Edits {
    /// The top of the worktree in which they are or, outside git, the project's folder.
    pub top: PathBuf,
    /// The project's folder there.
    pub folder: PathBuf,
    /// The commit that the agent started from or, with no agent, the one that is checked out.
    pub base: Option<String>,
    /// The files that the checkpoint names.
    pub named: Vec<String>,
    /// The files that git has seen added, changed or deleted since `base`.
    pub seen: Vec<String>,
    /// The named files that git knows nothing of: ignored ones, say, or misspelt ones.
    pub unknown: Vec<String>,
    /// Why git could not be asked.
    pub failure: Option<String>,
}

impl Edits {
    /// This runs git, so call it before taking the store's lock.
    pub(crate) fn find(here: &Project, files: &[String], agent: Option<&Agent>) -> Result<Self> {
        let (elsewhere, files) = match worktree_of_files(here, files) {
            Some(tree) => {
                let absolute = |file| here.base.join(file).to_string_lossy().into_owned();
                (Some(tree), files.iter().map(absolute).collect())
            }
            None => (agent.and_then(|it| worktree_of_agent(here, files, it)), files.to_vec()),
        };
        let elsewhere = elsewhere.map(|tree| here.twin_in(&tree)).transpose()?;
        let project = elsewhere.as_ref().unwrap_or(here);
        let named = files.iter().map(|file| project.path(file)).collect::<Result<BTreeSet<_>>>()?;
        let mut edits = Self {
            top: project.top.clone(),
            folder: project.base.clone(),
            base: agent.map_or_else(|| project.head(), |agent| agent.base.clone()),
            named: Vec::from_iter(named),
            seen: Vec::new(),
            unknown: Vec::new(),
            failure: None,
        };
        match project.worktree {
            Some(_) => edits.failure = edits.ask_git(project).err(),
            None => edits.unknown.clone_from(&edits.named),
        }
        Ok(edits)
    }

    fn ask_git(&mut self, project: &Project) -> std::result::Result<(), String> {
        let seen = git::changed(&self.top, self.base.as_deref())?;
        let mut unknown: Vec<_> = self.named.iter().filter(|it| !seen.contains(*it)).collect();
        if !unknown.is_empty() {
            let tracked: HashSet<_> = git::tracked(&self.top)?.into_iter().collect();
            unknown.retain(|file| !tracked.contains(*file));
        }
        self.unknown = unknown.into_iter().cloned().collect();
        self.seen = seen.into_iter().filter(|file| project.holds(&self.top.join(file))).collect();
        Ok(())
    }
}

/// Another worktree that one of `files` leads into, as one under `.worktrees/` does.
fn worktree_of_files(here: &Project, files: &[String]) -> Option<Worktree> {
    let own = here.worktree.as_ref()?;
    let folders: BTreeSet<_> = files.iter().filter_map(|file| Path::new(file).parent()).collect();
    let real = |folder| here.base.join(folder).ancestors().find_map(|it| it.canonicalize().ok());
    let reachable =
        folders.into_iter().filter_map(real).filter(|it| !here.is_named || here.holds(it));
    reachable.filter_map(|it| Worktree::around(&it)).find(|tree| tree.is_sibling_of(own))
}

/// The agent's own worktree, if the call names no place and comes to a server in the main one.
fn worktree_of_agent(here: &Project, files: &[String], agent: &Agent) -> Option<Worktree> {
    let names_place = here.is_named || files.iter().any(|file| Path::new(file).is_absolute());
    let main = here.worktree.as_ref().filter(|it| it.name == worktree::MAIN && !names_place)?;
    main.linked(agent.worktree.as_deref()?)
}
