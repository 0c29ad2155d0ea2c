//! A resource: its names, and which of its actions it has.

use crate::value::{Hash, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Number {
    /// `resource`
    Singular,
    /// `resources`
    Plural,
}

pub(super) struct Resource {
    pub(super) number: Number,
    pub(super) path: String,
    pub(super) param: String,
    pub(super) member_name: String,
    pub(super) collection_name: String,
}

impl Resource {
    /// What its singular and its plural name both start with.
    pub(super) fn stem(&self) -> &str {
        let pairs = self.member_name.chars().zip(self.collection_name.chars());
        let shared = pairs.take_while(|(one, other)| one == other);
        &self.member_name[..shared.map(|(letter, _)| letter.len_utf8()).sum()]
    }
}

/// The options `only:` and `except:`.
#[derive(Clone, Default)]
pub(super) struct Actions {
    only: Value,
    except: Value,
}

impl Actions {
    pub(super) fn take(options: &mut Hash) -> Option<Self> {
        let [only, except] = ["only", "except"].map(|key| options.take(key).unwrap_or_default());
        (only.may_be_true() || except.may_be_true()).then_some(Self { only, except })
    }

    /// Whether the resource has the action. `None` if that depends on something computed.
    pub(super) fn include(&self, action: &str, is_api_only: bool) -> Option<bool> {
        let has = |list: &Value| {
            let is_listed = list.items().iter().any(|item| item.text() == action);
            (is_listed || list.is_exact()).then_some(is_listed)
        };
        let is_available = match self.only {
            Value::Nil => Some(!(is_api_only && matches!(action, "new" | "edit"))),
            ref only => has(only),
        };
        match (is_available, has(&self.except)) {
            (Some(false), _) | (_, Some(true)) => Some(false),
            (is_available, is_excepted) => is_excepted.and(is_available),
        }
    }
}
