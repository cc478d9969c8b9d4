//! Incremental reading of a byte stream.

use treewright_syntax::Format::{self, Brackets, Conllu, Wca};
use treewright_syntax::{BlockStream, ClassColumn, InputKind, ReadOptions, StreamBlock};

use crate::conllu::build_rows;

fn read_in_buffers(format: Format, text: &str, buffer_size: usize) -> Vec<StreamBlock> {
    let mut stream =
        BlockStream::new(InputKind::Corpus(format), ReadOptions::default(), ClassColumn::Upos);
    let buffers = text.as_bytes().chunks(buffer_size);
    let mut blocks: Vec<_> = buffers.flat_map(|buffer| stream.push_bytes(buffer)).collect();
    blocks.extend(stream.finish());
    assert!(blocks.iter().flat_map(StreamBlock::get_bytes).eq(text.as_bytes()));
    blocks
}

#[test]
fn buffer_size_does_not_affect_the_sentences() {
    for (format, text) in [
        (Brackets, "Title\n/*\n(S (N x))\n*/\n(S (N é)\n  (V b))\n(S (N c)) (S (N d))".into()),
        (Conllu, build_rows("# c;1 é X 0 root;2 b X 1 dep;;;1 c X 0 root;;1 d X 0 root")),
        (Wca, "# c\r\né n shift\r\nb v shift\r\n\r\nc n shift\r\n\r\nd n shift".into()),
    ] {
        for buffer_size in 1..=text.len() {
            let blocks = read_in_buffers(format, &text, buffer_size);
            assert!(blocks.iter().all(|input| input.block.errors.is_empty()));
            let sentences = blocks.iter().flat_map(|input| &input.block.sentence);
            let forms = sentences
                .map(|sentence| sentence.words.iter().map(|word| word.form.as_str()).collect());
            assert_eq!(forms.collect::<Vec<String>>(), ["éb", "c", "d"], "{buffer_size}: {text}");
        }
    }
}

#[test]
fn oversized_block_gives_one_error_and_is_not_buffered() {
    let text = format!("(S (N {}))\n(S (N b))\n", "a".repeat(20 << 20));
    let blocks = read_in_buffers(Brackets, &text, 1 << 20);
    assert_eq!(blocks.iter().flat_map(|input| &input.block.errors).count(), 1);
    assert!(blocks.iter().all(|input| input.get_bytes().len() < 20 << 20));
    assert_eq!(blocks.last().unwrap().block.sentence.as_ref().unwrap().words[0].form.as_str(), "b");
}
