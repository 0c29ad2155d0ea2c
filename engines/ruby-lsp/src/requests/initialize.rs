//! `initialize`: what each side can do.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::client::Client;
use crate::documents::{Folder, Open};
use crate::protocol::{Answer, Identifier, parse};
use crate::uri::Uri;

/// The files whose changes are wanted at once. Any other is noticed by polling.
const WATCHED: [&str; 6] = [
    "**/*.{rb,rbs,rake,ru,gemspec}",
    "**/{views,components}/**/*.{erb,haml,slim,jbuilder,builder,ruby}",
    "**/{locales,fixtures}/**/*.{yml,yaml}",
    "**/db/*structure.sql",
    "**/.rigor*.yml",
    "**/{Gemfile,Gemfile.lock,Rakefile,.ruby-version,.tool-versions,mise.toml,.gitignore}",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    #[serde(default)]
    capabilities: Value,
    workspace_folders: Option<Vec<Identifier>>,
    root_uri: Option<Uri>,
}

pub(crate) fn read(params: &Value) -> Answer<(Client, Open)> {
    let Params { capabilities, workspace_folders, root_uri } = parse(params)?;
    let mut folders: Vec<_> = workspace_folders.into_iter().flatten().map(|it| it.uri).collect();
    folders.extend(root_uri.filter(|_| folders.is_empty()));
    let folders = folders.iter().filter_map(Folder::at).collect();
    Ok((Client::new(&capabilities), Open { folders, ..Open::default() }))
}

pub(crate) fn answer(client: Client, commands: &[String]) -> Value {
    const INCREMENTAL: u8 = 2;
    json!({
        "capabilities": {
            "positionEncoding": client.encoding.name(),
            "textDocumentSync": { "openClose": true, "change": INCREMENTAL, "save": true },
            "hoverProvider": true,
            "completionProvider": { "triggerCharacters": [".", ":", "@"] },
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            "callHierarchyProvider": true,
            "workspaceSymbolProvider": true,
            "documentSymbolProvider": true,
            "inlayHintProvider": true,
            "codeActionProvider": { "codeActionKinds": [super::code_action::QUICK_FIX] },
            "executeCommandProvider": { "commands": commands },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        },
        "serverInfo": { "name": "rigor", "version": env!("CARGO_PKG_VERSION") },
    })
}

/// The parameters of `client/registerCapability`.
pub(crate) fn watchers() -> Value {
    json!({ "registrations": [{
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": WATCHED.map(|glob| json!({ "globPattern": glob })) },
    }] })
}
