//! Finds the class, phrase label or lemma at a cursor in brackets.

use treewright_base::TextRange;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::escaping::unescape_leaf;
use crate::brackets::labels::{
    extract_function_tags, is_function_tag, iter_suffixes, split_label, strip_index,
};
use crate::field::context::{FieldContext, FieldKind};
use crate::model::limits::MAX_DEPTH;
use crate::model::sentence::Word;
use crate::model::tree::{PLACEHOLDER, Phrase};
use crate::syntax_tree::kind::SyntaxKind;
use crate::syntax_tree::tree::SyntaxTree;

/// Returns the field at `offset` of the block with the trees `syntax` and `tree`.
pub(crate) fn find_bracket_field(
    syntax: &SyntaxTree<'_>,
    tree: &AnnotationTree<'_>,
    offset: usize,
) -> Option<FieldContext> {
    let token = syntax.find_token_at(offset).or_else(|| syntax.find_token_before(offset))?;
    let brackets = token.parent()?;
    let node =
        *tree.nodes().iter().find(|&&node| tree.get_range(node) == Some(brackets.range()))?;
    let mut words: Vec<Word> = tree.words().iter().map(|&word| read_word(tree, word)).collect();
    let word_index = tree.get_tokens(node).start as usize;
    let label = brackets.find_child(SyntaxKind::Label);
    let (label_start, label_text) = match token.kind() {
        SyntaxKind::Label => (token.range().start as usize, token.text()),
        SyntaxKind::OpeningBracket if offset >= token.range().end as usize => (offset, ""),
        SyntaxKind::Leaf => {
            let range = tree.find_attribute(node, AttributeKind::Lemma, "")?.range?;
            let (word, key) = (read_word(tree, node), AttributeKind::Lemma.into());
            return Some(FieldContext {
                kind: FieldKind::AttributeValue { word, key },
                range,
                words,
            });
        }
        _ => return None,
    };
    let is_childless = tree.get_children(node).is_empty();
    let (kind, length) = match (tree.get_kind(node), label) {
        // In `( dog)`, the word is in the position of the label until a class is typed.
        (NodeKind::Phrase, Some(form)) if is_childless && label_text.is_empty() => {
            words.insert(word_index, Word::new(&unescape_leaf(form.text()), None));
            (FieldKind::Class { word_index }, 0)
        }
        (_, Some(_)) if label_text.is_empty() => return None,
        (NodeKind::Word, _) => {
            words[word_index].class = None;
            let class = tree.get_value(node, AttributeKind::Class);
            (FieldKind::Class { word_index }, class.unwrap_or(strip_index(label_text)).len())
        }
        (NodeKind::Phrase | NodeKind::Grouping, _) => {
            (build_label_kind(tree, node)?, measure_label_without_index(label_text))
        }
        _ => return None,
    };
    Some(FieldContext { kind, range: TextRange::new(label_start, label_start + length), words })
}

fn read_word(tree: &AnnotationTree<'_>, node: NodeId) -> Word {
    let form = tree.get_value(node, AttributeKind::Form).unwrap_or(PLACEHOLDER);
    Word::new(form, tree.get_value(node, AttributeKind::Class))
}

/// Returns the field kind of the label of `target`, or `None` if it is a wrapper or has no words.
fn build_label_kind(tree: &AnnotationTree<'_>, target: NodeId) -> Option<FieldKind> {
    let get_label = |node| tree.get_value(node, AttributeKind::Label).unwrap_or(PLACEHOLDER);
    let is_phrase = |node: NodeId| match tree.get_kind(node) {
        NodeKind::Grouping => node == target && tree.get_parent(node) != Some(NodeId::SENTENCE),
        kind => kind == NodeKind::Phrase && (node == target || get_label(node) != PLACEHOLDER),
    };
    let nodes: Vec<NodeId> = (tree.nodes().iter().copied())
        .filter(|&node| is_phrase(node) && !tree.get_tokens(node).is_empty())
        .collect();
    let phrase_index = nodes.iter().position(|&node| node == target)?;
    if nodes.iter().any(|&node| tree.iter_ancestors(node).nth(MAX_DEPTH).is_some()) {
        return None;
    }
    let build_phrase = |&node: &NodeId| {
        let (category, suffixes) = split_label(get_label(node));
        let (label, tags) = (category.into(), extract_function_tags(suffixes));
        Phrase { label, tags, words: tree.get_tokens(node) }
    };
    Some(FieldKind::PhraseLabel { phrases: nodes.iter().map(build_phrase).collect(), phrase_index })
}

/// Returns the byte length of `label` before its first index or note. A lone `-` starts a tag.
fn measure_label_without_index(label: &str) -> usize {
    let (category, suffixes) = split_label(label);
    let tags =
        iter_suffixes(suffixes).take_while(|&suffix| suffix == "-" || is_function_tag(suffix));
    category.len() + tags.map(str::len).sum::<usize>()
}
