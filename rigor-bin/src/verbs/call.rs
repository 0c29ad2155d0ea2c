use std::time::Duration;

use rigor_core::{Context, Error, Exit, OneLine, Report, Result, Text, Tool, Verb};
use rigor_verifier::{Fault, JsonObject, Servers, Session, VerifierError, printable};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

/// JSON-RPC's "invalid params".
const BAD_ARGUMENTS: i32 = -32602;

/// Call one tool of a saved MCP server.
///
/// The server is not confined. It exits 1 if the tool reports an error.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it starts other programs", errors(VerifierError))]
#[tool(example = r#"rigor call files read_text_file '{"path": "README.md"}'"#)]
pub(crate) struct Call {
    /// The server, as `rigor connect` saved it.
    name: String,

    /// The tool to call.
    tool: String,

    /// Its arguments, as a JSON object, or `-` to read them from standard input.
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,

    /// How long the server may take over each request.
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

/// The tool's result, with MCP's keys.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Called {
    content: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    structured_content: Option<Value>,
    is_error: bool,
}

impl Verb for Call {
    type Output = Called;

    fn run(self, _: &Context) -> Result<Called> {
        let arguments = match self.arguments.as_str() {
            "-" => arguments(&std::io::read_to_string(std::io::stdin())?),
            text => arguments(text),
        }?;
        let server = Servers::find(&std::env::current_dir()?)?.get(&self.name)?;
        rigor_verifier::catch_interrupts()?;
        let session = Session::open(&self.name, &server, Duration::from_secs(self.timeout))?;
        let result = self.send(&session, arguments);
        session.close();
        result
    }
}

impl Call {
    fn send(&self, session: &Session, arguments: JsonObject) -> Result<Called> {
        let Self { name, tool, .. } = self;
        let hint =
            format!("`rigor connect {name} --format json` lists the tools and their schemas.");
        // Over HTTP, the listing also says which arguments must be repeated as headers.
        let tools = session.tools().map_err(VerifierError::from)?;
        if tools.iter().all(|listed| listed.name != *tool) {
            return Err(Error::usage(format!("`{name}` has no tool `{}`", printable(tool)), hint));
        }
        let result = session.call(tool, arguments).map_err(|fault| match fault {
            Fault::Protocol { code: BAD_ARGUMENTS, message } => {
                Error::usage(format!("the server refused the arguments: {message}"), hint)
            }
            fault => VerifierError::from(fault).into(),
        })?;
        Ok(Called {
            content: result.content.iter().map(|block| json!(block)).collect(),
            structured_content: result.structured_content,
            is_error: result.is_error == Some(true),
        })
    }
}

pub(super) fn arguments(json: &str) -> Result<JsonObject> {
    serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|cause| {
        let hint = r#"Write an object in single quotes, such as '{"path": "a.txt"}'."#;
        Error::usage(format!("the arguments are not a JSON object: {cause}"), hint)
    })
}

impl Report for Called {
    fn render(&self, out: &mut Text) {
        if self.is_error {
            writeln!(out, "The tool reported an error.");
        }
        for block in &self.content {
            let texts = [&block["text"], &block["resource"]["text"]];
            let labels =
                [&block["type"], &block["mimeType"], &block["uri"], &block["resource"]["uri"]];
            let label: Vec<_> = labels.into_iter().filter_map(Value::as_str).collect();
            match texts.into_iter().find_map(Value::as_str) {
                Some(text) => writeln!(out, "{}", text.strip_suffix('\n').unwrap_or(text)),
                None => writeln!(out, "[{}]", OneLine(label.join(" "))),
            }
        }
        if let Some(value) = self.structured_content.as_ref().filter(|_| self.content.is_empty()) {
            writeln!(out, "{value:#}");
        }
    }

    fn exit(&self) -> Exit {
        if self.is_error { Exit::PROBLEMS } else { Exit::SUCCESS }
    }
}
