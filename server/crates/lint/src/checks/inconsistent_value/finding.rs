//! Builds the finding for an outlier, with the fix that writes the usual value.

use treewright_base::{Code, Finding, Fix, Severity, Symbol, format_count};
use treewright_syntax::{AttributeKey, AttributeKind, EditMode, TreeEdit};
use treewright_workspace::SentenceContext;

use crate::checks::inconsistent_value::observation::{Context, Observation};
use crate::checks::inconsistent_value::statistics::Outlier;
use crate::messages::{format_symbol, quote_words};

/// The code for a value that differs from the one that the corpus nearly always has.
pub const CODE: Code = Code::new("inconsistent-value");

/// Returns the finding for `observation` of the word at `word_index` of `context`.
pub(super) fn build_finding(
    context: &SentenceContext<'_>,
    word_index: usize,
    (value_context, value): Observation,
    outlier: &Outlier,
) -> Option<Finding> {
    let tree = context.annotation_tree();
    let node = *tree.words().get(word_index)?;
    let (class_kind, word) = (tree.class_kind(), context.words()[word_index]);
    let (tag_kind, tag_name) = match class_kind {
        AttributeKind::Xpos => (AttributeKind::Upos, "UPOS"),
        _ => (AttributeKind::Xpos, "XPOS"),
    };
    let word_text = format!("{} as {}", quote_words(&[word]), format_symbol(word.class?));
    let create_feature_key =
        |name: Symbol| AttributeKey::new(AttributeKind::Feature, name.as_str());
    let (subject, attribute_name, key): (String, String, AttributeKey) = match value_context {
        Context::Lemma { .. } => (word_text, "the lemma".into(), AttributeKind::Lemma.into()),
        Context::SecondaryTag { .. } => (word_text, tag_name.into(), tag_kind.into()),
        Context::Feature { name, .. } => (word_text, format_symbol(name), create_feature_key(name)),
        Context::InherentFeature { lemma, name, .. } => {
            let subject = format!("The lemma “{}”", format_symbol(lemma));
            (subject, format_symbol(name), create_feature_key(name))
        }
        Context::ClassOfTag { tag } => {
            let subject = format!("A word with {tag_name} `{}`", format_symbol(tag));
            (subject, "the class".into(), class_kind.into())
        }
        Context::ClassOfFeature { name } => {
            let subject = format!("A word with the feature {}", format_symbol(name));
            (subject, "the class".into(), class_kind.into())
        }
    };
    let usual_value = format_symbol(outlier.usual_value);
    let message = format!(
        "{subject} has {attribute_name} `{usual_value}` {}×, and `{}` only {}×, including here.",
        format_count(outlier.usual_count as usize),
        format_symbol(value),
        format_count(outlier.count as usize),
    );
    let range = tree.find_attribute(node, key.kind, &key.name)?.range?;
    let new_value = match value_context {
        Context::Lemma { .. } => copy_lemma_case(context, word_index, outlier.usual_value),
        _ => outlier.usual_value.to_string(),
    };
    let title = format!("Change {attribute_name} to `{}`", format_symbol(Symbol::new(&new_value)));
    let editor = context.file.document.create_editor(context.block_index, EditMode::Verbatim);
    let edits = editor.apply_edits(&[TreeEdit::SetAttribute { node, key, value: new_value }]).ok();
    let fix = edits.map(|edits| Fix { title, edits, preserves_analysis: false });
    let finding = Finding::new(context.file.id, range, CODE, Severity::Information, message);
    Some(Finding { fixes: Vec::from_iter(fix), ..finding }.offset_by(context.offset()))
}

/// Returns the lower-cased `lemma`, capitalized if the word at `word_index` has a capitalized lemma.
fn copy_lemma_case(context: &SentenceContext<'_>, word_index: usize, lemma: Symbol) -> String {
    let old_lemma = context.sentence.morphology[word_index].lemma.unwrap_or_default();
    let mut characters = lemma.as_str().chars();
    match characters.next() {
        Some(first) if old_lemma.as_str().starts_with(char::is_uppercase) => {
            first.to_uppercase().chain(characters).collect()
        }
        _ => lemma.to_string(),
    }
}
