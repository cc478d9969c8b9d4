//! `treewright/tree`: the trees, derivations and contradictions of the sentence at a position.

use tower_lsp::lsp_types::TextDocumentPositionParams;
use treewright_ide::{
    CandidateView, ContradictionView, ErrorView, ItemListView, ItemView, RenderedTree, StepView,
    TreeElement, compute_tree_view, template_grammar,
};
use treewright_syntax::TreeKind;

use crate::lsp::protocol::editable_tree::EditableTree;
use crate::lsp::protocol::tree::{
    Choice, Contradiction, Item, Items, Part, PartId, Picture, Step, SyntaxError, TreeView,
};
use crate::lsp::session::state::Session;
use crate::lsp::session::workspace_state::WorkspaceState;

pub fn handle_tree_view(
    session: &mut Session,
    params: TextDocumentPositionParams,
) -> Option<TreeView> {
    let state = &*session.state;
    let file = state.find_file_id(&params.text_document.uri)?;
    let converter = state.get_converter(file)?;
    let offset = converter.to_offset(params.position);
    let view = if let Some((directory, _)) = state.workspace.get_grammar_file(file) {
        let model = session.get_grammar_model(directory);
        template_grammar::compute_tree_view(&directory.grammar, file, offset, model)?
    } else {
        let context = state.workspace.get_file_context(file)?;
        compute_tree_view(context, offset, session.get_model(context.corpus))?
    };
    let convert_contradiction = |contradiction: ContradictionView| {
        let [local_tree, conflicting_tree] = contradiction.sides;
        Some(Contradiction {
            range: converter.to_lsp_range(contradiction.range),
            severity: contradiction.severity.into(),
            message: contradiction.message.to_string(),
            sides: [convert_tree(state, local_tree)?, convert_tree(state, conflicting_tree)?],
        })
    };
    let convert_error = |ErrorView { range, message }| SyntaxError {
        range: converter.to_lsp_range(range),
        message,
    };
    let convert_editable = |(tree, version): (treewright_ide::EditableTree, i32)| EditableTree {
        version,
        fingerprint: tree.fingerprint.to_string(),
        position: converter.to_position(tree.offset),
        is_proposal: tree.is_proposal,
        format: tree.format.into(),
        has_dependencies: tree.kind == TreeKind::Dependencies,
        nodes: tree.nodes.into_iter().map(Into::into).collect(),
        differences: tree.differences.into_iter().map(Into::into).collect(),
    };
    Some(TreeView {
        range: converter.to_lsp_range(view.range),
        title: view.title,
        annotated: convert_tree(state, view.annotated)?,
        parsed: view.parsed.and_then(|tree| convert_tree(state, tree)),
        editable: view.editable.zip(state.get_version(file)).map(convert_editable),
        errors: view.errors.into_iter().map(convert_error).collect(),
        contradictions: view.contradictions.into_iter().filter_map(convert_contradiction).collect(),
    })
}

fn convert_tree(state: &WorkspaceState, tree: RenderedTree) -> Option<Picture> {
    let converter = state.get_converter(tree.file)?;
    let convert_element = |element: TreeElement| Part {
        kind: element.kind.into(),
        id: element.id.index(),
        parent: element.parent.map(|parent| parent.index()),
        details: element.details,
        range: converter.to_lsp_range(element.range),
        words: element.words.into(),
        step_index: element.step,
    };
    Some(Picture {
        heading: tree.heading,
        note: tree.note,
        uri: state.get_file_uri(tree.file)?,
        svg: tree.svg,
        words: tree.words.into_iter().map(convert_element).collect(),
        nodes: tree.nodes.into_iter().map(convert_element).collect(),
        focus: tree.focus.map(PartId::from),
        steps: tree.steps.into_iter().map(convert_step).collect(),
        step_index: tree.selected_step,
    })
}

fn convert_step(step: StepView) -> Step {
    let convert_candidate = |candidate: CandidateView| Choice {
        action: candidate.action,
        output: candidate.probability,
        percentage: candidate.percentage,
        count: candidate.corpus_count,
        is_taken: candidate.is_taken,
    };
    Step {
        action: step.action,
        stack: convert_items(step.stack),
        input: convert_items(step.input),
        choices: step.candidates.into_iter().map(convert_candidate).collect(),
    }
}

fn convert_items(list: ItemListView) -> Items {
    let convert_item =
        |item: ItemView| Item { label: item.label, text: item.text, words: item.words.into() };
    Items {
        items: list.items.into_iter().map(convert_item).collect(),
        omitted_count: list.omitted_count,
    }
}
