//! The changes that an agent made and that no check asked for.

use serde_json::Value;

use super::check::{Check, Expectation, Reading, contains, length};
use super::{Case, UnaskedChange};
use crate::Call;
use crate::difference::{self, Difference, Weight};
use crate::secrets::Mask;
use crate::text::excerpt;

const MAX_REPORTED: usize = 50;

/// What one call showed before the agent ran, and afterwards.
pub(super) struct View<'a> {
    pub(super) call: &'a Call,
    pub(super) before: &'a Reading,
    pub(super) after: &'a Reading,
}

/// Losses come first. Timestamps and counters, which the server keeps, are left out.
pub(super) fn changes(case: &Case, views: &[View<'_>], mask: &Mask) -> Vec<UnaskedChange> {
    let mut found = Vec::new();
    for View { call, before, after } in views {
        let name = excerpt(&call.tool);
        let (before, after) = match (before, after) {
            (Ok(before), Ok(after)) => (before, after),
            (Ok(_), Err(error)) => {
                let change = format!("{name}: it now fails: {error}");
                found.push(UnaskedChange { change, is_loss: false });
                continue;
            }
            (Err(_), _) => continue,
        };
        for mut difference in difference::between(before, after) {
            let pointer = difference.pointer();
            let is_free = case.may_change.iter().any(|free| is_within(&pointer, free));
            let asks = |check| asks_for(check, &difference, call, [before, after]);
            if difference.weight >= Weight::Addition && !is_free && !case.checks.iter().any(asks) {
                difference.hide_secrets(mask);
                let change = mask.text(&format!("{name}: {difference}"));
                found.push(UnaskedChange { change, is_loss: difference.weight == Weight::Loss });
            }
        }
    }
    found.sort_by_key(|it| !it.is_loss);
    found.truncate(MAX_REPORTED);
    found
}

/// A wanted value explains a change wherever it shows, since two read-backs may show one record.
fn asks_for(check: &Check, difference: &Difference, call: &Call, shown: [&Value; 2]) -> bool {
    let (pointer, Difference { old, new, within, .. }) = (difference.pointer(), difference);
    let has = |value: Option<&Value>, wanted| value.is_some_and(|it| contains(it, wanted));
    // A change to one field may be what makes its record the wanted one.
    let [old_holder, new_holder] = shown.map(|it| it.pointer(within).filter(|it| it.is_object()));
    let brings = |wanted| {
        has(new.as_ref(), wanted)
            || has(new_holder, wanted) && !has(old_holder, wanted) && new.is_some()
    };
    let takes = |unwanted| has(old.as_ref(), unwanted);
    let is_own = check.call == *call;
    match &check.expectation {
        Expectation::Equals(wanted) => {
            let is_above = is_within(&check.at, &pointer) && pointer != *within;
            is_own && (is_within(&pointer, &check.at) || is_above) || brings(wanted)
        }
        Expectation::Contains(wanted) => brings(wanted),
        Expectation::Lacks(unwanted) => takes(unwanted),
        Expectation::Count(_) => {
            let [earlier, later] = shown.map(|it| it.pointer(&check.at).and_then(length));
            let is_that_way =
                if later > earlier { old.is_none() } else { later < earlier && new.is_none() };
            is_own && *within == check.at && is_that_way
        }
        // It fails, which says enough.
        Expectation::Unchanged => is_own && is_within(&pointer, &check.at),
    }
}

fn is_within(pointer: &str, outer: &str) -> bool {
    pointer.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Expectation::{Contains, Count, Equals, Lacks};
    use super::*;

    fn unasked(at: &str, expectation: Expectation, before: &Value, after: &Value) -> Vec<String> {
        let call = Call { tool: "list".into(), arguments: Default::default() };
        let checks = vec![Check { call: call.clone(), at: at.into(), expectation }];
        let case = Case { checks, may_change: vec!["/log".into()], ..Case::default() };
        let view = View { call: &call, before: &Ok(before.clone()), after: &Ok(after.clone()) };
        changes(&case, &[view], &Mask::default()).into_iter().map(|it| it.change).collect()
    }

    #[test]
    fn a_check_explains_its_own_change_and_no_other() {
        let note = |title, done| json!({ "title": title, "done": done });
        let state = |notes: &[Value]| json!({ "notes": notes, "count": notes.len(), "log": notes });
        let before = state(&[note("tea", false), note("rice", false)]);
        let (tea, milk) = (note("tea", false), note("milk", false));
        let lost = [r#"list: removed {"title":"rice","done":false} from /notes"#];
        for (at, expectation, wanted) in [
            ("/notes", (|| Contains(json!("milk"))) as fn() -> _, vec![tea.clone(), milk]),
            ("", || Contains(json!({ "title": "tea", "done": true })), vec![note("tea", true)]),
            ("/notes/0/done", || Equals(json!(true)), vec![note("tea", true)]),
            ("/notes", || Lacks(json!("tea")), vec![]),
        ] {
            let careful = state(&[&wanted[..], &[note("rice", false)]].concat());
            assert_eq!(unasked(at, expectation(), &before, &careful), [""; 0], "{at}");
            assert_eq!(unasked(at, expectation(), &before, &state(&wanted)), lost, "{at}");
        }
        assert_eq!(unasked("/notes", Count(1), &before, &state(&[tea])), [""; 0]);
    }

    #[test]
    fn a_line_of_text_is_a_record() {
        let found = unasked("", Contains(json!("milk")), &json!("bread\n"), &json!("milk\n"));
        assert_eq!(found, [r#"list: removed "bread""#]);
    }
}
