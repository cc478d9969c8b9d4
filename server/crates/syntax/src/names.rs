//! The words, classes, labels and relations that occur in a sentence, with their locations.

use treewright_base::{Symbol, TextRange};

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::brackets::labels::{is_wrapper_label, strip_index};
use crate::brackets::names::is_representable_name;
use crate::format::Format;
use crate::model::action::Action;
use crate::model::name_kind::NameKind;
use crate::model::sentence::{ActionNode, Annotation, PhraseNode, Sentence, Word};
use crate::model::tree::Phrase;
use crate::wca::escaping::split_sense;

/// An identifier with one meaning throughout a corpus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    /// The namespace.
    pub kind: NameKind,
    /// The name, without escapes.
    pub text: Symbol,
}

/// The position of a name in its block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameLocation {
    /// A range of the block's text.
    Range(TextRange),
    /// The category of a phrase.
    Category(NodeId),
    /// The function tag of a phrase with this zero-based index.
    Tag(NodeId, usize),
    /// The part of a phrase's label after its category.
    Tags(NodeId),
    /// The DEPREL of the word with this index.
    Relation(usize),
}

impl NameLocation {
    /// Returns the range of the name, given the annotation `tree` of its block.
    pub fn find_range(self, tree: &AnnotationTree<'_>) -> Option<TextRange> {
        let find_range = |node, kind| tree.find_attribute(node, kind, "")?.range;
        match self {
            Self::Range(range) => Some(range),
            Self::Category(node) => find_range(node, AttributeKind::Category),
            Self::Tag(node, index) => {
                let attributes = tree.iter_attributes(node);
                attributes.filter(|tag| tag.kind == AttributeKind::FunctionTag).nth(index)?.range
            }
            Self::Tags(node) => Some(TextRange {
                start: find_range(node, AttributeKind::Category)?.end,
                end: find_range(node, AttributeKind::Label)?.end,
            }),
            Self::Relation(index) => find_range(*tree.words().get(index)?, AttributeKind::Relation),
        }
    }
}

impl Name {
    /// Returns the text of the name in `format`, or `None` if it would not read back as this name.
    /// Only a class, label, tag or relation can be serialized.
    pub fn serialize(self, format: Format) -> Option<String> {
        let text = self.text.as_str();
        let is_round_trip = match (self.kind, format) {
            (NameKind::Word | NameKind::Tags, _) => false,
            (_, Format::Brackets) => is_representable_name(self.kind, text),
            // A backslash that escapes a whole field has no effect after the `@` of a partial
            // phrase.
            (NameKind::Label, _) => !format.serialize_label(self.text)?.starts_with(['@', '\\']),
            // `|` separates the entries of DEPS.
            (NameKind::Relation, Format::Conllu) => text != "root" && !text.contains('|'),
            _ => true,
        };
        format
            .serialize_label(self.text)
            .filter(|_| is_round_trip && !text.contains(char::is_control))
    }
}

/// Calls `visit` with each name in `sentence` and its location in `block_text`.
#[inline]
pub(crate) fn visit_sentence_names(
    block_text: &str,
    sentence: &Sentence,
    format: Format,
    mut visit: impl FnMut(Name, NameLocation),
) {
    let mut visit_name = |kind, text, location| visit(Name { kind, text }, location);
    for word in &sentence.words {
        visit_name(NameKind::Word, word.form, NameLocation::Range(word.range));
        if let Some((class, range)) = find_class_name(block_text, word, format) {
            visit_name(NameKind::Class, class, NameLocation::Range(range));
        }
    }
    match &sentence.annotation {
        Annotation::Actions(actions) => {
            for (name, range) in actions.iter().filter_map(find_action_name) {
                visit_name(name.kind, name.text, NameLocation::Range(range));
            }
        }
        Annotation::Phrases { phrases, .. } => {
            for phrase in phrases {
                visit_phrase_names(phrase, &mut visit_name);
            }
        }
        Annotation::Dependencies(arcs) => {
            for (index, arc) in arcs.iter().enumerate() {
                if let Some(relation) = arc.relation.filter(|_| arc.head_number != Some(0)) {
                    visit_name(NameKind::Relation, relation, NameLocation::Relation(index));
                }
            }
        }
    }
}

/// Calls `visit` with the category and the function tags of a phrase, unless it is a placeholder or
/// a wrapper.
#[inline]
fn visit_phrase_names(
    &PhraseNode { phrase, node, .. }: &PhraseNode,
    visit: &mut impl FnMut(NameKind, Symbol, NameLocation),
) {
    let (label, tags) = (phrase.label.as_str(), phrase.tags.as_str());
    if Phrase::is_placeholder(label) || tags.is_empty() && is_wrapper_label(label) {
        return;
    }
    visit(NameKind::Label, phrase.label, NameLocation::Category(node));
    for (index, tag) in tags.split('-').skip(1).enumerate() {
        visit(NameKind::Tag, tag.into(), NameLocation::Tag(node, index));
        if index == 1 {
            visit(NameKind::Tags, phrase.tags, NameLocation::Tags(node));
        }
    }
}

/// Returns the class of `word` and its range, without a sense or an index.
#[inline]
fn find_class_name(block_text: &str, word: &Word, format: Format) -> Option<(Symbol, TextRange)> {
    let class = word.class?;
    let range = word.class_range;
    let source = &block_text[range.to_range()];
    let get_prefix_range =
        |length: usize| TextRange::new(0, length).offset_by(range.start as usize);
    Some(match format {
        Format::Wca if word.sense.is_some() => {
            (class, get_prefix_range(split_sense(source).0.len()))
        }
        Format::Brackets => match strip_index(source) {
            stem if stem.len() < source.len() => (stem.into(), get_prefix_range(stem.len())),
            _ => (class, range),
        },
        _ => (class, range),
    })
}

/// Returns the label or relation of `written` and its range, without the `@` of a partial phrase.
#[inline]
fn find_action_name(written: &ActionNode) -> Option<(Name, TextRange)> {
    let range = written.label_range;
    match written.action {
        Action::Reduce(label) | Action::Unary(label) => {
            let (text, range) = match label.as_str().strip_prefix('@') {
                Some("") => return None,
                Some(stem) => (stem.into(), TextRange { start: range.start + 1, ..range }),
                None => (label, range),
            };
            Some((Name { kind: NameKind::Label, text }, range))
        }
        Action::Left(text) | Action::Right(text) => {
            Some((Name { kind: NameKind::Relation, text }, range))
        }
        Action::Shift | Action::Swap | Action::Stop => None,
    }
}
