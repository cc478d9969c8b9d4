//! The subtrees without words in a phrase structure tree: traces, null subjects and null operators.

use treewright_base::Symbol;

/// Stands for the index of the antecedent in an [`ElementTemplate`].
pub(crate) const INDEX_MARKER: &str = "-#";

/// A maximal subtree that has an empty leaf and no word. The elements of a sentence are sorted by
/// `parent`, and then in text order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EmptyElement {
    /// The labels and leaves.
    pub template: ElementTemplate,
    /// The index of the phrase that directly contains it.
    pub parent: u32,
    /// The number of words before it in the sentence.
    pub position: u32,
    /// The node that it refers to. Present if and only if `template` has a reference.
    pub antecedent: Option<Antecedent>,
}

/// The brackets of an empty element on one line, such as `(NP-SBJ *T*-#)`. It has `-#` for the index
/// of its antecedent and no other index. Model files store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ElementTemplate(pub Symbol);

/// The node that an empty element is co-indexed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Antecedent {
    /// The phrase at this index.
    Phrase(u32),
    /// The empty element at this index.
    Element(u32),
}

impl ElementTemplate {
    /// Returns whether the element has the index of an antecedent.
    pub fn has_reference(self) -> bool {
        self.0.as_str().contains(INDEX_MARKER)
    }

    /// Returns whether the outermost label is free to take the element's own index.
    pub fn can_be_antecedent(self) -> bool {
        let (label, _) = self.split_label();
        !label.ends_with(INDEX_MARKER) && !label.starts_with("(-")
    }

    /// Returns the category of the outermost label.
    pub fn get_category(self) -> &'static str {
        self.split_label().0.trim_start_matches('(').split('-').next().unwrap_or_default()
    }

    /// Returns the text without any index.
    pub fn strip_reference(self) -> String {
        self.0.as_str().replace(INDEX_MARKER, "")
    }

    /// Splits the text after the opening bracket and the outermost label.
    pub(crate) fn split_label(self) -> (&'static str, &'static str) {
        let text = self.0.as_str();
        text.split_at(text.find(' ').unwrap_or(text.len()))
    }
}
