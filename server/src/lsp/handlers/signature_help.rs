//! `textDocument/signatureHelp`: shows the parser's stack and input at the cursor.

use tower_lsp::lsp_types::{
    Documentation, ParameterInformation, ParameterLabel, SignatureHelp, SignatureHelpParams,
    SignatureHelpTriggerKind, SignatureInformation, TextDocumentPositionParams,
};
use treewright_ide::compute_signature_help;
use treewright_syntax::Format;

use crate::lsp::session::state::Session;

pub fn handle_signature_help(
    session: &mut Session,
    params: SignatureHelpParams,
) -> Option<SignatureHelp> {
    let TextDocumentPositionParams { text_document, position } =
        params.text_document_position_params;
    let (context, converter) = session.state.find_corpus_file(&text_document.uri)?;
    let is_automatic = params.context.is_some_and(|trigger| {
        trigger.trigger_kind != SignatureHelpTriggerKind::INVOKED && !trigger.is_retrigger
    });
    // In a format without written actions, the parser's state is shown only on request.
    if is_automatic && context.corpus.id().format != Format::Wca {
        return None;
    }
    let model = session.get_model(context.corpus);
    let help = compute_signature_help(context, converter.to_offset(position), model)?;
    let stack_label = format!("{}  *", help.stack).trim_start().to_owned();
    let signature = SignatureInformation {
        label: format!("{stack_label}  {}", help.input).trim_end().into(),
        documentation: help.next_actions.map(Documentation::String),
        parameters: Some(vec![ParameterInformation {
            label: ParameterLabel::Simple(stack_label),
            documentation: None,
        }]),
        active_parameter: None,
    };
    Some(SignatureHelp {
        signatures: vec![signature],
        active_signature: Some(0),
        active_parameter: Some(0),
    })
}
