use rigor_core::{Context, Report, Result, Text, Tool, Verb};

/// Count the words of a file, or of standard input.
#[derive(clap::Args, Tool)]
#[tool(read_only, stdin, example = "tally count poem.txt")]
pub struct Count {
    /// The file to read.
    file: Option<std::path::PathBuf>,
}

#[derive(serde::Serialize, schemars::JsonSchema)]
pub struct Tally {
    words: usize,
}

impl Verb for Count {
    type Output = Tally;

    fn run(self, cx: &Context) -> Result<Tally> {
        let text = match self.file {
            Some(file) => &std::fs::read_to_string(file)?,
            None => cx.stdin()?,
        };
        Ok(Tally { words: text.split_whitespace().count() })
    }
}

impl Report for Tally {
    fn render(&self, out: &mut Text) {
        writeln!(out, "{} words", self.words);
    }
}
