//! Attributes whose name and value are both in the source text, as in `Number=Sing`.

use crate::annotation::attribute::{Attribute, AttributeKind};
use crate::text::slice::TextSlice;

/// Returns the attribute of `kind` with `name` and `value`.
#[inline]
pub(crate) fn create_entry_attribute<'a>(
    kind: AttributeKind,
    name: TextSlice<'a>,
    value: TextSlice<'a>,
) -> Attribute<'a> {
    Attribute::new(kind, value.text)
        .with_range(value.range())
        .with_name(name.text, Some(name.range()))
}
