//! The worktrees in which agents work, and what each has changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::PathBuf;

use crate::agents::Agent;
use crate::combination::Changed;
use crate::git::{self, Answer, Paths};
use crate::store::Access;
use crate::worktree::Checkout;
use crate::{Board, Combination, CoordinationError, Favour, Result};

/// The work of all registered agents, as git saw it at one moment.
#[derive(Default)]
pub struct Team {
    sides: Vec<Side>,
    left_out: Vec<String>,
    /// What differs between two commits. Many pairs of sides ask about the same ones.
    differences: RefCell<HashMap<[String; 2], Paths>>,
}

/// One worktree, with the agents that registered in it.
#[non_exhaustive]
pub struct Side {
    /// Their ids, in order.
    pub agents: Vec<String>,
    /// The top of the worktree.
    pub top: PathBuf,
    /// The project's folder there.
    pub folder: PathBuf,
    head: String,
    uncommitted: Paths,
}

impl Board {
    /// The agents that hold a lease or lost it in the last day, by worktree.
    ///
    /// The worktree of the agent `first` comes first or, with none, the one that the call is made
    /// in. The team is empty if they all share one, since there is then nothing to merge.
    pub fn team(&self, first: Option<&str>) -> Result<Team> {
        let mut agents = self.transact(Access::Read, |moment| {
            Ok(Vec::from_iter(moment.active()?.into_iter().chain(moment.expired()?)))
        })?;
        agents.sort_by(|a, b| a.id.cmp(&b.id));
        let mut team = Team::default();
        if agents.iter().all(|agent| agent.worktree == agents[0].worktree) {
            return Ok(team);
        }

        let unreadable =
            |cause| CoordinationError::WorktreesUnreadable { agents: "the agents".into(), cause };
        for checkout in self.project.checkouts().map_err(unreadable)? {
            let own = agents.extract_if(.., |agent| agent.works_in(&checkout));
            let own: Vec<_> = own.map(|agent| agent.id).collect();
            if !own.is_empty() {
                match self.side(&own, checkout) {
                    Ok(side) => team.sides.push(side),
                    Err(cause) => team.leave_out(&own.join(" and "), &cause),
                }
            }
        }
        for Agent { id, .. } in agents {
            team.leave_out(&id, "its worktree is not to be found; it should register again");
        }
        let is_first = |side: &Side| match first {
            Some(id) => side.agents.iter().any(|agent| agent == id),
            None => side.top == self.project.top,
        };
        team.sides.sort_by_key(|side| (!is_first(side), side.agents.clone()));
        Ok(team)
    }

    fn side(&self, agents: &[String], checkout: Checkout) -> Answer<Side> {
        let project =
            self.project.twin_in(&checkout.worktree).map_err(|error| error.to_string())?;
        Ok(Side {
            agents: agents.to_vec(),
            head: checkout.head.ok_or("its branch has no commit yet")?,
            uncommitted: git::uncommitted(&project.top)?,
            top: project.top,
            folder: project.base,
        })
    }
}

impl Team {
    /// One for each worktree that could be read.
    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    /// A sentence for each agent whose work is on no side, which says why.
    pub fn left_out(&self) -> &[String] {
        &self.left_out
    }

    /// Merges the files of the sides at these positions, in memory, as git would merge them if all
    /// were committed. Where edits overlap, `favour` decides.
    ///
    /// # Panics
    ///
    /// If `members` is empty, or has a position that no side has.
    pub fn combine(&self, members: &[usize], favour: Favour) -> Result<Combination> {
        let members: Vec<_> = members.iter().map(|&position| &self.sides[position]).collect();
        let (home, first) = (&self.sides[0], members[0]);
        let combine = || {
            let mut combination = Combination::of(first, self.differing(home, first)?);
            for (count, next) in members.iter().enumerate().skip(1) {
                let heads = [next].into_iter().chain(&members[..count]);
                let heads: Vec<_> = heads.map(|side| side.head.as_str()).collect();
                let base = match heads.iter().all(|head| *head == next.head) {
                    true => next.head.clone(),
                    false => git::merge_base(&first.top, &heads)?,
                };
                let (ours, theirs) = (self.since(&base, first)?, self.since(&base, next)?);
                combination.add(next, Changed { base, ours, theirs }, favour)?;
            }
            Ok(combination)
        };
        combine().map_err(|cause| {
            let agents: Vec<_> = members.iter().map(|side| side.name()).collect();
            CoordinationError::WorktreesUnreadable { agents: agents.join(" and "), cause }
        })
    }

    /// The files that may differ between two sides.
    fn differing(&self, one: &Side, other: &Side) -> Answer<Paths> {
        Ok(match std::ptr::eq(one, other) {
            true => Paths::new(),
            false => &self.since(&one.head, other)? | &one.uncommitted,
        })
    }

    /// The files of a side that may differ from those of a commit.
    fn since(&self, commit: &str, side: &Side) -> Answer<Paths> {
        let mut known = self.differences.borrow_mut();
        let commits = [commit.to_owned(), side.head.clone()];
        if !known.contains_key(&commits) {
            known.insert(commits.clone(), git::between(&side.top, commit, &side.head)?);
        }
        Ok(&known[&commits] | &side.uncommitted)
    }

    fn leave_out(&mut self, agents: &str, cause: &str) {
        self.left_out.push(format!("left out the work of {agents}: {cause}"));
    }
}

impl Side {
    /// Its agents, for a sentence.
    pub(crate) fn name(&self) -> String {
        self.agents.join("/")
    }
}
