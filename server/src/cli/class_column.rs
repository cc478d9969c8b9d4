//! Selects the CoNLL-U column that holds a model's classes.

use treewright_parser::Model;
use treewright_syntax::{BlockStream, ClassColumn, Format, InputKind, ReadOptions, UNIVERSAL_TAGS};

/// Returns the column that `model` was trained on. If it records none, returns UPOS if most of its
/// classes are universal tags, or if it knows most UPOS values in `sample`, the start of the input.
pub fn select_class_column(model: &Model, sample: &[u8]) -> ClassColumn {
    if let Some(conventions) = model.conllu_conventions {
        return conventions.class_column;
    }
    let model_classes = model.collect_classes();
    let input_kind = InputKind::Corpus(Format::Conllu);
    let mut stream = BlockStream::new(input_kind, ReadOptions::default(), ClassColumn::Upos);
    let mut blocks = stream.push_bytes(sample);
    blocks.extend(stream.finish());
    let sentences = blocks.iter().filter_map(|stream_block| stream_block.block.sentence.as_ref());
    let sample_classes =
        sentences.flat_map(|sentence| &sentence.words).filter_map(|word| word.class);
    if is_majority(model_classes.iter().map(|class| UNIVERSAL_TAGS.contains(&class.as_str())))
        || is_majority(sample_classes.map(|class| model_classes.contains(&class)))
    {
        ClassColumn::Upos
    } else {
        ClassColumn::Xpos
    }
}

/// Returns whether more than half of `votes` are true.
fn is_majority(votes: impl Iterator<Item = bool>) -> bool {
    votes.map(|vote| if vote { 1 } else { -1 }).sum::<isize>() > 0
}
