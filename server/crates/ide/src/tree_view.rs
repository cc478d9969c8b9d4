//! The content of the tree view for one sentence: its trees, their steps, and its contradictions.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use treewright_base::{Code, Finding, Severity, TextRange, TokenRange, format_count};
use treewright_diff::TreeDifference;
use treewright_lint::FileContext;
use treewright_lint::messages::quote_words;
use treewright_parser::Model;
use treewright_render::{Drawing, Element, ElementKind, Elements, Focus};
use treewright_syntax::{AnnotationTree, AttributeKind, Block, NodeId, NodeKind, Word};
use treewright_transition::Derivation;
use treewright_workspace::{SentenceContext, format_file_name};

use crate::editing::outline::{EditableTree, build_editable_tree};
use crate::editing::sentence::EditableSentence;
use crate::focus::{find_cursor_target, find_element_target, is_read_by_parser};
use crate::model_status::{explain_missing_parser, filter_compatible_model};
use crate::parse_comparison::{ParseComparison, compare_with_best_parser};
use crate::rendered_tree::{MAX_WORDS, RenderedTree};
use crate::steps::build_step_view;

/// Swaps and unary chains can give even a short sentence any number of steps.
const MAX_STEPS: usize = 1500;

/// Each contradiction renders two trees.
const MAX_CONTRADICTIONS: usize = 5;

const MAX_ERRORS: usize = 20;

/// The view of one sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct TreeView {
    /// The text of the sentence.
    pub range: TextRange,
    /// The first and last words of the sentence.
    pub title: String,
    /// The annotated tree, which may be incomplete.
    pub annotated: RenderedTree,
    /// The parser's tree. If it is `None`, the note of `annotated` gives the reason.
    pub parsed: Option<RenderedTree>,
    /// The tree that operations apply to: `parsed` if it is a proposal, and otherwise `annotated`.
    /// It is `None` if that is not drawn whole.
    pub editable: Option<EditableTree>,
    /// The first syntax errors, whose nodes are marked in `annotated`.
    pub errors: Vec<ErrorView>,
    /// The contradictions nearest to the cursor, in text order.
    pub contradictions: Vec<ContradictionView>,
}

/// A syntax error in the sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ErrorView {
    /// The erroneous text.
    pub range: TextRange,
    /// The description of the error.
    pub message: String,
}

/// A contradiction, with the trees of both sentences.
#[derive(Clone, Debug, PartialEq)]
pub struct ContradictionView {
    /// The range of the finding.
    pub range: TextRange,
    /// The severity of the finding.
    pub severity: Severity,
    /// The message of the finding.
    pub message: Arc<str>,
    /// The tree of this sentence, and that of the sentence in `message`. They have no steps.
    pub sides: [RenderedTree; 2],
}

/// Returns the view of the sentence at `offset` of the file, or `None` if there is no sentence.
pub fn compute_tree_view(
    file_context: FileContext<'_>,
    offset: usize,
    model: Option<&Model>,
) -> Option<TreeView> {
    let mut sentence = EditableSentence::from_offset(file_context, offset, model)?;
    let Some(context) =
        SentenceContext::from_offset(file_context.corpus, file_context.file, offset)
    else {
        return compute_unreadable_view(&sentence, offset);
    };
    let is_too_long = context.words().len() > MAX_WORDS;
    let model = filter_compatible_model(context.corpus, model).filter(|_| !is_too_long);
    let comparison =
        model.and_then(|model| compare_with_best_parser(&context, file_context.lints, model));
    let mut parse = comparison.as_ref().map(|comparison| &comparison.parse);
    if let Some(proposal) = parse.filter(|_| !context.is_finished()) {
        sentence = sentence.with_parse(proposal);
        parse = parse.filter(|_| sentence.is_proposal());
    }
    let proposed_tree = sentence.is_proposal().then(|| sentence.build_tree());
    let tree = context.build_tree();
    let focus = find_focus(&context, offset);

    let difference_mask = comparison
        .as_ref()
        .map(|comparison| TreeDifference::compute_mask(&tree, &comparison.parse.tree))
        .unwrap_or_default();
    let error_nodes = collect_error_nodes(context.annotation_tree(), context.block);
    let drawing = Drawing {
        difference_mask: &difference_mask,
        error_nodes: &error_nodes,
        ..Drawing::new(context.annotation_tree())
    };
    let mut annotated = render_tree(&context, "Annotated".into(), drawing, focus);
    if !is_too_long {
        attach_steps(&mut annotated, &context, context.derivation(), context.words(), model);
        if comparison.is_none() {
            annotated.note = explain_missing_parser(context.corpus).into();
        }
    }
    if let Some(step_index) = context.find_step_at(offset - context.offset())
        && step_index < annotated.steps.len()
    {
        annotated.selected_step = Some(step_index);
    }
    Some(TreeView {
        range: context.sentence.range.offset_by(context.offset()),
        title: quote_words(context.words()),
        annotated,
        parsed: comparison.as_ref().map(|comparison| {
            render_parse(&context, comparison, proposed_tree.as_ref(), focus, model)
        }),
        editable: (!is_too_long).then(|| build_editable_tree(&sentence, parse)),
        errors: collect_error_views(context.block, context.offset()),
        contradictions: collect_contradiction_views(file_context, &context, offset),
    })
}

/// Returns the view of the block at `offset` that has no sentence for the parser, or `None` if its
/// tree has nothing to draw.
fn compute_unreadable_view(sentence: &EditableSentence<'_>, offset: usize) -> Option<TreeView> {
    let (block, block_offset) = (sentence.get_block(), sentence.get_offset());
    let tree = sentence.build_tree();
    let elements = Elements::new(&tree);
    let all_elements = elements.words.iter().chain(&elements.nodes);
    let range =
        all_elements.filter_map(|element| tree.get_range(element.id)).reduce(TextRange::cover)?;
    let focus = find_element_target(&tree, &elements, offset - block_offset)
        .and_then(|target| target.focus);
    let error_nodes = collect_error_nodes(&tree, block);
    let drawing = Drawing { error_nodes: &error_nodes, ..Drawing::new(&tree) };
    let get_range = |element: &Element| {
        element.range.or(tree.get_range(element.id)).unwrap_or(range).offset_by(block_offset)
    };
    let mut annotated = RenderedTree::new(
        sentence.file_context.file.id,
        "Annotated".into(),
        drawing,
        focus,
        get_range,
    );
    if annotated.note.is_empty() {
        annotated.note =
            "The parser reads a sentence once it has words and no syntax error.".into();
    }
    Some(TreeView {
        range: range.offset_by(block_offset),
        title: quote_words(&tree.to_analysis().0),
        annotated,
        parsed: None,
        editable: (tree.words().len() <= MAX_WORDS).then(|| build_editable_tree(sentence, None)),
        errors: collect_error_views(block, block_offset),
        contradictions: Vec::new(),
    })
}

fn collect_error_views(block: &Block, block_offset: usize) -> Vec<ErrorView> {
    (block.errors.iter().take(MAX_ERRORS))
        .map(|error| ErrorView {
            range: error.range.offset_by(block_offset),
            message: error.message.clone(),
        })
        .collect()
}

/// Returns the node of `tree` at the start of each error of `block`. An error in a wrapper, which
/// is usually not drawn, also marks the first constituent in it.
fn collect_error_nodes(tree: &AnnotationTree<'_>, block: &Block) -> Vec<NodeId> {
    let find_wrapped_node = |&node: &NodeId| {
        let mut children = tree.get_children(node).iter().copied();
        let child = children.find(|&child| tree.get_kind(child) != NodeKind::Metadata);
        child.filter(|_| tree.get_kind(node) == NodeKind::Grouping)
    };
    (block.errors.iter().take(MAX_ERRORS))
        .map(|error| tree.find_node_at(error.range.start as usize))
        .flat_map(|node| std::iter::successors(node, find_wrapped_node))
        .collect()
}

/// Returns the word or node of the annotated tree at `file_offset`.
fn find_focus(context: &SentenceContext<'_>, file_offset: usize) -> Option<Focus> {
    let elements = Elements::new(context.annotation_tree());
    find_cursor_target(context, &elements, file_offset - context.offset())?.focus
}

/// Renders the parser's tree with its steps. `proposed_tree` is the annotation after a proposal is
/// accepted, and `focus` refers to the annotated tree.
fn render_parse(
    context: &SentenceContext<'_>,
    comparison: &ParseComparison,
    proposed_tree: Option<&AnnotationTree<'_>>,
    focus: Option<Focus>,
    model: Option<&Model>,
) -> RenderedTree {
    let tree = context.annotation_tree();
    let elements = Elements::new(tree);
    let is_parsed = |focus: &Focus| {
        elements.get(*focus).is_some_and(|element| is_read_by_parser(tree, element))
    };
    let parse_focus = focus.filter(is_parsed).map(|focus| comparison.map_focus_to_parse(focus));
    let drawing = comparison.build_drawing(None);
    let drawing = Drawing { tree: proposed_tree.unwrap_or(drawing.tree), ..drawing };
    let mut rendered = render_tree(context, comparison.format_heading(), drawing, parse_focus);
    rendered.note = comparison.explain_confidence();
    let parse = &comparison.parse;
    attach_steps(&mut rendered, context, &parse.derivation, &parse.words, model);
    rendered
}

/// Renders `drawing`, a tree over the words of `context`, without steps. An element with no source
/// text gets the range of the same element of the annotation, or else the range of its words.
fn render_tree(
    context: &SentenceContext<'_>,
    heading: String,
    drawing: Drawing<'_>,
    focus: Option<Focus>,
) -> RenderedTree {
    let annotated_tree = context.annotation_tree();
    let annotated_nodes = Elements::new(annotated_tree).nodes;
    let annotated_ranges: FxHashMap<_, _> = (annotated_nodes.iter())
        .filter_map(|element| Some((get_element_key(annotated_tree, element), element.range?)))
        .collect();
    // In the row layout, the words and actions of a phrase are contiguous.
    let has_row_layout = context.has_row_layout();
    let get_range = |element: &Element| {
        let words = context.words().get(drawing.tree.get_tokens(element.id).to_range());
        let words_range =
            words.and_then(|words| Some(words.first()?.range.cover(words.last()?.range)));
        let own_range = element
            .range
            .filter(|_| drawing.tree.text() == annotated_tree.text())
            .or_else(|| annotated_ranges.get(&get_element_key(drawing.tree, element)).copied());
        let range = match (own_range, words_range) {
            (Some(own), Some(words)) if has_row_layout && element.kind == ElementKind::Phrase => {
                own.cover(words)
            }
            _ => own_range.or(words_range).unwrap_or(context.sentence.range),
        };
        range.offset_by(context.offset())
    };
    RenderedTree::new(context.file.id, heading, drawing, focus, get_range)
}

/// Returns the kind, words and category that identify `element` across trees over the same words.
fn get_element_key<'t>(
    tree: &'t AnnotationTree<'_>,
    element: &Element,
) -> (ElementKind, TokenRange, Option<&'t str>) {
    (element.kind, tree.get_tokens(element.id), tree.get_value(element.id, AttributeKind::Category))
}

/// Adds to `rendered` the steps of `derivation`, which builds its tree over `words`, and sets the
/// step index of each element.
fn attach_steps(
    rendered: &mut RenderedTree,
    context: &SentenceContext<'_>,
    derivation: &Derivation,
    words: &[Word],
    model: Option<&Model>,
) {
    let step_count = derivation.steps().len();
    let shown_count = step_count.min(MAX_STEPS);
    if step_count > MAX_STEPS {
        rendered.heading += &format!(
            " · the first {} of {} steps",
            format_count(MAX_STEPS),
            format_count(step_count)
        );
    }
    for step_index in 0..shown_count {
        rendered.steps.push(build_step_view(context.corpus, derivation, words, step_index, model));
        let shifted_count = derivation.state_before(step_index + 1).next_word();
        if let Some(word_index) = shifted_count.checked_sub(1) {
            rendered.words[word_index].step.get_or_insert(step_index);
        }
    }
    let (_, node_steps) = derivation.build_tree_with_steps();
    for (node, steps) in rendered.nodes.iter_mut().zip(node_steps) {
        node.step = steps.to_range().last().filter(|&step_index| step_index < shown_count);
    }
    let focused_element = match rendered.focus {
        Some(Focus::Word(word_index)) => rendered.words.get(word_index),
        Some(Focus::Node(node)) => rendered.nodes.get(node),
        None => None,
    };
    rendered.selected_step = focused_element.and_then(|element| element.step);
}

/// Returns the sentence's contradictions that are nearest to `file_offset`, in text order.
fn collect_contradiction_views(
    file_context: FileContext<'_>,
    context: &SentenceContext<'_>,
    file_offset: usize,
) -> Vec<ContradictionView> {
    let mut findings =
        file_context.collect_block_findings(context.block_index..context.block_index + 1);
    findings.retain(|finding| finding.code == Code::CONTRADICTION);
    findings.sort_by_key(|finding| file_offset.abs_diff(finding.range.start as usize));
    findings.truncate(MAX_CONTRADICTIONS);
    findings.sort_by_key(|finding| finding.range);
    findings.iter().filter_map(|finding| build_contradiction_view(context, finding)).collect()
}

fn build_contradiction_view(
    context: &SentenceContext<'_>,
    finding: &Finding,
) -> Option<ContradictionView> {
    let related = finding.related.first()?;
    let related_file = context.corpus.get_file(related.file)?;
    let related_context =
        SentenceContext::from_offset(context.corpus, related_file, related.range.start as usize)?;
    Some(ContradictionView {
        range: finding.range,
        severity: finding.severity,
        message: finding.message.clone(),
        sides: [
            render_contradiction_side(context, "Here", finding.range, &related_context),
            render_contradiction_side(&related_context, "Elsewhere", related.range, context),
        ],
    })
}

/// Renders the annotated tree of `context` with the focus at `file_range`. If `conflicting` has the
/// same words, the nodes that it lacks are marked.
fn render_contradiction_side(
    context: &SentenceContext<'_>,
    side_name: &str,
    file_range: TextRange,
    conflicting: &SentenceContext<'_>,
) -> RenderedTree {
    let tree = context.build_tree();
    let forms = context.words().iter().map(|word| word.form);
    let difference_mask = if forms.eq(conflicting.words().iter().map(|word| word.form)) {
        TreeDifference::compute_mask(&tree, &conflicting.build_tree())
    } else {
        Vec::new()
    };
    let file_offset = file_range.start as usize;
    let focus = find_focus(context, file_offset);
    let drawing = Drawing {
        difference_mask: &difference_mask,
        focus,
        ..Drawing::new(context.annotation_tree())
    };
    let file_name = format_file_name(&context.file.path);
    let line_number = context.file.document.rope().byte_to_line(file_offset) + 1;
    render_tree(context, format!("{side_name} · {file_name}:{line_number}"), drawing, focus)
}
