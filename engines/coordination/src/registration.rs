//! Joining the team, taking over from an agent that has stopped, and leaving.

use std::slice::from_ref;

use schemars::JsonSchema;
use serde::Serialize;

use crate::agents::{Agent, conflicts, tolerable};
use crate::board::Moment;
use crate::scope::{self, Claim};
use crate::store::{Access, Outcome};
use crate::{Board, Conflict, CoordinationError, Result, Terms, Work, limits};

/// What an agent is to do. It is kept for whoever has to carry on.
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    /// Its task, in place of any that it registered with before.
    pub task_description: Option<String>,
    /// What goes with that task.
    pub context: Option<String>,
    /// An agent that has stopped, whose scope and work it takes over. That may be itself.
    pub succeeds: Option<String>,
}

/// A scope that has been claimed.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Registration {
    /// Who claimed it.
    pub agent_id: String,
    /// Its patterns, from the top of the repository.
    pub task_scope: Vec<String>,
    /// How many agents hold a lease, this one included.
    pub active_agents: usize,
    /// Each pattern of another agent that it overlaps.
    pub conflicts: Vec<Conflict>,
    /// The ids of the handoffs that wait for this agent's answer.
    pub pending_handoffs: Vec<String>,
    /// What this agent, or one that it succeeds, has been doing. It is absent on a fresh start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_work: Option<Work>,
}

/// An agent that has left.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Departure {
    /// Who left.
    pub agent_id: String,
    /// The patterns that are now free.
    pub released_scope: Vec<String>,
    /// How many agents still hold a lease.
    pub active_agents: usize,
}

impl Board {
    /// Claims `scope` for an agent, in place of any that it held. What it was handed stays its own.
    pub fn register(&self, agent_id: &str, scope: &[String], terms: Terms) -> Result<Registration> {
        self.register_for(&Assignment::default(), agent_id, scope, terms)
    }

    /// Like [`register`](Self::register), and also records what the agent is to do.
    pub fn register_for(
        &self,
        assignment: &Assignment,
        agent_id: &str,
        scope: &[String],
        terms: Terms,
    ) -> Result<Registration> {
        limits::id("the agent's id", agent_id)?;
        assignment.validate()?;
        let mut scope = self.project.claims("the scope", scope)?;
        scope.iter_mut().for_each(|claim| claim.exclusive = terms.exclusive);
        let mut agent = Agent { scope, ..self.newcomer(agent_id, terms) };
        self.transact(Access::Create, |moment| {
            let (held, others) = moment.active_beside(agent_id)?;
            let known = held.map(|it| conflicts(&it.scope, &others)).unwrap_or_default();
            let earlier = self.same_agent(moment, agent_id)?.filter(|it| !it.has_left());
            let succeeds = assignment.succeeds.as_deref();
            let predecessor = succeeds.map(|id| moment.predecessor(id, agent_id)).transpose()?;
            let earlier_work = moment.take_up_work(agent_id, predecessor.as_ref())?;

            agent.joined = moment.now;
            if let Some(earlier) = earlier {
                if earlier.is_active(moment.now) {
                    (agent.joined, agent.base) = (earlier.joined, earlier.base.or(agent.base));
                }
                agent.regain(earlier.scope.into_iter().filter(|it| it.received), &others);
            }
            if let Some(mut predecessor) = predecessor {
                if predecessor.worktree == agent.worktree {
                    agent.base = predecessor.base.clone().or(agent.base);
                }
                agent.regain(predecessor.scope.drain(..), &others);
                moment.save(&Agent { expires: None, ..predecessor })?;
            }
            let conflicts = tolerable(conflicts(&agent.scope, &others))?;
            moment.renew(&mut agent)?;
            moment.withdraw_overlaps(agent_id, &conflicts)?;
            moment.tell_of_overlaps(agent_id, &conflicts, &known)?;
            if let Some(task) = &assignment.task_description {
                moment.set_own_task(agent_id, task, assignment.context.as_deref())?;
            }
            Ok(Registration {
                task_scope: scope::patterns(&agent.scope),
                active_agents: others.len() + 1,
                conflicts,
                pending_handoffs: moment.pending_ids(agent_id)?,
                earlier_work,
                agent_id: agent.id,
            })
        })
    }

    /// Releases an agent's scope. Its checkpoints and handoffs stay, and another may succeed it.
    pub fn deregister(&self, agent_id: &str) -> Result<Departure> {
        limits::id("the agent's id", agent_id)?;
        self.transact(Access::Change, |moment| {
            let agent = Agent { expires: None, ..moment.registered(agent_id)? };
            moment.save(&agent)?;
            moment.withdraw_overlaps(agent_id, &[])?;
            Ok(Departure {
                released_scope: scope::patterns(&agent.scope),
                agent_id: agent.id,
                active_agents: moment.active()?.len(),
            })
        })
    }
}

impl Assignment {
    fn validate(&self) -> Result<()> {
        let Self { task_description, context, succeeds } = self;
        task_description.iter().try_for_each(|it| limits::filled("the task's description", it))?;
        context.iter().try_for_each(|it| limits::text("the context", it))?;
        let has_task = task_description.is_some() || context.is_none();
        limits::require("the context", has_task, "comes without the task's description")?;
        succeeds.iter().try_for_each(|id| limits::id("the id of the agent to succeed", id))
    }
}

impl Agent {
    /// Takes up those of `claims` that no exclusive claim has come to bar while nobody held them.
    fn regain(&mut self, claims: impl Iterator<Item = Claim>, others: &[Self]) {
        let is_free = |claim: &Claim| tolerable(conflicts(from_ref(claim), others)).is_ok();
        claims.filter(is_free).for_each(|claim| self.receive(claim));
    }
}

impl Moment<'_> {
    fn predecessor(self, id: &str, successor: &str) -> Outcome<Agent> {
        let agent = self.known(id)?;
        if agent.is_active(self.now) && id != successor {
            return Err(CoordinationError::StillActive(agent.id).into());
        }
        Ok(agent)
    }

    /// The work that an agent goes on with. An id that has left starts afresh, unless it succeeds
    /// itself.
    fn take_up_work(self, id: &str, predecessor: Option<&Agent>) -> Outcome<Option<Work>> {
        let own = self.agent(id)?;
        if own.as_ref().is_some_and(Agent::has_left) && predecessor.is_none_or(|it| it.id != id) {
            self.close_work(id)?;
        }
        if let Some(other) = predecessor.filter(|it| it.id != id) {
            self.pass_work(&other.id, id)?;
        }
        let Some(last) = predecessor.or(own.as_ref()) else { return Ok(None) };
        let work = self.work(id, &last.scope)?;
        Ok((predecessor.is_some() || !work.is_empty()).then_some(work))
    }
}
