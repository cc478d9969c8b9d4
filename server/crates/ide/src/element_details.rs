//! Describes the annotation of a drawn element that its picture does not show.

use treewright_render::{Element, ElementKind, Elements, format_display_text};
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId};

/// The maximum display width of one value.
pub(crate) const MAX_VALUE_COLUMNS: usize = 60;

const MAX_FEATURES: usize = 24;
const MAX_ANTECEDENT_WORDS: usize = 6;

/// Returns the lemma, XPOS, features, gloss and antecedent of the node of `element` on one line,
/// which is empty if it has none. `elements` are those of `tree`.
pub(crate) fn describe_element(
    tree: &AnnotationTree<'_>,
    elements: &Elements,
    element: &Element,
) -> String {
    let format_value = |value: &str| format_display_text(value, MAX_VALUE_COLUMNS);
    let describe_attribute = |caption: &str, kind, name| {
        let attribute = tree.find_attribute(element.id, kind, name)?;
        Some(format!("{caption}: {}", format_value(attribute.value)))
    };
    let features: Vec<String> = (tree.iter_attributes(element.id))
        .filter(|attribute| attribute.kind == AttributeKind::Feature)
        .take(MAX_FEATURES)
        .map(|feature| format_value(&format!("{}={}", feature.name, feature.value)))
        .collect();
    let parts = [
        describe_attribute("Lemma", AttributeKind::Lemma, ""),
        describe_attribute("XPOS", AttributeKind::Xpos, ""),
        (!features.is_empty()).then(|| features.join(", ")),
        describe_attribute("Gloss", AttributeKind::Misc, "Gloss"),
        describe_antecedent(tree, elements, element.id),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Returns the label and first words of the antecedent of `node`, if it has one.
fn describe_antecedent(
    tree: &AnnotationTree<'_>,
    elements: &Elements,
    node: NodeId,
) -> Option<String> {
    let mut links =
        elements.nodes.iter().rev().take_while(|link| link.kind == ElementKind::CoindexLink);
    let antecedent = links.find(|link| link.id == node)?.parent?;
    let label = tree.get_value(antecedent, AttributeKind::Label)?;
    let words = &elements.words[tree.get_tokens(antecedent).to_range()];
    let forms: Vec<&str> =
        words.iter().take(MAX_ANTECEDENT_WORDS).map(|word| &*word.label).collect();
    let ellipsis = if words.len() > forms.len() { " …" } else { "" };
    let description = match words {
        [] => label.to_owned(),
        _ => format!("{label} over “{}{ellipsis}”", forms.join(" ")),
    };
    Some(format!("Antecedent: {}", format_display_text(&description, MAX_VALUE_COLUMNS)))
}
