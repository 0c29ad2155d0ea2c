use std::time::Duration;

use rigor_core::{Context, Error, Exit, OneLine, Report, Result, Text, Tool, Verb};
use rigor_verifier::{Fault, JsonObject, Servers, Session, VerifierError, printable};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::words::HEADING;

/// JSON-RPC's "invalid params".
const BAD_ARGUMENTS: i32 = -32602;
const UNKNOWN_METHOD: i32 = -32601;
const UNKNOWN_RESOURCE: i32 = -32002;

/// Call one tool of a saved MCP server, read one of its resources, or get one of its prompts.
///
/// The server is not confined. It exits 1 if the tool reports an error.
#[derive(clap::Args, Tool)]
#[tool(terminal_only = "it starts other programs", errors(VerifierError))]
#[tool(example = r#"rigor call files read_text_file '{"path": "README.md"}'"#)]
#[tool(example = "rigor call sqlite --resource memo://insights")]
pub(crate) struct Call {
    /// The server, as `rigor connect` saved it.
    name: String,

    /// The tool to call, or the URI of the resource, or the name of the prompt.
    tool: String,

    /// Its arguments, as a JSON object, or `-` to read them from standard input.
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,

    /// Read a resource.
    #[arg(long, conflicts_with_all = ["prompt", "arguments"])]
    resource: bool,

    /// Get a prompt.
    #[arg(long)]
    prompt: bool,

    /// How long the server may take over each request.
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
}

/// The result, with MCP's keys.
#[derive(Serialize, JsonSchema)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub(crate) enum Called {
    Tool {
        content: Vec<Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        structured_content: Option<Value>,
        is_error: bool,
    },
    Resource {
        contents: Vec<Value>,
    },
    Prompt {
        description: Option<String>,
        messages: Vec<Value>,
    },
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
        let result = match (self.resource, self.prompt) {
            (true, _) => self.read(&session),
            (_, true) => self.get(&session, arguments),
            _ => self.send(&session, arguments),
        };
        session.close();
        result
    }
}

impl Call {
    fn send(&self, session: &Session, arguments: JsonObject) -> Result<Called> {
        // Over HTTP, the listing also says which arguments must be repeated as headers.
        let tools = session.tools().map_err(VerifierError::from)?;
        if tools.iter().all(|listed| listed.name != self.tool) {
            return Err(self.unlisted("tool"));
        }
        let result =
            session.call(&self.tool, arguments).map_err(|it| self.refused_arguments(it))?;
        Ok(Called::Tool {
            content: values(&result.content),
            structured_content: result.structured_content,
            is_error: result.is_error == Some(true),
        })
    }

    /// A resource need not be listed: a template may stand for it.
    fn read(&self, session: &Session) -> Result<Called> {
        match session.resource(&self.tool) {
            Ok(contents) => Ok(Called::Resource { contents: values(&contents) }),
            Err(Fault::Protocol {
                code: BAD_ARGUMENTS | UNKNOWN_METHOD | UNKNOWN_RESOURCE,
                ..
            }) => Err(self.unlisted("resource")),
            Err(fault) => Err(VerifierError::from(fault).into()),
        }
    }

    fn get(&self, session: &Session, arguments: JsonObject) -> Result<Called> {
        let prompts = session.prompts().map_err(VerifierError::from)?;
        if prompts.iter().all(|listed| listed.name != self.tool) {
            return Err(self.unlisted("prompt"));
        }
        let result =
            session.prompt(&self.tool, arguments).map_err(|it| self.refused_arguments(it))?;
        Ok(Called::Prompt { messages: values(&result.messages), description: result.description })
    }

    fn unlisted(&self, kind: &str) -> Error {
        self.usage(format!("`{}` has no {kind} `{}`", self.name, printable(&self.tool)))
    }

    fn refused_arguments(&self, fault: Fault) -> Error {
        match fault {
            Fault::Protocol { code: BAD_ARGUMENTS, message } => {
                self.usage(format!("the server refused the arguments: {message}"))
            }
            fault => VerifierError::from(fault).into(),
        }
    }

    fn usage(&self, message: String) -> Error {
        let hint = format!("`rigor connect {} --format json` lists all that it offers.", self.name);
        Error::usage(message, hint)
    }
}

fn values(items: &[impl Serialize]) -> Vec<Value> {
    items.iter().map(|item| json!(item)).collect()
}

pub(super) fn arguments(json: &str) -> Result<JsonObject> {
    serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|cause| {
        let hint = r#"Write an object in single quotes, such as '{"path": "a.txt"}'."#;
        Error::usage(format!("the arguments are not a JSON object: {cause}"), hint)
    })
}

impl Report for Called {
    fn render(&self, out: &mut Text) {
        match self {
            Self::Tool { content, structured_content, is_error } => {
                if *is_error {
                    writeln!(out, "The tool reported an error.");
                }
                content.iter().for_each(|block| render_block(out, block));
                if let Some(value) = structured_content.as_ref().filter(|_| content.is_empty()) {
                    writeln!(out, "{value:#}");
                }
            }
            Self::Resource { contents } => contents.iter().for_each(|it| render_block(out, it)),
            Self::Prompt { messages, .. } => messages.iter().for_each(|message| {
                let role = OneLine(message["role"].as_str().unwrap_or_default());
                out.styled(HEADING, format_args!("{role}:\n"));
                render_block(out, &message["content"]);
            }),
        }
    }

    fn exit(&self) -> Exit {
        match self {
            Self::Tool { is_error: true, .. } => Exit::PROBLEMS,
            _ => Exit::SUCCESS,
        }
    }
}

/// Its text, or else what it is.
fn render_block(out: &mut Text, block: &Value) {
    let texts = [&block["text"], &block["resource"]["text"]];
    let labels = [&block["type"], &block["mimeType"], &block["uri"], &block["resource"]["uri"]];
    let label: Vec<_> = labels.into_iter().filter_map(Value::as_str).collect();
    match texts.into_iter().find_map(Value::as_str) {
        Some(text) => writeln!(out, "{}", text.strip_suffix('\n').unwrap_or(text)),
        None => writeln!(out, "[{}]", OneLine(label.join(" "))),
    }
}
