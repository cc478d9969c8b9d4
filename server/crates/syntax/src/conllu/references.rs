//! The MISC entries that refer to rows by their IDs.

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::conllu::row::RowId;

/// The MISC keys whose value is a comma-separated list of IDs, each with an optional `:label`.
pub(super) const REFERENCE_KEYS: [&str; 3] = ["CheckAttachment", "CopyOf", "CxnElt"];

/// Splits an `item` of such a list after its ID. An item such as `-1` has none.
pub(super) fn split_reference(item: &str) -> Option<(&str, &str)> {
    let (id, suffix) = item.split_at(item.find(':').unwrap_or(item.len()));
    RowId::parse(id).map(|_| (id, suffix))
}

impl<'t> Attribute<'t> {
    /// Returns whether it is a MISC entry that refers to rows by their IDs.
    pub fn has_row_references(self) -> bool {
        self.kind == AttributeKind::Misc && REFERENCE_KEYS.contains(&self.name)
    }

    /// Returns the value of such an entry, with each ID replaced by the result of `map_id`.
    pub fn map_row_references(self, map_id: impl Fn(&'t str) -> &'t str) -> String {
        let map_item = |item| match split_reference(item) {
            Some((id, suffix)) => [map_id(id), suffix].concat(),
            None => item.to_owned(),
        };
        self.value.split(',').map(map_item).collect::<Vec<_>>().join(",")
    }
}
