//! The verifier's verdicts as JUnit XML: one test for each tool or case.

use rigor_verifier::{Verdict, printable};

use super::xml::{Escaped, PROLOG};

/// A tool or a case, and what was found.
pub(crate) struct Trial<'a> {
    pub(crate) name: &'a str,
    pub(crate) verdict: Verdict,
    pub(crate) evidence: String,
}

pub(crate) fn junit_verdicts<'a>(verb: &str, trials: impl Iterator<Item = Trial<'a>>) -> String {
    let trials: Vec<_> = trials.collect();
    let count = |verdict| trials.iter().filter(|trial| trial.verdict == verdict).count();
    let totals = format!(
        r#"name="rigor {verb}" tests="{}" failures="{}" errors="0" skipped="{}""#,
        trials.len(),
        count(Verdict::Contradicted),
        count(Verdict::Undetermined),
    );
    let cases: String = trials.iter().map(|trial| case(verb, trial)).collect();
    let suite = format!("  <testsuite {totals}>\n{cases}  </testsuite>\n");
    format!("{PROLOG}\n<testsuites {totals}>\n{suite}</testsuites>\n")
}

fn case(verb: &str, trial: &Trial<'_>) -> String {
    let (name, evidence) = (printable(trial.name), Escaped(&trial.evidence));
    let outcome = match trial.verdict {
        Verdict::Conforms => format!("<system-out>{evidence}</system-out>"),
        Verdict::Contradicted => {
            format!(r#"<failure type="CONTRADICTED" message="{evidence}">{evidence}</failure>"#)
        }
        Verdict::Undetermined => format!(r#"<skipped message="{evidence}"/>"#),
    };
    let name = Escaped(&name);
    format!(
        "    <testcase name=\"{name}\" classname=\"{verb}\">\n      {outcome}\n    </testcase>\n"
    )
}
