//! Selects the block and the format in which to look for a field.

use crate::brackets::field::find_bracket_field;
use crate::conllu::field::find_conllu_field;
use crate::document::Document;
use crate::field::context::FieldContext;
use crate::format::Format;
use crate::model::limits::MAX_WORDS;
use crate::wca::field::find_wca_field;

/// Returns the annotation field at `offset` of `document`, with a file-relative range.
pub fn find_field_at(document: &Document, offset: usize) -> Option<FieldContext> {
    let block_index = document.block_index_at(offset)?;
    let block = &document.blocks()[block_index];
    let block_start = document.get_block_offset(block_index);
    let (syntax, block_offset) = (document.build_syntax_tree(block), offset - block_start);
    let mut field = match document.format() {
        Format::Wca => find_wca_field(&syntax, block_offset),
        Format::Conllu => find_conllu_field(&syntax, document.get_class_column(), block_offset),
        Format::Brackets => {
            find_bracket_field(&syntax, &document.build_annotation_tree(block), block_offset)
        }
    }?;
    field.range = field.range.offset_by(block_start);
    (field.range.contains_inclusive(offset) && field.words.len() <= MAX_WORDS).then_some(field)
}
