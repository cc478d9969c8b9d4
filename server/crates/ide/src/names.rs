//! The names that a block contains: the values of its attributes, and the names of its features,
//! MISC entries and function tags.

use treewright_base::{TextRange, normalize_text};
use treewright_lint::{FileContext, NameCounts};
use treewright_syntax::{
    AnnotationTree, Attribute, AttributeKind, Block, Document, Format, Name, NameKind,
    NameLocation, NodeId, NodeKind, extract_class_name,
};

/// A name with one meaning throughout a corpus. The index of a trace has it in one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CorpusName {
    pub kind: AttributeKind,
    /// The name of the attribute of which `text` is a value, or `None` if `text` is that name.
    pub scope: Option<String>,
    /// The text in NFC, without escapes.
    pub text: String,
}

/// An occurrence of a name in a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NameOccurrence<'t> {
    pub kind: AttributeKind,
    /// As in [`CorpusName`].
    pub scope: Option<&'t str>,
    pub text: &'t str,
    pub range: TextRange,
}

impl CorpusName {
    fn from_occurrence(occurrence: NameOccurrence<'_>) -> Self {
        Self {
            kind: occurrence.kind,
            scope: occurrence.scope.map(|scope| normalize_text(scope).into()),
            text: normalize_text(occurrence.text).into(),
        }
    }

    /// Returns whether `occurrence` is this name in any normal form.
    #[inline]
    pub fn matches(&self, occurrence: NameOccurrence<'_>) -> bool {
        let is_equivalent =
            |text: &str, nfc: &str| text == nfc || !text.is_ascii() && normalize_text(text) == nfc;
        occurrence.kind == self.kind
            && is_equivalent(occurrence.text, &self.text)
            && match (occurrence.scope, &self.scope) {
                (Some(scope), Some(expected)) => is_equivalent(scope, expected),
                (scope, expected) => scope.is_none() && expected.is_none(),
            }
    }

    /// Returns the name as the parser reads it, if it is a class, label, function tag or relation.
    pub fn to_parser_name(&self) -> Option<Name> {
        let kind = match self.kind {
            AttributeKind::Class | AttributeKind::Upos | AttributeKind::Xpos => NameKind::Class,
            AttributeKind::Category => NameKind::Label,
            AttributeKind::FunctionTag => NameKind::Tag,
            AttributeKind::Relation => NameKind::Relation,
            _ => return None,
        };
        Some(Name { kind, text: self.text.as_str().into() })
    }

    /// Returns the term for its kind in messages.
    pub fn describe_kind(&self) -> &'static str {
        match (self.kind, &self.scope) {
            (AttributeKind::Lemma, _) => "lemma",
            (AttributeKind::Feature, None) => "feature",
            (AttributeKind::Feature, Some(_)) => "feature value",
            (AttributeKind::Misc, None) => "MISC key",
            _ => self.to_parser_name().map_or("value", |name| name.kind.display_name()),
        }
    }
}

/// Returns the name that contains `offset` of the file, or else one that ends there, with its
/// range.
pub(crate) fn find_name_at(
    file_context: FileContext<'_>,
    offset: usize,
) -> Option<(CorpusName, TextRange)> {
    let document = &file_context.file.document;
    let block_index = document.block_index_at(offset)?;
    let block_start = document.get_block_offset(block_index);
    let mut candidates = Vec::new();
    visit_block_names(document, &document.blocks()[block_index], |occurrence| {
        let range = occurrence.range.offset_by(block_start);
        if range.contains_inclusive(offset) {
            candidates.push((CorpusName::from_occurrence(occurrence), range));
        }
    });
    // The label of an empty element may be a class or a category. The more frequent kind is chosen.
    let name_counts = file_context.lints.get::<NameCounts>();
    candidates.into_iter().max_by_key(|(name, range)| {
        let count = name_counts.zip(name.to_parser_name()).map(|(all, name)| all.get_count(name));
        (offset < range.end as usize, count)
    })
}

/// Calls `visit` with each name in `block` of `document`, in unspecified order.
#[inline]
pub(crate) fn visit_block_names(
    document: &Document,
    block: &Block,
    mut visit: impl FnMut(NameOccurrence<'_>),
) {
    if document.format() == Format::Wca {
        return visit_action_names(block, visit);
    }
    let tree = document.build_annotation_tree(block);
    for &node in tree.nodes() {
        visit_node_names(&tree, node, |occurrence, _| visit(occurrence));
    }
}

/// Calls `visit` with each name on `node` of a bracketed or CoNLL-U tree,
/// and the attribute that contains it.
#[inline]
pub(crate) fn visit_node_names<'t>(
    tree: &'t AnnotationTree<'_>,
    node: NodeId,
    mut visit: impl FnMut(NameOccurrence<'t>, Attribute<'t>),
) {
    use AttributeKind::*;
    let node_kind = tree.get_kind(node);
    if matches!(node_kind, NodeKind::Sentence | NodeKind::Grouping | NodeKind::Metadata) {
        return;
    }
    for attribute in tree.iter_attributes(node) {
        let mut visit_part = |kind, scope, text: &'t str, range: Option<TextRange>| {
            if let Some(range) = range.filter(|range| !range.is_empty()) {
                visit(NameOccurrence { kind, scope, text, range }, attribute);
            }
        };
        let kind = if attribute.kind == GapIndex { Index } else { attribute.kind };
        if matches!(kind, Feature | Misc | FunctionTag) {
            visit_part(kind, None, attribute.name, attribute.name_range);
        }
        match kind {
            // The label of an empty element, as in `(C 0)`, is both a class and a category.
            Label if node_kind != NodeKind::Phrase => {
                if let Some((class, range)) =
                    extract_class_name(attribute.value).zip(attribute.range)
                {
                    let range = TextRange::new(0, class.len()).offset_by(range.start as usize);
                    visit_part(Class, Some(""), class, Some(range));
                }
            }
            RowId | Head | Label | Class | LeafText | FunctionTag | Metadata => {}
            Category if attribute.value == "_" => {}
            Relation if tree.get_parent(node) == Some(NodeId::SENTENCE) => {}
            _ => {
                for part in attribute.split_values() {
                    visit_part(kind, Some(part.name), part.value, part.range);
                }
            }
        }
    }
}

/// Calls `visit` with each name in a `.wca` block. Its tree lacks some: several actions repeat the
/// label of one phrase, and an illegal action builds no node.
fn visit_action_names(block: &Block, mut visit: impl FnMut(NameOccurrence<'_>)) {
    block.visit_names(Format::Wca, |name, location| {
        let NameLocation::Range(range) = location else { return };
        let kind = match name.kind {
            NameKind::Word => AttributeKind::Form,
            NameKind::Class => AttributeKind::Class,
            NameKind::Relation => AttributeKind::Relation,
            NameKind::Label | NameKind::Tag | NameKind::Tags => AttributeKind::Category,
        };
        visit(NameOccurrence { kind, scope: Some(""), text: name.text.as_str(), range });
    });
}
