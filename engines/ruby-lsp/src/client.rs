//! What the client says that it can do.

use serde_json::Value;

use crate::text::Encoding;

#[derive(Clone, Copy, Default)]
pub(crate) struct Client {
    pub(crate) encoding: Encoding,
    pub(crate) renders_markdown: bool,
    pub(crate) nests_symbols: bool,
    pub(crate) watches_files: bool,
    pub(crate) refreshes_hints: bool,
    pub(crate) moves_files: bool,
    pub(crate) takes_label_offsets: bool,
}

impl Client {
    /// A capability that is missing or malformed is one that it lacks.
    pub(crate) fn new(capabilities: &Value) -> Self {
        let has = |pointer| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let list = |pointer| {
            let items = capabilities.pointer(pointer).and_then(Value::as_array);
            items.into_iter().flatten().filter_map(Value::as_str)
        };
        Self {
            // They come in the order that the client prefers.
            encoding: list("/general/positionEncodings")
                .find_map(Encoding::named)
                .unwrap_or_default(),
            renders_markdown: list("/textDocument/hover/contentFormat").any(|it| it == "markdown"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            moves_files: list("/workspace/workspaceEdit/resourceOperations")
                .any(|it| it == "rename"),
            takes_label_offsets: has(
                "/textDocument/signatureHelp/signatureInformation/parameterInformation/labelOffsetSupport",
            ),
        }
    }
}
