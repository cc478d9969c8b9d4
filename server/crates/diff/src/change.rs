//! Describes a difference in the terms of its file's format.

use treewright_base::TextRange;
use treewright_syntax::{AnnotationTree, AttributeKey, AttributeKind, NodeId, NodeKind, TreeKind};

use crate::differences::{Difference, Field, describe_node};

/// The value of a CoNLL-U cell that is not annotated.
pub(crate) const UNSPECIFIED: &str = "_";

/// One change of a corpus. Each pair has the old side first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// What has changed. For CoNLL-U, it is a column's name in lower case where one applies.
    pub field: String,
    /// The word or phrase that has changed. It is empty if the values identify it.
    pub subject: String,
    /// The values, which for FEATS, DEPS and MISC are single entries.
    pub values: [Option<String>; 2],
    /// The whole cells, if `values` are entries of one.
    pub cells: Option<[String; 2]>,
    /// The description that equivalent changes share, such as `deprel obl → nmod`.
    pub summary: String,
    /// The index of the sentence on each side, among the sentences of its group.
    pub part_indices: [usize; 2],
    /// The block-relative range in the new sentence, unless the change is of a whole sentence.
    pub range: Option<TextRange>,
    /// The difference between the two trees, unless the change is of a whole sentence.
    pub difference: Option<Difference>,
}

impl Change {
    /// Describes `difference` between `trees`. `anchor` is the node of the new tree at which it is
    /// located.
    pub(crate) fn from_difference(
        trees: [&AnnotationTree<'_>; 2],
        difference: Difference,
        anchor: NodeId,
    ) -> Self {
        let [old, new] = trees;
        let Difference { field, old_node, new_node, old_value, new_value } = &difference;
        let name = match (field, new_node.map(|node| new.get_kind(node))) {
            // The text of an `ID` or `CODE` node is no word form.
            (Field::Attribute(_), Some(kind @ NodeKind::Metadata)) => {
                get_field_name(&Field::Node(kind), new.kind())
            }
            _ => get_field_name(field, new.kind()),
        };
        let values = [old_value, new_value].map(|value| match field {
            Field::Attribute(key) => value.as_deref().map(|value| format_entry(key, value)),
            _ => value.clone(),
        });
        let subject = match (field, *new_node) {
            (Field::Node(_) | Field::Tokenization, _) | (_, None) => String::new(),
            (_, Some(node)) => format_subject(new, node),
        };
        let cells = old_node.zip(*new_node).and_then(|(old_node, new_node)| {
            Some([format_cell(old, old_node, field)?, format_cell(new, new_node, field)?])
        });
        let attribute_range = match (field, new_value) {
            (Field::Attribute(key), Some(value)) => (new.iter_attributes(anchor))
                .find(|attribute| attribute.to_key() == *key && attribute.value == value)
                .and_then(|attribute| attribute.range),
            _ => None,
        };
        Self {
            summary: summarize_change(&name, field, &values),
            field: name,
            subject,
            values,
            cells,
            part_indices: [0, 0],
            range: attribute_range.or(new.get_range(anchor)),
            difference: Some(difference),
        }
    }

    /// Creates a change of a whole sentence, which `verb` describes.
    pub(crate) fn from_sentence(verb: &str, values: [Option<String>; 2]) -> Self {
        Self {
            field: format!("sentence-{verb}"),
            subject: String::new(),
            values,
            cells: None,
            summary: format!("sentence {verb}"),
            part_indices: [0, 0],
            range: None,
            difference: None,
        }
    }

    /// Creates the change of the old and new `comments` beside a bracketed tree.
    pub(crate) fn from_comments(comments: [Vec<&str>; 2]) -> Self {
        let values = comments.map(|lines| (!lines.is_empty()).then(|| lines.join(" ")));
        let field = get_attribute_name(AttributeKind::Metadata);
        let summary = format!("{field} {}", describe_operation(&values));
        Self { field: field.into(), summary, ..Self::from_sentence("edited", values) }
    }

    /// Returns the field, the subject and the values as one line, such as
    /// `deprel of “dog”: obl → nmod`.
    pub fn describe(&self) -> String {
        let [old, new] = self.values.each_ref().map(|value| value.as_deref());
        let is_whole = self
            .difference
            .as_ref()
            .is_none_or(|difference| matches!(difference.field, Field::Node(_)));
        let heading = match (&self.difference, self.subject.as_str()) {
            (None, _) => self.summary.clone(),
            _ if is_whole => format!("{} {}", self.field, describe_operation(&self.values)),
            (_, "") => self.field.clone(),
            (_, subject) => format!("{} of {subject}", self.field),
        };
        match (old, new) {
            (None, None) => heading,
            (Some(value), None) | (None, Some(value)) if is_whole => format!("{heading}: {value}"),
            _ => {
                format!(
                    "{heading}: {} → {}",
                    old.unwrap_or(UNSPECIFIED),
                    new.unwrap_or(UNSPECIFIED)
                )
            }
        }
    }
}

/// Returns the name of `field` in a tree of `tree_kind`.
fn get_field_name(field: &Field, tree_kind: TreeKind) -> String {
    let has_phrases = tree_kind == TreeKind::Phrases;
    String::from(match field {
        Field::Node(NodeKind::Word) => "word",
        Field::Node(NodeKind::EmptyElement) if has_phrases => "empty-element",
        Field::Node(NodeKind::EmptyElement) => "empty-node",
        Field::Node(NodeKind::MultiwordToken) => "multiword-token",
        Field::Node(NodeKind::Metadata) => "metadata",
        Field::Node(_) => "phrase",
        Field::Tokenization => "tokenization",
        Field::Parent if has_phrases => "parent",
        Field::Parent => "head",
        Field::Position => "position",
        Field::EnhancedArc => "deps",
        Field::Attribute(key) if key.kind == AttributeKind::Column => {
            return key.name.to_lowercase();
        }
        Field::Attribute(key) => get_attribute_name(key.kind),
    })
}

/// Returns the name of the field that holds the attributes of `kind`.
pub(crate) fn get_attribute_name(kind: AttributeKind) -> &'static str {
    match kind {
        AttributeKind::RowId => "id",
        AttributeKind::Form | AttributeKind::LeafText => "form",
        AttributeKind::Lemma => "lemma",
        AttributeKind::Class => "class",
        AttributeKind::Sense => "sense",
        AttributeKind::Upos => "upos",
        AttributeKind::Xpos => "xpos",
        AttributeKind::Feature => "feats",
        AttributeKind::Head => "head",
        AttributeKind::Relation => "deprel",
        AttributeKind::Misc => "misc",
        AttributeKind::Column => "column",
        AttributeKind::Label => "label",
        AttributeKind::Category => "category",
        AttributeKind::FunctionTag => "function-tag",
        AttributeKind::Index => "index",
        AttributeKind::GapIndex => "gap-index",
        AttributeKind::Metadata => "comment",
    }
}

/// Returns `value` as it is written, with the name of `key` if that is part of its text.
pub(crate) fn format_entry(key: &AttributeKey, value: &str) -> String {
    let name = &key.name;
    match key.kind {
        AttributeKind::Feature | AttributeKind::Misc if value.is_empty() => name.clone(),
        AttributeKind::Feature | AttributeKind::Misc => format!("{name}={value}"),
        AttributeKind::Metadata if !name.is_empty() => format!("{name} = {value}"),
        _ => value.into(),
    }
}

/// Returns the cell of `node` that contains `field`, if that cell is a list of entries.
fn format_cell(tree: &AnnotationTree<'_>, node: NodeId, field: &Field) -> Option<String> {
    let entries: Vec<String> = match field {
        Field::Attribute(key)
            if matches!(key.kind, AttributeKind::Feature | AttributeKind::Misc) =>
        {
            (tree.iter_attributes(node).filter(|entry| entry.kind == key.kind))
                .map(|entry| format_entry(&entry.to_key(), entry.value))
                .collect()
        }
        Field::EnhancedArc => (tree.iter_enhanced_arcs().filter(|arc| arc.target == node))
            .map(|arc| {
                let head = tree.get_value(arc.source, AttributeKind::RowId).unwrap_or("0");
                format!("{head}:{}", arc.label)
            })
            .collect(),
        _ => return None,
    };
    Some(if entries.is_empty() { UNSPECIFIED.into() } else { entries.join("|") })
}

/// Returns the quoted form of `node`, or its label with its first and last words.
fn format_subject(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    let category = tree
        .get_value(node, AttributeKind::Category)
        .filter(|_| tree.get_kind(node) == NodeKind::Phrase);
    let description = category.map_or_else(|| describe_node(tree, node), String::from);
    let words = tree.words().get(tree.get_tokens(node).to_range()).unwrap_or_default();
    let get_form = |&word| describe_node(tree, word);
    match (tree.get_kind(node), words) {
        (NodeKind::Sentence, _) => String::new(),
        (NodeKind::Phrase, []) => description,
        (NodeKind::Phrase, [first, _, _, .., last]) => {
            format!("{description} “{} … {}”", get_form(first), get_form(last))
        }
        (NodeKind::Phrase, _) => {
            format!("{description} “{}”", words.iter().map(get_form).collect::<Vec<_>>().join(" "))
        }
        _ => format!("“{description}”"),
    }
}

/// Returns the description of a change without the values that are specific to its sentence.
fn summarize_change(name: &str, field: &Field, values: &[Option<String>; 2]) -> String {
    let operation = describe_operation(values);
    let [old, new] = values.each_ref().map(|value| value.as_deref().unwrap_or(UNSPECIFIED));
    match field {
        Field::Node(NodeKind::Phrase) => {
            let label = values.iter().flatten().next().map_or("", String::as_str);
            format!("{name} {} {operation}", label.split(['-', '=']).next().unwrap_or(label))
        }
        Field::EnhancedArc => {
            match [old, new].map(|arc| arc.split_once(':').map_or(arc, |(_, label)| label)) {
                [old, new] if old == new => format!("head in {name} {operation}"),
                [old, new] => format!("{name} {old} → {new}"),
            }
        }
        Field::Attribute(key) => match key.kind {
            AttributeKind::Misc | AttributeKind::Metadata if !key.name.is_empty() => {
                format!("{name} {} {operation}", key.name)
            }
            AttributeKind::Form
            | AttributeKind::LeafText
            | AttributeKind::Index
            | AttributeKind::GapIndex
            | AttributeKind::Metadata => format!("{name} {operation}"),
            _ => format!("{name} {old} → {new}"),
        },
        _ => format!("{name} {operation}"),
    }
}

fn describe_operation(values: &[Option<String>; 2]) -> &'static str {
    match values {
        [None, Some(_)] => "added",
        [Some(_), None] => "removed",
        _ => "changed",
    }
}
