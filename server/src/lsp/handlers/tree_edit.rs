//! `treewright/edit`, and the requests that help to choose an operation.

use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Location, TextDocumentPositionParams};
use treewright_base::{FileId, TextRange};
use treewright_ide::{
    self as ide, EditableSentence, FileEdits, LabelPosition, compute_operation_edit,
    find_next_unfinished_sentence, rank_labels, rank_targets,
};
use treewright_syntax::NodeId;

use super::workspace_edit::build_verified_edit;
use crate::lsp::protocol::edit::{
    EditEffect, EditParams, EditResult, LabelField, LabelsParams, NodeReference, Operation,
    RankedLabel, Target, TargetsParams, TreeReference,
};
use crate::lsp::protocol::errors::{build_content_modified_error, build_request_failed_error};
use crate::lsp::protocol::positions::PositionConverter;
use crate::lsp::session::state::Session;

/// The sentence that a request refers to.
struct RequestedSentence<'a> {
    sentence: EditableSentence<'a>,
    converter: PositionConverter<'a>,
    file: FileId,
}

pub fn handle_edit(session: &mut Session, params: EditParams) -> Result<EditResult> {
    let requested = find_sentence(session, &params.tree, params.operation.get_main_node())?;
    let operation = convert_operation(&requested, params.operation)?;
    let edit = compute_operation_edit(&requested.sentence, &operation)
        .map_err(|error| build_request_failed_error(&error.to_string()))?;
    let files = [FileEdits { file: requested.file, edits: edit.edits }];
    Ok(EditResult {
        edit: build_verified_edit(&session.state, &files).ok_or_else(build_stale_error)?,
        effect: EditEffect {
            title: edit.title,
            new_ids: edit.new_ids.into_iter().map(|id| id.map(NodeId::index)).collect(),
            created_id: edit.created_node.map(NodeId::index),
        },
    })
}

pub fn handle_targets(session: &mut Session, params: TargetsParams) -> Result<Vec<Target>> {
    let requested = find_sentence(session, &params.tree, params.node)?;
    let targets = rank_targets(&requested.sentence, requested.resolve_node(params.node)?);
    let convert = |ide::Target { node, probability }| Target { id: node.index(), probability };
    Ok(targets.into_iter().map(convert).collect())
}

pub fn handle_labels(session: &mut Session, params: LabelsParams) -> Result<Vec<RankedLabel>> {
    let requested = find_sentence(session, &params.tree, params.node)?;
    let node = requested.resolve_node(params.node)?;
    let position = match params.field {
        LabelField::Label => LabelPosition::Label(node),
        LabelField::Class => LabelPosition::Class(node),
        LabelField::FunctionTag => LabelPosition::FunctionTag(node),
        LabelField::NewPhrase => {
            let last = requested.resolve_node(params.last.unwrap_or(params.node))?;
            LabelPosition::NewPhrase(node, last)
        }
        LabelField::EmptyElement => LabelPosition::EmptyElement(node),
        LabelField::EnhancedArc => LabelPosition::EnhancedArc(node),
    };
    let convert = |ide::RankedLabel { label, probability }| RankedLabel { label, probability };
    Ok(rank_labels(&requested.sentence, position).into_iter().map(convert).collect())
}

pub fn handle_next_unfinished(
    session: &mut Session,
    params: TextDocumentPositionParams,
) -> Option<Location> {
    let (context, converter) = session.state.find_corpus_file(&params.text_document.uri)?;
    let next = find_next_unfinished_sentence(context, converter.to_offset(params.position))?;
    let offset = next.offset() + next.words().first()?.range.start as usize;
    session.state.get_location(next.file.id, TextRange::new(offset, offset))
}

/// Returns the sentence of `node`. Fails if the document or the proposal differs from `tree`.
fn find_sentence<'a>(
    session: &'a Session,
    tree: &TreeReference,
    node: NodeReference,
) -> Result<RequestedSentence<'a>> {
    let report_no_sentence = || build_request_failed_error("The position is not in a sentence.");
    let (context, converter) =
        session.state.find_corpus_file(&tree.text_document.uri).ok_or_else(report_no_sentence)?;
    let file = context.file.id;
    if session.state.get_version(file) != Some(tree.text_document.version) {
        return Err(build_stale_error());
    }
    let offset = converter.to_offset(node.to_position());
    let mut sentence =
        EditableSentence::from_offset(context, offset, session.get_model(context.corpus))
            .ok_or_else(report_no_sentence)?;
    if let Some(fingerprint) = &tree.fingerprint {
        sentence = sentence.with_proposal();
        if *fingerprint != sentence.compute_fingerprint().to_string() {
            return Err(build_stale_error());
        }
    }
    Ok(RequestedSentence { sentence, converter, file })
}

fn build_stale_error() -> Error {
    build_content_modified_error(
        "The sentence has changed since this version, so nothing was done.",
    )
}

impl RequestedSentence<'_> {
    fn resolve_node(&self, reference: NodeReference) -> Result<NodeId> {
        let node = match reference.id {
            Some(id) => Some(NodeId::from_index(id as usize)),
            None => self.sentence.find_node(self.converter.to_offset(reference.to_position())),
        };
        node.ok_or_else(|| build_request_failed_error("The nodes are in different sentences."))
    }
}

fn convert_operation(
    requested: &RequestedSentence<'_>,
    operation: Operation,
) -> Result<ide::Operation> {
    let resolve = |reference| requested.resolve_node(reference);
    let resolve_head = |head: Option<NodeReference>| head.map_or(Ok(NodeId::SENTENCE), resolve);
    Ok(match operation {
        Operation::Reattach { node, parent } => {
            ide::Operation::Reattach { node: resolve(node)?, parent: resolve_head(parent)? }
        }
        Operation::Wrap { first, last, label } => {
            ide::Operation::Wrap { first: resolve(first)?, last: resolve(last)?, label }
        }
        Operation::Unwrap { node } => ide::Operation::Unwrap { node: resolve(node)? },
        Operation::SetAttribute { node, name, value } => {
            let value = value.unwrap_or_default();
            ide::Operation::SetAttribute { node: resolve(node)?, name, value }
        }
        Operation::ToggleFunctionTag { node, tag } => {
            ide::Operation::ToggleFunctionTag { node: resolve(node)?, tag }
        }
        Operation::InsertEmptyElement { node, after: is_after, form, label } => {
            ide::Operation::InsertEmptyElement { node: resolve(node)?, is_after, form, label }
        }
        Operation::DeleteEmptyElement { node } => {
            ide::Operation::DeleteEmptyElement { node: resolve(node)? }
        }
        Operation::Coindex { node, antecedent } => {
            ide::Operation::Coindex { node: resolve(node)?, antecedent: resolve(antecedent)? }
        }
        Operation::AddEnhancedArc { node, head, relation } => {
            let (node, head) = (resolve(node)?, resolve_head(head)?);
            ide::Operation::AddEnhancedArc { node, head, relation }
        }
        Operation::RemoveEnhancedArc { node, head, relation } => {
            let (node, head) = (resolve(node)?, resolve_head(head)?);
            ide::Operation::RemoveEnhancedArc { node, head, relation }
        }
        Operation::SplitWord { node, forms } => {
            ide::Operation::SplitWord { node: resolve(node)?, forms }
        }
        Operation::MergeWords { first, last } => {
            ide::Operation::MergeWords { first: resolve(first)?, last: resolve(last)? }
        }
        Operation::MakeMultiwordToken { first, last, form } => {
            let (first, last) = (resolve(first)?, resolve(last)?);
            ide::Operation::MakeMultiwordToken { first, last, form }
        }
        Operation::SplitSentence { node } => ide::Operation::SplitSentence { node: resolve(node)? },
        Operation::MergeSentences { .. } => ide::Operation::MergeSentences,
        Operation::AcceptNode { node } => ide::Operation::AcceptNode { node: resolve(node)? },
        Operation::Reparse { pinned, .. } => {
            let pinned = pinned.into_iter().map(resolve).collect::<Result<_>>()?;
            ide::Operation::Reparse { pinned }
        }
        Operation::AcceptSentence { .. } => ide::Operation::AcceptSentence,
    })
}
