//! `initialize`: records the client's capabilities and returns the server's.

use tower_lsp::lsp_types::*;

use super::code_action::ACTION_KINDS;
use super::completion::TRIGGER_CHARACTERS;
use super::configuration::{apply_client_settings, update_workspace_folders};
use super::execute_command::COMMANDS;
use crate::lsp::protocol::capabilities::ClientCapabilities;
use crate::lsp::session::state::Session;

pub fn handle_initialize(session: &mut Session, params: InitializeParams) -> InitializeResult {
    let client_capabilities = ClientCapabilities::from_lsp(&params.capabilities);
    session.state.wait_and_write().client.capabilities = client_capabilities;
    apply_client_settings(session, &params.initialization_options.unwrap_or_default());
    let mut added = params.workspace_folders.unwrap_or_default();
    if added.is_empty()
        && let Some(uri) = params.root_uri
    {
        added.push(WorkspaceFolder { uri, name: String::new() });
    }
    update_workspace_folders(session, &WorkspaceFoldersChangeEvent { added, removed: Vec::new() });
    let version = Some(env!("CARGO_PKG_VERSION").into());
    InitializeResult {
        capabilities: build_server_capabilities(client_capabilities),
        server_info: Some(ServerInfo { name: "treewright".into(), version }),
    }
}

fn build_server_capabilities(client: ClientCapabilities) -> ServerCapabilities {
    let sync_options = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..TextDocumentSyncOptions::default()
    };
    // The protocol allows code action and rename options only if the client declares support.
    let code_action_provider = if client.code_action_literals {
        CodeActionProviderCapability::Options(CodeActionOptions {
            code_action_kinds: Some(ACTION_KINDS.map(|(_, lsp_kind)| lsp_kind).into()),
            resolve_provider: Some(true),
            ..CodeActionOptions::default()
        })
    } else {
        CodeActionProviderCapability::Simple(true)
    };
    let rename_provider = if client.prepare_rename {
        OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: WorkDoneProgressOptions::default(),
        })
    } else {
        OneOf::Left(true)
    };
    ServerCapabilities {
        position_encoding: Some(client.position_encoding.to_lsp()),
        text_document_sync: Some(TextDocumentSyncCapability::Options(sync_options)),
        hover_provider: Some(HoverProviderCapability::Simple(true)),
        document_formatting_provider: Some(OneOf::Left(true)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(code_action_provider),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(TRIGGER_CHARACTERS.map(String::from).into()),
            ..CompletionOptions::default()
        }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(vec![" ".into()]),
            ..SignatureHelpOptions::default()
        }),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: COMMANDS.iter().map(|&(name, _)| name.into()).collect(),
            ..ExecuteCommandOptions::default()
        }),
        definition_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(rename_provider),
        document_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(FoldingRangeProviderCapability::Simple(true)),
        selection_range_provider: Some(SelectionRangeProviderCapability::Simple(true)),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: None,
        }),
        ..ServerCapabilities::default()
    }
}
