//! Inlay hints: the parser's analysis of each sentence, shown beside the text.

mod column_alignment;

use treewright_base::{TextRange, escape_control_characters, format_probability};
use treewright_lint::messages::{
    describe_action, describe_node, format_stack, format_symbol, quote_words,
};
use treewright_lint::{CorpusLints, FileContext};
use treewright_parser::{Model, Parse};
use treewright_render::{Drawing, Focus};
use treewright_syntax::{
    Action, Annotation, AnnotationTree, AttributeKind, Column, Dependency, Format, Tree,
};
use treewright_workspace::SentenceContext;

use self::column_alignment::compute_cell_padding;
use crate::held_out::{
    HeldOutDisagreement, explain_held_out_confidence, find_held_out_disagreement,
};
use crate::parse_comparison::{ComparisonOutcome, ParseComparison, compare_with_parser};

/// The maximum width of the tree in a sentence hint.
pub(crate) const MAX_TREE_COLUMNS: usize = 60;

/// The width below which that tree is never narrowed.
const MIN_TREE_COLUMNS: usize = 30;

/// The tree is narrowed after a long line, so that the two together fit this width.
const MAX_LINE_AND_TREE_COLUMNS: usize = 120;

/// A hint at the end of a line with more characters would be off screen.
const MAX_VISIBLE_LINE_LENGTH: usize = 110;

/// The maximum number of proposed actions in one hint.
const MAX_PROPOSED_ACTIONS: usize = 6;

/// The maximum number of items in a stack hint.
const MAX_STACK_ITEMS: usize = 4;

/// A short text shown at a position in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlayHint {
    /// The byte offset that the hint precedes.
    pub offset: usize,
    /// The text to show.
    pub text: String,
    /// An explanation of `text`.
    pub tooltip: Option<String>,
}

/// The kinds of hint to show. All but `alignment` are enabled by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HintSettings {
    /// Each sentence's comparison outcome, confidence and tree.
    pub sentence: bool,
    /// The parser's prediction, where it differs from a finished annotation.
    pub disagreement: bool,
    /// The parser's classes, actions and arcs, where the annotation has none.
    pub proposal: bool,
    /// The top of the stack, after each row that builds structure.
    pub stack: bool,
    /// Spaces that align the columns of CoNLL-U.
    pub alignment: bool,
}

impl Default for HintSettings {
    fn default() -> Self {
        Self { sentence: true, disagreement: true, proposal: true, stack: true, alignment: false }
    }
}

/// Returns the hints within `range` of the file, sorted by offset. Without a `model`, it returns
/// only stack and alignment hints.
pub fn compute_inlay_hints(
    file_context: FileContext<'_>,
    range: TextRange,
    model: Option<&Model>,
    settings: HintSettings,
) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    for context in SentenceContext::iter_range(file_context.corpus, file_context.file, range) {
        let mut sentence_hints =
            collect_analysis_hints(&context, file_context.lints, model, settings);
        if settings.alignment && context.format() == Format::Conllu {
            sentence_hints.extend(collect_padding_hints(&context, &sentence_hints));
        }
        hints.append(&mut sentence_hints);
    }
    hints.retain(|hint| range.contains_inclusive(hint.offset));
    // Only a sentence hint has a tooltip, and it follows the other hints at its offset.
    hints.sort_by_key(|hint| (hint.offset, hint.tooltip.is_some()));
    hints
}

/// Returns the hints about the analysis of the sentence of `context`.
fn collect_analysis_hints(
    context: &SentenceContext<'_>,
    lints: &CorpusLints,
    model: Option<&Model>,
    settings: HintSettings,
) -> Vec<InlayHint> {
    if !context.block.errors.is_empty() {
        return Vec::new();
    }
    let mut hints = if settings.stack { collect_stack_hints(context) } else { Vec::new() };
    let model = model.filter(|_| settings.sentence || settings.disagreement || settings.proposal);
    let Some(comparison) = model.and_then(|model| compare_with_parser(context, model)) else {
        return hints;
    };
    match comparison.outcome {
        ComparisonOutcome::Different(_) if settings.disagreement => {
            hints.extend(collect_disagreement_hints(context, &comparison));
        }
        ComparisonOutcome::Proposal if settings.proposal => {
            hints.extend(collect_proposal_hints(context, &comparison.parse));
        }
        _ => {}
    }
    if settings.sentence {
        hints.push(build_sentence_hint(context, lints, &comparison));
    }
    hints
}

/// Returns the hints of spaces that align the rows of `context`, which already show `other_hints`.
fn collect_padding_hints(
    context: &SentenceContext<'_>,
    other_hints: &[InlayHint],
) -> Vec<InlayHint> {
    let measure_hints = |cell: TextRange| -> usize {
        let cell = cell.offset_by(context.offset());
        let cell_hints = other_hints.iter().filter(|hint| cell.contains_inclusive(hint.offset));
        // VS Code shows two columns of padding before such a hint.
        cell_hints.map(|hint| hint.text.chars().count() + 2).sum()
    };
    let padding = compute_cell_padding(&context.file.document, context.block, measure_hints);
    padding
        .into_iter()
        .map(|(end, width)| build_hint(context, end as u32, " ".repeat(width)))
        .collect()
}

/// Returns a hint without a tooltip at `block_offset` of the sentence's block.
fn build_hint(context: &SentenceContext<'_>, block_offset: u32, text: String) -> InlayHint {
    InlayHint { offset: context.offset() + block_offset as usize, text, tooltip: None }
}

/// Returns the hint with the outcome of `comparison`, the confidence and a one-line tree. The tree
/// is the held-out prediction if that is confident and differs, and otherwise the parser's.
fn build_sentence_hint(
    context: &SentenceContext<'_>,
    lints: &CorpusLints,
    comparison: &ParseComparison,
) -> InlayHint {
    let (sign, focus) = match comparison.outcome {
        ComparisonOutcome::Equal => ("✓ agrees", None),
        ComparisonOutcome::Different(difference) => {
            ("≠ differs", difference.left_node.map(Focus::Node))
        }
        ComparisonOutcome::Proposal => ("→ proposes", None),
    };
    let mut summary =
        format!("{sign} {}", format_probability(comparison.parse.confidence.sentence));
    let held_out_tree;
    let mut drawing = comparison.build_drawing(focus);
    let mut tooltip =
        format!("{}. {}", comparison.format_heading(), comparison.explain_confidence());
    if let Some(disagreement) = find_held_out_disagreement(context, lints) {
        let HeldOutDisagreement { prediction, difference } = disagreement;
        let confidence = format_probability(prediction.confidence);
        summary = format!("? {confidence} likely, from the other sentences:");
        tooltip = explain_held_out_confidence(prediction.confidence);
        held_out_tree =
            AnnotationTree::from_analysis(context.words(), prediction.tree, AttributeKind::Class);
        let focus = difference.left_node.map(Focus::Node);
        drawing = Drawing { focus, ..Drawing::new(&held_out_tree) };
    }

    let block_offset = find_sentence_hint_offset(context) as usize;
    let line_range = context.get_line_range(TextRange::new(block_offset, block_offset));
    let line_width = context.block.text[line_range.start as usize..block_offset].chars().count();
    let tree_columns = MAX_LINE_AND_TREE_COLUMNS
        .saturating_sub(line_width)
        .clamp(MIN_TREE_COLUMNS, MAX_TREE_COLUMNS);
    let mut tree_line = Drawing { focus: None, ..drawing }.render_line(tree_columns);
    // An abbreviated tree has to keep the first difference visible.
    if tree_line.contains('…') {
        tree_line = drawing.render_line(tree_columns);
    }
    InlayHint {
        offset: context.offset() + block_offset,
        text: format!("{summary} {tree_line}"),
        tooltip: Some(tooltip),
    }
}

/// Returns the block-relative offset of the sentence hint: the end of the line with the sentence's
/// ID, or else the end of its first line. If neither is suitable, returns the sentence's start.
fn find_sentence_hint_offset(context: &SentenceContext<'_>) -> u32 {
    let (text, sentence) = (&context.block.text, context.sentence);
    let has_next_block = context.block_index + 1 < context.file.document.blocks().len();
    let has_visible_end = |line_range: &TextRange| {
        let continues_in_next_block = has_next_block && line_range.end as usize == text.len();
        text[line_range.to_range()].chars().nth(MAX_VISIBLE_LINE_LENGTH).is_none()
            && !continues_in_next_block
    };
    let comments = &text[..sentence.range.start as usize];
    let id_offset = sentence.id.as_deref().and_then(|id| comments.find(&format!("= {id}")));
    let id_line = id_offset.map(|offset| context.get_line_range(TextRange::new(offset, offset)));
    id_line
        .into_iter()
        .chain([context.get_line_range(sentence.range)])
        .find(has_visible_end)
        .map_or(sentence.range.start, |line_range| line_range.end)
}

/// Returns a hint with the stack after each `.wca` row that builds structure.
fn collect_stack_hints(context: &SentenceContext<'_>) -> Vec<InlayHint> {
    let Annotation::Actions(actions) = &context.sentence.annotation else { return Vec::new() };
    if !context.has_row_layout() {
        return Vec::new();
    }
    let derivation = context.derivation();
    let legal_actions = &actions[..derivation.actions().count()];
    let rows = legal_actions
        .chunk_by(|previous, next| next.range.start <= context.get_line_range(previous.range).end);
    let mut hints = Vec::new();
    let mut step_count = 0;
    for row in rows {
        step_count += row.len();
        let state = derivation.state_before(step_count);
        let builds_structure = row.iter().any(|written| written.action != Action::Shift);
        if builds_structure
            && !derivation.arena().is_finished(state)
            && let Some(last_action) = row.last()
        {
            let stack = format_stack(derivation.arena(), state, MAX_STACK_ITEMS);
            hints.push(build_hint(context, last_action.range.end, format!("[{stack}]")));
        }
    }
    hints
}

/// Returns hints for each arc that the parser predicts differently, or else for the first such
/// phrase or action.
fn collect_disagreement_hints(
    context: &SentenceContext<'_>,
    comparison: &ParseComparison,
) -> Vec<InlayHint> {
    let ParseComparison { parse, difference_mask, .. } = comparison;
    let mut differing_nodes = (0..difference_mask.len()).filter(|&node| difference_mask[node]);
    let mut hints: Vec<InlayHint> = match &context.sentence.annotation {
        Annotation::Dependencies(_) => {
            differing_nodes.filter_map(|node| build_node_hint(context, parse, node)).collect()
        }
        Annotation::Phrases { .. } if let Some(node) = differing_nodes.next() => {
            build_node_hint(context, parse, node).into_iter().collect()
        }
        _ => build_differing_action_hint(context, parse).into_iter().collect(),
    };
    for hint in &mut hints {
        hint.text.insert_str(0, "parser: ");
    }
    hints
}

/// Returns a hint for the first action of `parse` that differs from the annotation.
fn build_differing_action_hint(context: &SentenceContext<'_>, parse: &Parse) -> Option<InlayHint> {
    let parsed_steps = parse.derivation.steps();
    let mut step_pairs = context.derivation().steps().iter().zip(parsed_steps);
    let step_index =
        step_pairs.position(|(annotated, parsed)| annotated.action != parsed.action)?;
    let action = parsed_steps[step_index].action;
    let description = describe_action(context, step_index, action).replace('`', "");
    let confidence = format_probability(parse.confidence.steps[step_index]);
    let block_offset = context.get_step_range(step_index, Some(action)).end;
    Some(build_hint(context, block_offset, format!("{description} {confidence}")))
}

/// Returns hints for the classes, senses, actions and arcs of `parse` that the annotation lacks.
fn collect_proposal_hints(context: &SentenceContext<'_>, parse: &Parse) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    for (word, tagged_word) in context.words().iter().zip(&parse.words) {
        if word == tagged_word {
            continue;
        }
        let mut text = match (word.class, tagged_word.class) {
            (Some(_), _) => String::new(),
            (None, Some(class)) => format_symbol(class),
            (None, None) => continue,
        };
        if let Some(sense) = tagged_word.sense {
            text += &format!("%{}", format_symbol(sense));
        }
        hints.push(build_hint(context, word.class_range.end, text));
    }
    match &context.sentence.annotation {
        Annotation::Actions(_) => hints.extend(collect_proposed_action_hints(context, parse)),
        Annotation::Phrases { .. } => {}
        Annotation::Dependencies(rows) => {
            let unattached_words =
                (0..rows.len()).filter(|&word| rows[word].to_dependency().is_none());
            hints.extend(unattached_words.filter_map(|word| build_node_hint(context, parse, word)));
        }
    }
    hints
}

/// Returns hints for the actions of `parse` that the annotation lacks. In the row layout, an action
/// is on the row of the last shifted word; otherwise all are at the end of the sentence. A hint
/// shows the minimum confidence of its actions.
fn collect_proposed_action_hints(context: &SentenceContext<'_>, parse: &Parse) -> Vec<InlayHint> {
    let (annotated, proposed) = (context.derivation(), &parse.derivation);
    let missing_steps: Vec<usize> =
        (annotated.actions().count()..proposed.actions().count()).collect();
    let last_action_range = context.get_step_range(annotated.steps().len().saturating_sub(1), None);
    let has_row_layout = context.has_row_layout();
    let get_hint_offset = |step_index: usize| {
        if !has_row_layout {
            return context.sentence.range.end;
        }
        let word_index = proposed.state_before(step_index + 1).next_word().saturating_sub(1);
        let word = &context.words()[word_index];
        word.range.end.max(word.class_range.end).max(last_action_range.end)
    };
    let build_group_hint = |step_indices: &[usize]| {
        let mut parts = Vec::new();
        let mut min_confidence = 1.0_f32;
        for &step_index in step_indices.iter().take(MAX_PROPOSED_ACTIONS) {
            let action = proposed.steps()[step_index].action.to_string();
            parts.push(escape_control_characters(&action).into_owned());
            min_confidence = min_confidence.min(parse.confidence.steps[step_index]);
        }
        if step_indices.len() > MAX_PROPOSED_ACTIONS {
            parts.push("…".into());
        }
        let text = format!("{} {}", parts.join("  "), format_probability(min_confidence));
        build_hint(context, get_hint_offset(step_indices[0]), text)
    };
    missing_steps
        .chunk_by(|&previous, &next| get_hint_offset(previous) == get_hint_offset(next))
        .map(build_group_hint)
        .collect()
}

/// Returns a hint for `node` of the tree of `parse`, after a phrase's last word or an arc's DEPREL.
fn build_node_hint(context: &SentenceContext<'_>, parse: &Parse, node: usize) -> Option<InlayHint> {
    let words = context.words();
    let (block_offset, description) = match (&parse.tree, &context.sentence.annotation) {
        (Tree::Phrases(phrases), _) => {
            let last_word = words[phrases[node].words.to_range()].last()?;
            let (_, description) = describe_node(words, &parse.tree, node)?;
            (last_word.range.end, description)
        }
        (Tree::Dependencies(arcs), Annotation::Dependencies(_)) => {
            let description = match arcs[node]? {
                Dependency { head: None, relation } => format_symbol(relation),
                Dependency { head: Some(head), relation } => {
                    let head_word = quote_words(&words[head as usize..][..1]);
                    format!("{} of {head_word} ({})", format_symbol(relation), head + 1)
                }
            };
            (context.get_cell_range(node, Column::Deprel).end, description)
        }
        _ => return None,
    };
    let confidence = format_probability(parse.confidence.nodes[node]);
    Some(build_hint(context, block_offset, format!("{description} {confidence}")))
}
