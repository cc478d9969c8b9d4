//! Converts a sequence of blocks to the text of one file.

use std::collections::BTreeSet;

use crate::block::Block;
use crate::conversion::comments::write_comments;
use crate::conversion::error::{ConversionError, ConversionErrorKind};
use crate::conversion::omissions::collect_omissions;
use crate::conversion::same_format::{
    is_leaf_metadata, write_single_line_tree, write_standard_rows,
};
use crate::conversion::writer::write_annotation_tree;
use crate::document::Document;
use crate::format::Format;
use crate::layout::Layout;

/// A block with no syntax error, and the document that contains it.
pub type SourceBlock<'a> = (&'a Document, &'a Block);

/// The result of a conversion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conversion {
    /// The converted text.
    pub text: String,
    /// The names of the kinds of content that `text` omits.
    pub omissions: BTreeSet<&'static str>,
}

/// Returns `blocks` as one file in `layout`.
///
/// Lemmas from another format become `word-lemma` leaves only if the whole file then reads back with
/// the same words.
pub fn convert_blocks(
    layout: Layout,
    blocks: &[SourceBlock],
) -> Result<Conversion, ConversionError> {
    let conversion = write_blocks(layout, blocks, layout.format() != Format::Wca)?;
    if layout != Layout::Brackets || check_dialect(&conversion.text, blocks).is_ok() {
        return Ok(conversion);
    }
    let conversion = write_blocks(layout, blocks, false)?;
    check_dialect(&conversion.text, blocks).map(|()| conversion)
}

fn write_blocks(
    layout: Layout,
    blocks: &[SourceBlock],
    writes_lemmas: bool,
) -> Result<Conversion, ConversionError> {
    let mut conversion = Conversion::default();
    for (block_index, &block) in blocks.iter().enumerate() {
        append_block(&mut conversion, layout, block, writes_lemmas)
            .map_err(|kind| ConversionError { block_index, kind })?;
    }
    Ok(conversion)
}

fn append_block(
    Conversion { text, omissions }: &mut Conversion,
    layout: Layout,
    (document, block): SourceBlock,
    writes_lemmas: bool,
) -> Result<(), ConversionErrorKind> {
    let (source, target) = (document.format(), layout.format());
    let (syntax_tree, tree) =
        (document.build_syntax_tree(block), document.build_annotation_tree(block));
    let id = block.sentence.as_ref().and_then(|sentence| sentence.id.as_deref());
    let sentence_text = match (source, target) {
        (Format::Brackets, Format::Brackets) => write_single_line_tree(&syntax_tree),
        (Format::Conllu, Format::Conllu) => write_standard_rows(&syntax_tree),
        _ if block.sentence.is_none() => String::new(),
        _ => write_annotation_tree(layout, &tree, id, writes_lemmas, omissions)?,
    };
    if source != target && syntax_tree.iter_tokens().any(is_leaf_metadata) {
        omissions.insert("metadata nodes");
    }
    collect_omissions(&tree, source, target, source == target, omissions);
    let block_start = text.len();
    *text += &write_comments(&syntax_tree, source, target, id, &sentence_text, omissions);
    *text += &sentence_text;
    let needs_blank_line = match target {
        Format::Wca => text.len() > block_start,
        Format::Brackets => false,
        Format::Conllu => !sentence_text.is_empty(),
    };
    if needs_blank_line {
        text.push('\n');
    }
    Ok(())
}

/// Fails unless the bracketed `text`, whose dialect depends on all its trees, has the words of
/// `blocks`.
fn check_dialect(text: &str, blocks: &[SourceBlock]) -> Result<(), ConversionError> {
    let Some((first_document, _)) = blocks.first() else { return Ok(()) };
    let document = Document::read(Format::Brackets, text, first_document.options());
    let mut written = document.blocks().iter().filter_map(|block| block.sentence.as_ref());
    let is_misread = |(_, block): &SourceBlock| {
        block.sentence.as_ref().is_some_and(|sentence| {
            let forms = sentence.words.iter().map(|word| word.form);
            written.next().is_none_or(|copy| !copy.words.iter().map(|word| word.form).eq(forms))
        })
    };
    blocks.iter().position(is_misread).map_or(Ok(()), |block_index| {
        Err(ConversionError { block_index, kind: ConversionErrorKind::MixedDialects })
    })
}
