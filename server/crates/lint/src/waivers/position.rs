//! Describes the position of a finding in its sentence, independently of the layout. Waivers files
//! store these descriptions, so their text must never change.

use treewright_base::{Code, TextRange};
use treewright_syntax::{
    Action, Annotation, AnnotationTree, Attribute, AttributeKind, Column, NodeId, NodeKind,
};
use treewright_workspace::SentenceContext;

/// The position of a finding that has no more specific one.
const WHOLE_SENTENCE: &str = "sentence";

/// The codes whose stored waivers have [`WHOLE_SENTENCE`] instead of the position of an attribute.
const CODES_WITHOUT_ATTRIBUTE_POSITIONS: [&str; 6] = [
    "contradiction",
    "illegal-action",
    "inconsistent-deps",
    "rare-label",
    "unfinished",
    "withheld-text",
];

/// Returns the position of a finding with `code` at the block-relative `offset` in `context`.
pub(crate) fn describe_position(
    context: &SentenceContext<'_>,
    code: Code,
    offset: usize,
) -> String {
    describe_sentence_position(context, offset).unwrap_or_else(|| {
        match CODES_WITHOUT_ATTRIBUTE_POSITIONS.contains(&code.name()) {
            true => WHOLE_SENTENCE.into(),
            false => describe_tree_position(context.annotation_tree(), offset),
        }
    })
}

/// Returns the position of the comment, row or attribute of `tree` at the block-relative `offset`.
pub(crate) fn describe_tree_position(tree: &AnnotationTree<'_>, offset: usize) -> String {
    let node = tree.find_node_at(offset).unwrap_or(NodeId::SENTENCE);
    let attribute = tree.iter_attributes(node).find(|attribute| {
        let mut ranges = [attribute.name_range, attribute.range].into_iter().flatten();
        ranges.any(|range| range.contains_inclusive(offset))
    });
    let is_in_deps = || {
        let mut arcs = tree.iter_enhanced_arcs().filter(|arc| arc.target == node);
        arcs.any(|arc| arc.range.is_some_and(|range| range.contains_inclusive(offset)))
    };
    let node_name = describe_node(tree, node);
    match attribute.and_then(describe_attribute) {
        Some(attribute_name) => format!("{attribute_name} of {node_name}"),
        None if is_in_deps() => format!("deps of {node_name}"),
        None if tree.get_kind(node) == NodeKind::Word => format!("row of {node_name}"),
        None => node_name,
    }
}

fn describe_node(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    let tokens = tree.get_tokens(node);
    match tree.get_kind(node) {
        NodeKind::Word => format!("word {}", tokens.end),
        NodeKind::MultiwordToken => format!("token {}-{}", tokens.start + 1, tokens.end),
        NodeKind::EmptyElement => {
            let preceding_nodes = tree.nodes().iter().take_while(|&&other| other != node);
            let index = preceding_nodes
                .filter(|&&other| tree.get_kind(other) == NodeKind::EmptyElement)
                .filter(|&&other| tree.get_tokens(other) == tokens)
                .count();
            format!("empty element {} after word {}", index + 1, tokens.start)
        }
        _ => WHOLE_SENTENCE.into(),
    }
}

fn describe_attribute(attribute: Attribute<'_>) -> Option<String> {
    let kind_name = match attribute.kind {
        AttributeKind::Form => "form",
        AttributeKind::Lemma => "lemma",
        AttributeKind::Upos => "upos",
        AttributeKind::Xpos => "xpos",
        AttributeKind::Head | AttributeKind::Relation => "link",
        AttributeKind::Feature => "feature",
        AttributeKind::Misc => "misc",
        AttributeKind::Column => "column",
        AttributeKind::Metadata => "comment",
        _ => return None,
    };
    Some(format!("{kind_name} {}", attribute.name).trim_end().into())
}

/// Returns the position of the word, class, action, phrase or arc at `offset`.
fn describe_sentence_position(context: &SentenceContext<'_>, offset: usize) -> Option<String> {
    let contains_offset = |range: TextRange| range.to_range().contains(&offset);
    let words = context.words();
    if let Some(index) = words.iter().position(|word| contains_offset(word.range)) {
        Some(format!("word {}", index + 1))
    } else if let Some(index) = words.iter().position(|word| contains_offset(word.class_range)) {
        Some(format!("class of word {}", index + 1))
    } else {
        describe_node_position(context, contains_offset)
    }
}

/// Returns the position of the action, innermost phrase or arc whose range `contains_offset` accepts.
fn describe_node_position(
    context: &SentenceContext<'_>,
    contains_offset: impl Fn(TextRange) -> bool,
) -> Option<String> {
    Some(match &context.sentence.annotation {
        Annotation::Actions(actions) => {
            let action_index = actions.iter().position(|written| contains_offset(written.range))?;
            let prefix = actions[..=action_index].iter().map(|written| written.action);
            let shift_count = prefix.clone().filter(|&action| action == Action::Shift).count();
            match prefix.rev().take_while(|&action| action != Action::Shift).count() {
                0 => format!("shift {shift_count}"),
                action_number => format!("action {action_number} after shift {shift_count}"),
            }
        }
        Annotation::Phrases { phrases, .. } => {
            let phrase_index = phrases
                .iter()
                .rposition(|source| contains_offset(context.get_phrase_range(source.node)))?;
            let words = phrases[phrase_index].phrase.words;
            let unary_chain =
                phrases[phrase_index..].iter().take_while(|written| written.phrase.words == words);
            format!("phrase {} over words {}-{}", unary_chain.count(), words.start + 1, words.end)
        }
        // HEAD and DEPREL have one position, because the conflicting occurrence determines which of
        // them a contradiction is reported on.
        Annotation::Dependencies(rows) => {
            let word_index = (0..rows.len()).position(|index| {
                [Column::Head, Column::Deprel]
                    .into_iter()
                    .any(|column| contains_offset(context.get_cell_range(index, column)))
            })?;
            format!("link of word {}", word_index + 1)
        }
    })
}
