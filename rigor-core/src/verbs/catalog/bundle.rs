//! `catalog bundle`: the program as an MCP bundle, which a desktop client installs in one step.

use std::io::Write;
use std::path::PathBuf;
use std::{env, fs};

use clap::builder::NonEmptyStringValueParser;
use miniz_oxide::deflate::{CompressionLevel, compress_to_vec};
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter, crc32};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::export::Export;
use super::package::{Package, PackageFlags};
use crate::gate::Refusal;
use crate::verbs::consent::ConsentFlags;
use crate::{Context, Error, OneLine, Plan, Report, Result, Text, Tool, Verb};

const EXTENSION: &str = "mcpb";

/// Pack this program as an .mcpb bundle, for clients such as Claude Desktop.
///
/// Without --yes, this shows its plan and changes nothing.
#[derive(Debug, clap::Args, Tool)]
#[tool(terminal_only = "it is for whoever publishes the program", errors(Refusal))]
pub(super) struct Bundle {
    /// The file to write. The default is the program's name, with `.mcpb`.
    file: Option<PathBuf>,

    /// Who publishes the bundle. The default is the program's author.
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    author: Option<String>,

    /// Pack this build of the program, such as one for another system, in place of the running one.
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,

    #[command(flatten)]
    package: PackageFlags,

    #[command(flatten)]
    consent: ConsentFlags,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(super) struct Packed {
    file: String,
    changed: bool,
    /// The bundle's manifest.json.
    manifest: Value,
}

impl Verb for Bundle {
    type Output = Packed;

    fn run(self, cx: &Context) -> Result<Packed> {
        let package = self.package.package(cx.app())?;
        let file = self.file.unwrap_or_else(|| format!("{}.{EXTENSION}", package.name).into());
        if file.extension().is_none_or(|extension| extension != EXTENSION) {
            let message = format!("{} would not be taken for a bundle", file.display());
            return Err(Error::usage(message, "End its name in `.mcpb`."));
        }
        let declared = cx.app().trees()[0].command.get_author().filter(|it| !it.is_empty());
        let author = (self.author.as_deref().or(declared))
            .ok_or_else(|| Error::usage("this program has no author", "Give one with --author."))?;

        let path = self.binary.map_or_else(env::current_exe, Ok)?;
        let refuse = |problem: String| {
            Error::usage(format!("{}: {problem}", path.display()), "Name a build of this program.")
        };
        let binary = fs::read(&path).map_err(|error| refuse(error.to_string()))?;
        let platform = platform_of(&binary)
            .ok_or_else(|| refuse("it is no program for Linux, macOS or Windows".to_owned()))?;
        let suffix = if platform == "win32" { ".exe" } else { "" };
        let entry = format!("server/{}{suffix}", package.name);

        let manifest = manifest(&package, author, platform, &entry, &Export::of(cx.app())?);
        let plan = Plan::new(format!("Pack {} {} for {platform}.", package.name, package.version))
            .write(&file, archive(&manifest, &entry, &binary).map_err(Error::internal)?)?;
        let changed = self.consent.commit(plan, cx)?;
        Ok(Packed { file: file.display().to_string(), changed, manifest })
    }
}

impl Report for Packed {
    fn render(&self, out: &mut Text) {
        match self.changed {
            true => writeln!(out, "Wrote {}", OneLine(&self.file)),
            false => writeln!(out, "{} is current", OneLine(&self.file)),
        }
    }
}

/// By the first bytes of ELF, PE and Mach-O, and in Node's words.
fn platform_of(binary: &[u8]) -> Option<&'static str> {
    match binary {
        [0x7f, b'E', b'L', b'F', ..] => Some("linux"),
        [b'M', b'Z', ..] => Some("win32"),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some("darwin"),
        _ => None,
    }
}

fn manifest(
    package: &Package,
    author: &str,
    platform: &str,
    entry: &str,
    export: &Export,
) -> Value {
    // A desktop client starts its servers in no project, and there a server refuses every path.
    let root = json!({
        "type": "directory",
        "title": "Folder",
        "description": "The tools work in this folder, and every path stays inside it.",
        "required": true,
    });
    let mut settings = Map::from_iter([("root".to_owned(), root)]);
    let mut args = package.server.clone();
    args.extend(["--root", "${user_config.root}"].map(str::to_owned));

    // A call can give all else, and a variable that is set but empty would replace a default.
    let mut variables = Map::new();
    for variable in package.variables.iter().filter(|it| it.is_required || it.is_secret) {
        let mut setting = json!({
            "type": "string",
            "title": variable.name,
            "description": variable.description,
            "required": variable.is_required,
            "sensitive": variable.is_secret,
        });
        if !variable.is_required {
            // Without a default, the client would pass the placeholder itself.
            setting["default"] = "".into();
        }
        let placeholder = format!("${{user_config.{}}}", variable.name);
        variables.insert(variable.name.clone(), placeholder.into());
        settings.insert(variable.name.clone(), setting);
    }

    let tools = export.tools.iter().map(|tool| {
        json!({ "name": tool.name, "description": tool.description.lines().next().unwrap_or("") })
    });
    json!({
        "manifest_version": "0.3",
        "name": package.name,
        "version": package.version,
        "description": package.description,
        "author": { "name": author },
        "server": {
            "type": "binary",
            "entry_point": entry,
            "mcp_config": { "command": format!("${{__dirname}}/{entry}"), "args": args, "env": variables },
        },
        "tools": Value::from_iter(tools),
        "user_config": settings,
        "compatibility": { "platforms": [platform] },
    })
}

/// The same input gives the same bytes, so that the plan's digest holds.
fn archive(
    manifest: &Value,
    entry: &str,
    binary: &[u8],
) -> std::result::Result<Vec<u8>, rawzip::Error> {
    /// The earliest time that a ZIP file can state.
    const START_OF_1980: i64 = 315_532_800;

    let manifest = format!("{manifest:#}\n");
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for (name, mode, bytes) in
        [("manifest.json", 0o100644, manifest.as_bytes()), (entry, 0o100755, binary)]
    {
        let (mut file, _) = zip
            .new_file(name)
            .compression_method(CompressionMethod::DEFLATE)
            .last_modified(UtcDateTime::from_unix(START_OF_1980))
            .unix_permissions(mode)
            .start()?;
        file.write_all(&compress_to_vec(bytes, CompressionLevel::DefaultLevel as u8))?;
        file.finish(DataDescriptorOutput::new(crc32(bytes), bytes.len() as u64))?;
    }
    zip.finish()
}
