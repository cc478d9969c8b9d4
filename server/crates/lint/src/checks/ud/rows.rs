//! The comments and rows of a syntax tree. Unlike an annotation tree, they keep the whitespace and
//! the malformed entries that validation reports.

use treewright_syntax::{SyntaxKind, SyntaxNode, SyntaxTree};

/// The value of a column that is not annotated.
pub(super) const UNSPECIFIED: &str = "_";

/// The MISC entry of a token that no whitespace follows.
pub(super) const NO_SPACE_AFTER: &str = "SpaceAfter=No";

/// The lines of a block.
#[derive(Default)]
pub(super) struct Lines<'a> {
    pub comments: Vec<&'a str>,
    /// The rows that have ten columns.
    pub rows: Vec<Row<'a>>,
    /// The other rows.
    pub malformed_rows: Vec<&'a str>,
}

/// The untrimmed cells of a row.
#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub line: &'a str,
    /// The parsed ID, or `None` if it is malformed.
    pub kind: Option<RowId>,
    pub id: &'a str,
    pub form: &'a str,
    pub lemma: &'a str,
    pub upos: &'a str,
    pub xpos: &'a str,
    pub feats: &'a str,
    pub head: &'a str,
    pub deprel: &'a str,
    pub deps: &'a str,
    pub misc: &'a str,
}

/// A well-formed ID.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RowId {
    Word(usize),
    /// A multiword token, with its first and last word.
    Range(usize, usize),
    /// An empty node, with the numbers before and after its period.
    EmptyNode(usize, usize),
}

impl<'a> Lines<'a> {
    pub fn from_tree(tree: &SyntaxTree<'a>) -> Self {
        let get_text = |node: SyntaxNode<'_>| &tree.text()[node.range().to_range()];
        let mut lines = Self::default();
        lines.rows.reserve(tree.root().iter_children().count());
        let mut cells = Vec::new();
        for node in tree.root().iter_children() {
            let line = get_text(node);
            if node.kind() == SyntaxKind::Comment {
                lines.comments.push(line);
                continue;
            }
            cells.clear();
            cells.extend(node.iter_children().map(get_text));
            let [id, form, lemma, upos, xpos, feats, head, deprel, deps, misc] = cells[..] else {
                lines.malformed_rows.push(line);
                continue;
            };
            let kind = RowId::parse(id);
            let row =
                Row { line, kind, id, form, lemma, upos, xpos, feats, head, deprel, deps, misc };
            lines.rows.push(row);
        }
        lines
    }
}

impl<'a> Row<'a> {
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Some(RowId::Word(_)))
    }

    pub fn is_multiword_token(&self) -> bool {
        matches!(self.kind, Some(RowId::Range(..)))
    }

    pub fn is_empty_node(&self) -> bool {
        matches!(self.kind, Some(RowId::EmptyNode(..)))
    }

    pub fn find_feature(&self, name: &str) -> Option<&'a str> {
        find_entry(self.feats, name)
    }

    pub fn find_misc(&self, name: &str) -> Option<&'a str> {
        find_entry(self.misc, name)
    }

    pub fn has_space_after(&self) -> bool {
        !iter_entries(self.misc).any(|entry| entry == NO_SPACE_AFTER)
    }

    /// Returns the head and the relation of each entry of DEPS that has both.
    pub fn iter_enhanced_arcs(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        iter_entries(self.deps).filter_map(|entry| split_entry(entry, b':'))
    }
}

impl RowId {
    fn parse(id: &str) -> Option<Self> {
        let parse_positive = |text| parse_number(text).filter(|&number| number > 0);
        if let Some((first, last)) = split_entry(id, b'-') {
            return Some(Self::Range(parse_positive(first)?, parse_positive(last)?));
        }
        match parse_node_id(id)? {
            (0, 0) => None,
            (word, 0) => Some(Self::Word(word)),
            (word, index) => Some(Self::EmptyNode(word, index)),
        }
    }
}

/// Parses a decimal number without a sign or a leading zero.
pub(super) fn parse_number(text: &str) -> Option<usize> {
    text.parse().ok().filter(|_| text == "0" || !text.starts_with(['0', '+']))
}

/// Parses `8.1` as `(8, 1)` and `8` as `(8, 0)`, which sort in the order of the rows.
pub(super) fn parse_node_id(id: &str) -> Option<(usize, usize)> {
    match split_entry(id, b'.') {
        Some((word, index)) => {
            parse_number(word).zip(parse_number(index).filter(|&index| index > 0))
        }
        None => Some((parse_number(id)?, 0)),
    }
}

/// Returns the `|`-separated entries of `cell`. `_` has none.
pub(super) fn iter_entries(cell: &str) -> impl Iterator<Item = &str> + Clone {
    let mut remainder = (cell != UNSPECIFIED).then_some(cell);
    std::iter::from_fn(move || {
        let text = remainder?;
        let parts = split_entry(text, b'|');
        remainder = parts.map(|(_, suffix)| suffix);
        Some(parts.map_or(text, |(entry, _)| entry))
    })
}

/// Splits `entry` at its first ASCII `separator`. On such short text, a byte loop is several times
/// faster than `str::split_once`.
pub(super) fn split_entry(entry: &str, separator: u8) -> Option<(&str, &str)> {
    let index = entry.bytes().position(|byte| byte == separator)?;
    Some((&entry[..index], &entry[index + 1..]))
}

/// Returns the part of `entry` before its first `=`.
pub(super) fn get_entry_name(entry: &str) -> &str {
    split_entry(entry, b'=').map_or(entry, |(name, _)| name)
}

fn find_entry<'a>(cell: &'a str, name: &str) -> Option<&'a str> {
    iter_entries(cell).find_map(|entry| entry.strip_prefix(name)?.strip_prefix('='))
}
