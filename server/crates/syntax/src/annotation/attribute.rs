//! The attributes of the nodes of an annotation tree.

use treewright_base::{TextRange, normalize_text};

/// Separates the values of one feature, as in `PronType=Int,Rel`.
const VALUE_SEPARATOR: char = ',';

/// The kind of an attribute. A kind whose description mentions a name may occur several times on a
/// node, and each other kind at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum AttributeKind {
    /// The ID column as it was read. It cannot be set.
    RowId,
    /// The word, token or empty element, without escapes, lemma or index.
    Form,
    /// The lemma.
    Lemma,
    /// The class of a leaf in brackets or `.wca`, without sense, index or features.
    Class,
    /// The sense after a class in `.wca`.
    Sense,
    /// The UPOS column.
    Upos,
    /// The XPOS column.
    Xpos,
    /// The value of the morphological feature with this name.
    Feature,
    /// The HEAD column as it was read. Reattaching the node changes it.
    Head,
    /// The relation of a word to its head.
    Relation,
    /// The value of the MISC entry with this name. It is empty for an entry without `=`.
    Misc,
    /// The value of the CoNLL-U Plus column with this name.
    Column,
    /// The whole label of a bracketed node as it is written, such as `NP-SBJ-1`. The category or
    /// class, the function tags and the indices are parts of it.
    Label,
    /// The whole text of a bracketed leaf as it is written, such as `dogs-dog` or `*T*-1`.
    LeafText,
    /// The category of a phrase, such as `NP`.
    Category,
    /// The function tag with this name. Its value equals its name.
    FunctionTag,
    /// The number after `-` on a label or an empty element.
    Index,
    /// The number after `=` on a label.
    GapIndex,
    /// The value of the comment `# name = value`. The name of any other comment is empty.
    Metadata,
}

/// Identifies an attribute of a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AttributeKey {
    /// The kind.
    pub kind: AttributeKind,
    /// The name, which is empty if the kind has no names.
    pub name: String,
}

/// An annotated value. A column or class that is `_` has no attribute, except for FORM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute<'t> {
    /// The kind.
    pub kind: AttributeKind,
    /// The name, which is empty if the kind has no names.
    pub name: &'t str,
    /// The value.
    pub value: &'t str,
    /// The range of the name, or `None` if it is not in the source text.
    pub name_range: Option<TextRange>,
    /// The range of the value, or `None` if it is not in the source text.
    pub range: Option<TextRange>,
}

impl AttributeKey {
    /// Creates the key of the attribute of `kind` that has `name`.
    pub fn new(kind: AttributeKind, name: impl Into<String>) -> Self {
        Self { kind, name: name.into() }
    }
}

impl From<AttributeKind> for AttributeKey {
    fn from(kind: AttributeKind) -> Self {
        Self::new(kind, "")
    }
}

impl<'t> Attribute<'t> {
    /// Creates an attribute with no name and no source range.
    #[inline]
    pub fn new(kind: AttributeKind, value: &'t str) -> Self {
        Self { kind, name: "", value, name_range: None, range: None }
    }

    /// Returns the attribute with `name`, which is at `name_range` of the source text.
    #[inline]
    pub fn with_name(self, name: &'t str, name_range: Option<TextRange>) -> Self {
        Self { name, name_range, ..self }
    }

    /// Returns the attribute with its value at `range` of the source text.
    #[inline]
    pub fn with_range(self, range: TextRange) -> Self {
        Self { range: Some(range), ..self }
    }

    /// Returns the key that identifies the attribute on its node.
    pub fn to_key(self) -> AttributeKey {
        AttributeKey::new(self.kind, self.name)
    }

    /// Returns an attribute for each value of a feature. Any other attribute has one value.
    pub fn split_values(self) -> impl Iterator<Item = Attribute<'t>> {
        let max_count = if self.kind == AttributeKind::Feature { usize::MAX } else { 1 };
        let mut start = 0;
        self.value.splitn(max_count, VALUE_SEPARATOR).map(move |value| {
            let range = self.range.map(|range| match value.len() == self.value.len() {
                true => range,
                false => TextRange::new(start, start + value.len()).offset_by(range.start as usize),
            });
            start += value.len() + 1;
            Attribute { value, range, ..self }
        })
    }

    /// Returns the value after `old_value`, which is in NFC, is replaced by `new_value`. The values
    /// of a feature stay sorted and distinct.
    pub fn replace_value(self, old_value: &str, new_value: &str) -> String {
        let mut values: Vec<&str> = (self.split_values().map(|part| part.value))
            .map(|value| if normalize_text(value) == old_value { new_value } else { value })
            .collect();
        values.sort_by_cached_key(|value| value.to_lowercase());
        values.dedup();
        values.join(&VALUE_SEPARATOR.to_string())
    }
}
