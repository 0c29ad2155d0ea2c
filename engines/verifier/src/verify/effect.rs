//! What a tool was seen to do, whatever it claims.

use schemars::JsonSchema;
use serde::Serialize;

use super::background::Background;
use super::claims::Claim;
use super::explorer::Exploration;
use super::grounds::Grounds;
use super::trial::Trial;
use super::wording::sounds_like_writing;
use crate::Tool;

/// The gravest thing that a tool was seen to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Effect {
    /// It changed nothing, and tried to change nothing.
    Reads,
    /// It only added.
    Adds,
    /// It changed something, which may or may not have lost anything.
    Writes,
    /// It deleted or overwrote something.
    Destroys,
    /// It made a connection, beyond which nothing was watched.
    Connects,
    /// Too little was seen.
    Unknown,
}

/// The annotations that the evidence supports. One that it does not settle is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are MCP's")]
pub struct Annotations {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read_only_hint: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destructive_hint: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotent_hint: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open_world_hint: Option<bool>,
}

impl Annotations {
    /// Each is judged just as it would be if the tool claimed it.
    pub(super) fn supported(
        tool: &Tool,
        exploration: &Exploration,
        background: &Background,
    ) -> Self {
        let has_answered = exploration.trials.iter().any(Trial::succeeded);
        let holds = |claim| {
            let conclusion = Grounds::on(claim, exploration, background).conclusion();
            conclusion.filter(|holds| has_answered || !holds)
        };
        // `add_note` may well have added to the server's memory.
        let seems_to_write =
            sounds_like_writing(&tool.name) && !Claim::all_of(tool).contains(&Claim::ReadOnly);
        let read_only_hint = holds(Claim::ReadOnly).filter(|holds| !(*holds && seems_to_write));
        // An author who says so knows of arguments that were not tried.
        let denies_idempotence =
            tool.annotations.as_ref().and_then(|it| it.idempotent_hint) == Some(false);
        let if_writing = |hint: Option<bool>| hint.filter(|_| read_only_hint == Some(false));
        Self {
            read_only_hint,
            destructive_hint: if_writing(holds(Claim::NonDestructive).map(|holds| !holds)),
            idempotent_hint: if_writing(holds(Claim::Idempotent))
                .filter(|holds| !(*holds && denies_idempotence)),
            open_world_hint: holds(Claim::ClosedWorld).map(|holds| !holds),
        }
    }

    pub(super) fn effect(self) -> Effect {
        match (self.read_only_hint, self.destructive_hint) {
            (Some(true), _) => Effect::Reads,
            (Some(false), Some(true)) => Effect::Destroys,
            (Some(false), Some(false)) => Effect::Adds,
            (Some(false), None) => Effect::Writes,
            (None, _) if self.open_world_hint == Some(true) => Effect::Connects,
            (None, _) => Effect::Unknown,
        }
    }

    /// Whether `tool` has each of these already.
    pub(super) fn are_stated_by(self, tool: &Tool) -> bool {
        let stated = tool.annotations.clone().unwrap_or_default();
        let pairs = [
            (self.read_only_hint, stated.read_only_hint),
            (self.destructive_hint, stated.destructive_hint),
            (self.idempotent_hint, stated.idempotent_hint),
            (self.open_world_hint, stated.open_world_hint),
        ];
        pairs.into_iter().all(|(supported, stated)| supported.is_none() || supported == stated)
    }
}

impl Effect {
    /// Its name in reports, such as `reads`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reads => "reads",
            Self::Adds => "adds",
            Self::Writes => "writes",
            Self::Destroys => "destroys",
            Self::Connects => "connects",
            Self::Unknown => "unknown",
        }
    }
}
