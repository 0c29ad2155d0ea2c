//! The verdicts of `verify` as JUnit XML: one test for each tool.

use rigor_verifier::{ToolReport, Verdict, Verification};

use super::xml::{Escaped, PROLOG};

pub(crate) fn junit_verdicts(verification: &Verification) -> String {
    let totals = format!(
        r#"name="rigor verify" tests="{}" failures="{}" errors="0" skipped="{}""#,
        verification.tools.len(),
        verification.count(Verdict::Contradicted),
        verification.count(Verdict::Undetermined),
    );
    let cases: String = verification.tools.iter().map(case).collect();
    let suite = format!("  <testsuite {totals}>\n{cases}  </testsuite>\n");
    format!("{PROLOG}\n<testsuites {totals}>\n{suite}</testsuites>\n")
}

fn case(tool: &ToolReport) -> String {
    let evidence = tool.evidence.join("\n");
    let (name, evidence) = (rigor_verifier::printable(&tool.name), Escaped(&evidence));
    let outcome = match tool.verdict {
        Verdict::Conforms => format!("<system-out>{evidence}</system-out>"),
        Verdict::Contradicted => {
            format!(r#"<failure type="CONTRADICTED" message="{evidence}">{evidence}</failure>"#)
        }
        Verdict::Undetermined => format!(r#"<skipped message="{evidence}"/>"#),
    };
    let name = Escaped(&name);
    format!(
        "    <testcase name=\"{name}\" classname=\"verify\">\n      {outcome}\n    </testcase>\n"
    )
}
