use super::ask_after;

const PAY: &str = "def pay(sum, tip = { a: 1, b: 2 }, *rest, cash: false, **more) = 1\n";

/// The name of the parameter that takes the argument at the cursor.
fn active(marked: &str) -> Option<String> {
    ask_after(PAY, &format!("{PAY}{marked}"), |document, cursor| {
        let help = document.signature_help(cursor)?;
        let signature = &help.signatures[help.active];
        let parameter = &signature.text[signature.parameters[signature.active?].clone()];
        let name =
            parameter.strip_prefix("?cash").map_or(parameter.rsplit(' ').next()?, |_| "cash");
        Some(name.to_owned())
    })
}

#[test]
fn the_parameter_follows_the_cursor_while_the_call_is_typed() {
    for (marked, expected) in [
        ("pay(‸", "sum"),
        ("pay(‸)", "sum"),
        ("pay(1‸, 2)", "sum"),
        ("pay([1, 2], ‸)", "tip"),
        ("pay 1, ‸\nputs 2", "tip"),
        ("def other\n  pay('a, b', ‸\nend", "tip"),
        ("pay(1, 2, 3, 4‸)", "rest"),
        ("pay(1, cash: ‸", "cash"),
        ("pay(1, cash: true, note: 1‸)", "more"),
        ("pay(1, 2.succ()‸)", "tip"),
        ("Shop::Item.new(‸)", "name"),
    ] {
        assert_eq!(active(marked).as_deref(), Some(expected), "{marked}");
    }
}

#[test]
fn there_is_none_outside_the_arguments() {
    for marked in ["pa‸y(1)", "pay(1)‸", "pay(1) { ‸ }", "unknown(‸)", "1 + ‸2"] {
        assert_eq!(active(marked), None, "{marked}");
    }
}
