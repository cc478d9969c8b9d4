//! Writes the sentence of an annotation tree in any layout.

use std::collections::BTreeSet;

use treewright_base::{Symbol, TextRange};

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::NodeId;
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::brackets::writer::{is_complete_tree, write_tree};
use crate::conllu::class_column::ClassColumn;
use crate::conllu::schema::STANDARD_SCHEMA;
use crate::conllu::writer::write_conllu_rows;
use crate::conversion::comments::TEXT_KEY;
use crate::conversion::error::ConversionErrorKind;
use crate::format::Format;
use crate::layout::{Layout, write_sentence};
use crate::model::action::Action;
use crate::model::sentence::Word;
use crate::model::structure::Structure;
use crate::model::tree::{Phrase, Tree};

/// Returns the sentence of `tree` in `layout`, without its comments. Only brackets have the `id`.
/// Adds lemmas to `omissions` unless it `writes_lemmas`, and any structure that is not written.
pub(super) fn write_annotation_tree(
    layout: Layout,
    tree: &AnnotationTree,
    id: Option<&str>,
    writes_lemmas: bool,
    omissions: &mut BTreeSet<&'static str>,
) -> Result<String, ConversionErrorKind> {
    let (mut words, analysis) = tree.to_analysis();
    let mut lemmas: Vec<_> =
        tree.words().iter().map(|&word| tree.get_value(word, AttributeKind::Lemma)).collect();
    if lemmas.iter().all(Option::is_none) {
        lemmas.clear();
    } else if !writes_lemmas {
        omissions.insert("lemmas");
        lemmas.clear();
    }
    let format = layout.format();
    if format == Format::Wca {
        let actions = tree
            .actions()
            .map_or_else(|| derive_actions(&analysis, words.len(), omissions), <[Action]>::to_vec);
        return Ok(write_sentence(layout, None, &words, &Structure::Actions(actions)));
    }
    check_labels(format, &words, &analysis)?;
    let structure = Structure::Tree(analysis);
    if format == Format::Brackets {
        return Ok(write_tree(id, &words, &lemmas, structure.phrases(), &[]) + "\n");
    }
    if let Some(text) = tree.find_attribute(NodeId::SENTENCE, AttributeKind::Metadata, TEXT_KEY) {
        locate_words(&mut words, text.value);
    }
    let column = if layout == Layout::ConlluXpos { ClassColumn::Xpos } else { ClassColumn::Upos };
    Ok(write_conllu_rows(&words, &lemmas, structure.dependencies(), column, &STANDARD_SCHEMA))
}

/// Returns the actions that build `analysis` over `word_count` words. An unfinished analysis has
/// none, because it does not determine them.
fn derive_actions(
    analysis: &Tree,
    word_count: usize,
    omissions: &mut BTreeSet<&'static str>,
) -> Vec<Action> {
    let is_complete = match analysis {
        Tree::Phrases(phrases) => {
            is_complete_tree(phrases, word_count)
                && phrases.iter().all(|phrase| !Phrase::is_placeholder(phrase.label.as_str()))
        }
        Tree::Dependencies(arcs) => arcs.iter().all(Option::is_some),
    };
    if is_complete {
        let steps = TreeKind::from_tree(analysis).compute_oracle_actions(analysis, word_count);
        return steps.into_iter().map(|step| step.action).collect();
    }
    if !collect_labels(analysis).is_empty() {
        omissions.insert("the structure of unfinished sentences");
    }
    Vec::new()
}

/// Fails unless `format`, which stores trees, can represent the classes of `words` and `analysis`.
fn check_labels(
    format: Format,
    words: &[Word],
    analysis: &Tree,
) -> Result<(), ConversionErrorKind> {
    let (kind, labels) = (TreeKind::from_tree(analysis), collect_labels(analysis));
    if (kind == TreeKind::Phrases) != (format == Format::Brackets) && !labels.is_empty() {
        return Err(ConversionErrorKind::WrongStructure(kind));
    }
    let mut labels = words.iter().filter_map(|word| word.class).chain(labels);
    let invalid_label = labels.find(|&label| format.serialize_label(label).is_none());
    invalid_label.map_or(Ok(()), |label| Err(ConversionErrorKind::InvalidLabel(label)))
}

/// Returns the phrase labels or the relations of `analysis`.
fn collect_labels(analysis: &Tree) -> Vec<Symbol> {
    match analysis {
        Tree::Phrases(phrases) => phrases.iter().map(|phrase| phrase.label).collect(),
        Tree::Dependencies(arcs) => arcs.iter().flatten().map(|arc| arc.relation).collect(),
    }
}

/// Gives `words` their ranges in `text`, up to the first that is not next in it, so that the
/// CoNLL-U writer reproduces the spacing of `text`.
fn locate_words(words: &mut [Word], text: &str) {
    let mut rest = text;
    for word in words {
        let start = text.len() - rest.trim_start().len();
        let Some(remainder) = text[start..].strip_prefix(word.form.as_str()) else { return };
        word.range = TextRange::new(start, text.len() - remainder.len());
        rest = remainder;
    }
}
