//! How sure it is that a call fails for which inference has found no method.

use rigor_ruby_index::{Index, Owner, ProjectKind, Weight};
use rigor_ruby_infer::{Finding, MissingMethod};
use rigor_ruby_types::{Bound, Type};

use super::evidence::Evidence;

#[derive(Clone, Copy)]
pub(super) enum Certainty {
    /// It fails whenever it is reached.
    Proven,
    /// It is worth a warning.
    Likely,
}

/// One such call, with what is known of its name.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub(super) call: &'a MissingMethod,
    pub(super) finding: &'a Finding,
    pub(super) evidence: Evidence<'a>,
}

/// That a value may also be nil says nothing for or against a call on it.
pub(super) fn present(receiver: Type) -> Type {
    match receiver.without_nil() {
        Type::BOT => receiver,
        others => others,
    }
}

impl<'a> Case<'a> {
    /// `None` if too much speaks for the call.
    pub(super) fn certainty(self) -> Option<Certainty> {
        let Self { call, finding, evidence } = self;
        if evidence.is_excused() || self.may_be_on_double() {
            return None;
        }
        let of_receiver = evidence.doubt_of_all(present(call.searched), call.on_self);
        let of_local = call.is_identifier.then(|| evidence.doubt_of_local()).flatten();
        let is_beyond_doubt =
            !call.receiver.is_dynamic() && !finding.is_tried && !self.may_suit_other_callers();
        match of_receiver.max(of_local) {
            None if is_beyond_doubt => Some(Certainty::Proven),
            None | Some(Weight::Weakens) => self.is_likely().then_some(Certainty::Likely),
            Some(Weight::Covers) => None,
        }
    }

    fn index(self) -> &'a Index {
        &self.evidence.model.index
    }

    fn owners(self) -> impl Iterator<Item = Owner> {
        self.call.searched.without_nil().members().filter_map(Owner::of)
    }

    /// A test may pass a double where the project's own callers pass the real thing.
    fn may_be_on_double(self) -> bool {
        let evidence = self.evidence;
        evidence.is_in_test()
            && self.finding.unseen
            && (evidence.is_defined_by_project() || evidence.is_core_name())
    }

    /// Whether callers that we do not see may pass something that has the method.
    fn may_suit_other_callers(self) -> bool {
        let (index, evidence) = (self.index(), self.evidence);
        let runs_with_others =
            index.world.kind != ProjectKind::Scripts || index.world.has_unknown_code;
        self.finding.is_circumstantial()
            && (evidence.is_defined_by_project()
                || index.is_defined_by_library(evidence.name)
                || evidence.is_mentioned() && runs_with_others
                || index.is_doubted_anywhere(evidence.name))
    }

    fn is_likely(self) -> bool {
        let Self { call, finding, evidence } = self;
        let may_be_foreign = || {
            evidence.handles_foreign_objects()
                || !evidence.trusts_origin_at(finding.body, finding.span)
        };
        // A value that seems always to be nil is more likely set in a way that we have missed.
        if call.receiver.is_dynamic() && may_be_foreign()
            || call.searched.without_nil() == Type::BOT
        {
            false
        } else if self.is_unheard_of() || self.names_nothing_of_own_class() {
            true
        } else if finding.is_tried {
            false
        } else if self.is_sure_of_receiver() && !self.may_have_been_added() {
            !evidence.is_often_missing(call.searched)
        } else {
            self.is_misplaced()
        }
    }

    fn is_unheard_of(self) -> bool {
        match self.call.receiver.is_dynamic() || self.has_unknown_hosts() {
            true => self.evidence.is_unheard_of_anywhere(),
            false => self.evidence.is_unheard_of(),
        }
    }

    fn has_unknown_hosts(self) -> bool {
        self.owners().any(|it| self.index().is_mixin(it) && self.index().known_hosts(it).is_none())
    }

    /// Only the project's own code can supply what a symbol names on one of its objects.
    fn names_nothing_of_own_class(self) -> bool {
        let (index, evidence) = (self.index(), self.evidence);
        self.call.is_named
            && !evidence.is_mentioned()
            && !evidence.is_defined_by_project()
            && !index.is_added_by_gem(evidence.name)
            && self.owners().all(|it| index.is_own(it.class))
    }

    fn is_sure_of_receiver(self) -> bool {
        let may_be_completed = |member: Type| {
            member.bound() != Bound::Exact
                && Owner::of(member).is_some_and(|it| self.evidence.may_be_abstract(it))
        };
        !self.call.receiver.is_dynamic()
            && !self.finding.is_circumstantial()
            && !self.evidence.is_in_test()
            && !self.call.searched.members().any(may_be_completed)
    }

    /// Whether there is a particular sign that something gives the receiver the method.
    fn may_have_been_added(self) -> bool {
        let (index, evidence, name) = (self.index(), self.evidence, self.call.name);
        let is_gems_own = index.is_defined_by_library(name)
            && self.owners().any(|it| index.is_from_gem(it.class));
        let has_sign = is_gems_own
            || index.is_added_by_gem(name)
            || index.may_be_given_blindly(name, evidence.is_mentioned());
        // Such signs turn up by chance for a name that other classes have too.
        let is_common = evidence.is_defined_by_project() || evidence.is_core_name();
        has_sign && !is_common || index.may_be_given_blindly(name, false)
    }

    /// Whether it is a method of the project's that the receiver is unlikely to turn out to have.
    fn is_misplaced(self) -> bool {
        let (index, evidence) = (self.index(), self.evidence);
        let may_have_it = match self.call.receiver.is_dynamic() {
            // Only one of the project's classes hints at what the rest may be.
            true => {
                self.call.on_self
                    || !self.owners().any(|it| index.is_own(it.class))
                    || self.owners().any(|it| self.has_it_in_family(it))
            }
            false => self.has_unknown_hosts(),
        };
        evidence.is_defined_by_project()
            && evidence.is_compound()
            && !index.is_defined_by_library(evidence.name)
            && !may_have_it
    }

    /// Whether a subclass or a sibling has the method. Classes that share only an application's base are no siblings.
    fn has_it_in_family(self, owner: Owner) -> bool {
        let index = self.index();
        let parent = index
            .superclasses(owner.class)
            .nth(1)
            .filter(|&it| index.is_own(it) && !it.as_str().starts_with("Application"));
        let has_it = |class| {
            !index.dispatch(Owner { class, ..owner }, false, self.call.name).methods.is_empty()
        };
        has_it(owner.class) || parent.is_some_and(has_it)
    }
}
