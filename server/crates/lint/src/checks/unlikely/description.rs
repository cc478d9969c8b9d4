//! Builds the text of an `unlikely` finding.

use treewright_audit::{
    AnnotatedSentence, CandidateEdit, ContextKind, LabelContext, LabelSlot, Precedent,
};
use treewright_base::{Symbol, format_count, format_quantity};
use treewright_syntax::{Morphology, Tree};
use treewright_transition::MorphologyColumn;

use crate::messages::{describe_node, format_symbol, format_text, quote_words};
use crate::morphology_values::describe_value;

/// The texts that describe a candidate edit.
pub(super) struct EditDescription {
    /// The first sentence of the finding's message.
    pub message: String,
    /// The title of the fix, if the edit only relabels, only adds or only removes.
    pub fix_title: Option<String>,
}

/// Describes how `edit` changes `annotated`. `adverb` says how certain the change is.
pub(super) fn describe_edit(
    annotated: &AnnotatedSentence,
    edit: &CandidateEdit,
    adverb: &str,
) -> EditDescription {
    let CandidateEdit { edited, removed, added } = edit;
    let removed_text = describe_slots(annotated, removed);
    let added_text = describe_slots(edited, added);
    let is_relabelling = |old_slot, new_slot| match (old_slot, &annotated.tree) {
        (LabelSlot::Node(_), Tree::Dependencies(_)) => false,
        _ => annotated.token_range_at(old_slot) == edited.token_range_at(new_slot),
    };
    match (&removed[..], &added[..]) {
        (&[slot @ LabelSlot::Morphology(column, word_index)], _) => {
            let entries = [annotated, edited].map(|sentence| sentence.morphology[word_index]);
            let [old_value, new_value] = describe_changed_values(column, entries);
            let word = quote_slot_words(annotated, slot);
            EditDescription {
                message: format!("{word} should {adverb} have {new_value} instead of {old_value}."),
                fix_title: Some(format!("Change {old_value} to {new_value}")),
            }
        }
        (&[old_slot], &[new_slot]) if is_relabelling(old_slot, new_slot) => {
            let old_label = format_tagged_label(annotated.label_at(old_slot));
            let new_label = format_tagged_label(edited.label_at(new_slot));
            let words = quote_slot_words(annotated, old_slot);
            EditDescription {
                message: format!("{words} is {adverb} {new_label}, not {old_label}."),
                fix_title: Some(format!("Change {old_label} to {new_label}")),
            }
        }
        ([], _) => EditDescription {
            message: format!("{added_text} is {adverb} missing."),
            fix_title: Some(format!("Add {added_text}")),
        },
        (_, []) => EditDescription {
            message: format!("There is {adverb} no {removed_text}."),
            fix_title: Some(format!("Remove {removed_text}")),
        },
        _ => EditDescription {
            message: format!("This is {adverb} {added_text}, not {removed_text}."),
            fix_title: None,
        },
    }
}

/// States how often the rest of the corpus agrees with `edited`, and how often with `annotated`.
pub(super) fn describe_precedent(
    annotated: &AnnotatedSentence,
    edited: &AnnotatedSentence,
    precedent: &Precedent,
) -> String {
    let annotated_count = match precedent.annotated_count {
        0 => "none".into(),
        count => format_count(count),
    };
    format!(
        "Elsewhere the corpus has {} in {}, and {} in {annotated_count}.",
        describe_label_context(edited, precedent.replacement),
        format_quantity(precedent.replacement_count, "sentence"),
        describe_label_context(annotated, precedent.annotated),
    )
}

/// Describes a label of `sentence` in its `context`, as in `DT directly in NP`.
pub(super) fn describe_label_context(
    sentence: &AnnotatedSentence,
    context: LabelContext,
) -> String {
    let label = format_tagged_label(context.label);
    let neighbour = format_tagged_label(context.neighbour);
    match (context.kind, &sentence.tree, context.slot) {
        (_, _, slot @ LabelSlot::Morphology(column, _)) => {
            let value = describe_value(column, context.label[0]);
            format!("{} with {value}", quote_slot_words(sentence, slot))
        }
        (ContextKind::Words, _, slot) => format!("{} as {label}", quote_slot_words(sentence, slot)),
        (ContextKind::Sibling, ..) => format!("{label} after {neighbour}"),
        (ContextKind::Parent, ..) if neighbour.is_empty() => format!("{label} at the top"),
        (ContextKind::Parent, Tree::Phrases(_), _) => format!("{label} directly in {neighbour}"),
        (ContextKind::Parent, _, LabelSlot::Class(_)) => format!("{label} as {neighbour}"),
        (ContextKind::Parent, _, LabelSlot::Node(_)) => {
            let [dependent_class, head_class] = context.neighbour.map(format_symbol);
            format!("{dependent_class} as {label} of {head_class}")
        }
    }
}

/// Describes the value in `column` of each of `entries`, without the features that both have.
fn describe_changed_values(column: MorphologyColumn, entries: [Morphology; 2]) -> [String; 2] {
    [[entries[0], entries[1]], [entries[1], entries[0]]].map(|[entry, other]| {
        let value = column.get_value(entry).unwrap_or_default();
        if column != MorphologyColumn::Features || value == Symbol::BLANK {
            return describe_value(column, value);
        }
        let collect_missing = |left: Morphology, right: Morphology| -> Vec<_> {
            let is_missing = |feature: &_| right.iter_features().all(|other| other != *feature);
            left.iter_features().filter(is_missing).collect()
        };
        let (own, lacking) = (collect_missing(entry, other), collect_missing(other, entry));
        if own.is_empty() {
            let names = Vec::from_iter(lacking.iter().map(|&(name, _)| name));
            return format!("no {}", format_text(&names.join(" or ")));
        }
        let features = Vec::from_iter(own.iter().map(|(name, value)| format!("{name}={value}")));
        format!("`{}`", format_text(&features.join("|")))
    })
}

fn describe_slots(sentence: &AnnotatedSentence, slots: &[LabelSlot]) -> String {
    slots.iter().map(|&slot| describe_slot(sentence, slot)).collect::<Vec<_>>().join(" and ")
}

fn describe_slot(sentence: &AnnotatedSentence, slot: LabelSlot) -> String {
    if let (LabelSlot::Node(word_index), Tree::Dependencies(_)) = (slot, &sentence.tree) {
        let (_, description) =
            describe_node(&sentence.words, &sentence.tree, word_index).unwrap_or_default();
        return description;
    }
    let label = format_tagged_label(sentence.label_at(slot));
    format!("{label} over {}", quote_slot_words(sentence, slot))
}

fn quote_slot_words(sentence: &AnnotatedSentence, slot: LabelSlot) -> String {
    quote_words(&sentence.words[sentence.token_range_at(slot).to_range()])
}

/// Concatenates a label and its function tags. A label such as `,` is put in backticks, to
/// distinguish it from the punctuation of the message.
fn format_tagged_label(label_and_tags: [Symbol; 2]) -> String {
    let parts = label_and_tags.into_iter().filter(|&part| part != Symbol::BLANK);
    let label: String = parts.map(format_symbol).collect();
    if label.is_empty() || label.contains(char::is_alphanumeric) {
        label
    } else {
        format!("`{label}`")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_punctuation_label_is_put_in_backticks() {
        for (label, tags, expected) in [(",", "", "`,`"), ("NP", "-SBJ", "NP-SBJ"), ("", "", "")] {
            assert_eq!(format_tagged_label([Symbol::new(label), Symbol::new(tags)]), expected);
        }
    }
}
