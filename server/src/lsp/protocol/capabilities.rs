//! The client capabilities that affect the server's behaviour.

use serde::Deserialize;
use serde_json::Value;
use tower_lsp::lsp_types::{self, MarkupKind, ResourceOperationKind};

use super::positions::PositionEncoding;

/// The features that the client supports, extracted from its `initialize` request.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClientCapabilities {
    pub position_encoding: PositionEncoding,
    pub hover_markdown: bool,
    pub hover_images: bool,
    pub related_information: bool,
    pub inlay_hint_refresh: bool,
    pub work_done_progress: bool,
    pub hierarchical_symbols: bool,
    pub show_document: bool,
    pub status_notification: bool,
    pub versioned_edits: bool,
    pub change_annotations: bool,
    pub file_creation: bool,
    /// Whether the client accepts code actions, and not only commands.
    pub code_action_literals: bool,
    /// Whether the client can obtain the edit of a code action through `codeAction/resolve`.
    pub code_action_edit_resolution: bool,
    pub prepare_rename: bool,
    pub save_document_command: bool,
    pub completion_label_details: bool,
    pub watcher_registration: bool,
    pub apply_edit: bool,
}

/// The `experimental` client capabilities that the server recognizes.
#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ExperimentalCapabilities {
    /// The client handles `treewright/status`.
    #[serde(deserialize_with = "deserialize_flag")]
    status_notification: bool,
    /// The client renders SVG `data:` images in Markdown hovers.
    #[serde(deserialize_with = "deserialize_flag")]
    hover_images: bool,
    /// The client implements the command `treewright.saveDocument`.
    #[serde(deserialize_with = "deserialize_flag")]
    save_document_command: bool,
}

impl ClientCapabilities {
    pub fn from_lsp(client: &lsp_types::ClientCapabilities) -> Self {
        let text_document = client.text_document.as_ref();
        let workspace = client.workspace.as_ref();
        let window = client.window.as_ref();
        let experimental = (client.experimental.as_ref())
            .and_then(|value| ExperimentalCapabilities::deserialize(value).ok())
            .unwrap_or_default();
        let encodings =
            client.general.as_ref().and_then(|general| general.position_encodings.as_deref());
        // The formats are in the order of the client's preference.
        let hover_format = text_document
            .and_then(|document| document.hover.as_ref()?.content_format.as_ref()?.first());
        let hover_markdown = hover_format == Some(&MarkupKind::Markdown);
        let diagnostics = text_document.and_then(|document| document.publish_diagnostics.as_ref());
        let symbols = text_document.and_then(|document| document.document_symbol.as_ref());
        let rename = text_document.and_then(|document| document.rename.as_ref());
        let code_action = text_document.and_then(|document| document.code_action.as_ref());
        let resolves_edit = code_action
            .and_then(|action| action.resolve_support.as_ref())
            .is_some_and(|support| support.properties.iter().any(|name| name == "edit"));
        let completion_item = text_document
            .and_then(|document| document.completion.as_ref()?.completion_item.as_ref());
        let workspace_edit = workspace.and_then(|workspace| workspace.workspace_edit.as_ref());
        let inlay_hint = workspace.and_then(|workspace| workspace.inlay_hint.as_ref());
        let watched_files = workspace.and_then(|workspace| workspace.did_change_watched_files);
        Self {
            position_encoding: PositionEncoding::from_client_preferences(
                encodings.unwrap_or_default(),
            ),
            hover_markdown,
            hover_images: hover_markdown && experimental.hover_images,
            related_information: is_true(diagnostics.and_then(|group| group.related_information)),
            inlay_hint_refresh: is_true(inlay_hint.and_then(|group| group.refresh_support)),
            work_done_progress: is_true(window.and_then(|window| window.work_done_progress)),
            hierarchical_symbols: is_true(
                symbols.and_then(|group| group.hierarchical_document_symbol_support),
            ),
            show_document: window
                .and_then(|window| window.show_document.as_ref())
                .is_some_and(|group| group.support),
            status_notification: experimental.status_notification,
            versioned_edits: is_true(workspace_edit.and_then(|group| group.document_changes)),
            change_annotations: workspace_edit
                .is_some_and(|group| group.change_annotation_support.is_some()),
            file_creation: workspace_edit
                .and_then(|group| group.resource_operations.as_ref())
                .is_some_and(|operations| operations.contains(&ResourceOperationKind::Create)),
            code_action_literals: code_action
                .is_some_and(|group| group.code_action_literal_support.is_some()),
            code_action_edit_resolution: resolves_edit
                && is_true(code_action.and_then(|group| group.data_support)),
            prepare_rename: is_true(rename.and_then(|group| group.prepare_support)),
            save_document_command: experimental.save_document_command,
            completion_label_details: is_true(
                completion_item.and_then(|group| group.label_details_support),
            ),
            watcher_registration: is_true(
                watched_files.and_then(|group| group.dynamic_registration),
            ),
            apply_edit: is_true(workspace.and_then(|workspace| workspace.apply_edit)),
        }
    }
}

fn is_true(capability: Option<bool>) -> bool {
    capability == Some(true)
}

/// Reads any value other than `true` as false, so that one invalid flag does not disable the others.
fn deserialize_flag<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<bool, D::Error> {
    Ok(Value::deserialize(deserializer)? == Value::Bool(true))
}
