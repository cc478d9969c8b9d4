//! Converts blocks to the plain bracketed trees that scorers and parsers read.

use crate::conversion::comments::write_comments;
use crate::conversion::converter::{Conversion, SourceBlock};
use crate::conversion::error::ConversionError;
use crate::conversion::omissions::collect_omissions;
use crate::conversion::writer::write_annotation_tree;
use crate::format::Format;
use crate::layout::Layout;

/// Returns one line for each sentence of `blocks`, with only its words, classes, phrases and function
/// tags. A tree has a wrapper only if it needs one.
pub fn convert_to_plain_trees(blocks: &[SourceBlock]) -> Result<Conversion, ConversionError> {
    let mut conversion = Conversion::default();
    let Conversion { text, omissions } = &mut conversion;
    for (block_index, &(document, block)) in blocks.iter().enumerate() {
        let (source, target) = (document.format(), Format::Brackets);
        let tree = document.build_annotation_tree(block);
        let id = block.sentence.as_ref().and_then(|sentence| sentence.id.as_deref());
        if block.sentence.is_some() {
            *text += &write_annotation_tree(Layout::Brackets, &tree, None, false, omissions)
                .map_err(|kind| ConversionError { block_index, kind })?;
        }
        collect_omissions(&tree, source, target, false, omissions);
        let comments =
            write_comments(&document.build_syntax_tree(block), source, target, id, "", omissions);
        omissions.extend((!comments.is_empty()).then_some("comments"));
        omissions.extend(id.map(|_| "sentence IDs"));
    }
    Ok(conversion)
}
